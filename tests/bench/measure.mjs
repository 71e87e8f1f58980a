// Runs in browsers too.
const ROUNDS = 9;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const geometricMean = (numbers) =>
  Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);

async function timeOf(run, atLeastMs) {
  // What the last contender left pending, and the caches that it emptied, are not this one's cost.
  await new Promise((resolve) => setTimeout(resolve));
  await run();
  const start = performance.now();
  let count = 0;
  do {
    await run();
    count++;
  } while (performance.now() - start < atLeastMs);
  return (performance.now() - start) / count;
}

/**
 * Each contender's median milliseconds a run. They take turns, so that a busy machine slows all
 * alike, and each must give the same result as the first.
 */
export async function race(name, contenders, roundMs = 25) {
  const entries = Object.entries(contenders);
  const expected = await entries[0][1]();
  for (const [who, run] of entries) {
    if ((await run()) !== expected) throw new Error(`${name}: ${who} and ${entries[0][0]} disagree.`);
    await timeOf(run, roundMs * 4);
  }
  const times = entries.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, run]] of entries.entries()) times[index].push(await timeOf(run, roundMs));
  }
  return Object.fromEntries(entries.map(([who], index) => [who, median(times[index])]));
}
