// Runs in browsers too.
const WARM_UP_MS = 1200;
const ROUNDS = 12;
const ROUND_MS = 60;

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const geometricMean = (numbers) =>
  Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);

/** One run that takes each item in turn. */
export const forEach = (items, run) => async () => {
  for (const item of items) await run(item);
};

async function meanTime(run, atLeastMs) {
  // What the last contender left pending is not this one's cost.
  await new Promise((resolve) => setTimeout(resolve));
  const start = performance.now();
  let count = 0;
  do {
    await run();
    count++;
  } while (performance.now() - start < atLeastMs);
  return (performance.now() - start) / count;
}

/**
 * Each contender's milliseconds a run, warm, in its best round. They take turns, so that a busy machine
 * slows all alike, and each must give the same result as the first.
 */
export async function race(name, contenders) {
  const entries = Object.entries(contenders);
  const expected = await entries[0][1]();
  for (const [who, run] of entries) {
    if ((await run()) !== expected) throw new Error(`${name}: ${who} and ${entries[0][0]} disagree.`);
    await meanTime(run, WARM_UP_MS);
  }
  const best = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [who, run] of entries)
      best[who] = Math.min(best[who] ?? Infinity, await meanTime(run, ROUND_MS));
  }
  return best;
}

/** A table's row: llmweave's microseconds for each of `count` things, and each peer's time over that. */
export async function raceRow(unit, count, contenders) {
  const { llmweave, ...peers } = await race(unit, contenders);
  const ratios = Object.entries(peers).map(([who, time]) => [who, time / llmweave]);
  return { [`µs ${unit}`]: (llmweave * 1000) / count, ...Object.fromEntries(ratios) };
}
