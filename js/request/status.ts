/** The values of `llmw_status` that a request can end in. */
const NO_MEMORY = -1;

/** Whether the core has refused its input. */
export function isRefused(status: number): boolean {
  if (status === NO_MEMORY) throw new RangeError("llmweave ran out of memory for a request.");
  return status !== 0;
}

/** The core ends each line of a list with a line break. */
export function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}
