export type Timer = ReturnType<typeof setTimeout>;

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Past its limit, `setTimeout` would fire at once. */
export function startTimer(callback: () => void, ms: number): Timer {
  return setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
}
