import assert from "node:assert/strict";
import { test } from "node:test";
import { TokenUsage } from "llmweave";

test("the total is derived unless it is given, and absent is not zero", () => {
  assert.deepEqual(
    { ...new TokenUsage(1, 2) },
    { inputTokenCount: 1, outputTokenCount: 2, totalTokenCount: 3 },
  );
  assert.deepEqual({ ...new TokenUsage(0, null) }, { inputTokenCount: 0, totalTokenCount: 0 });
  assert.deepEqual({ ...new TokenUsage() }, {});
  assert.equal(new TokenUsage(1, 2, 9).totalTokenCount, 9);
  assert.ok(Object.isFrozen(new TokenUsage(1)));
});

test("counts add, each on its own", () => {
  const first = new TokenUsage({ inputTokenCount: 1, outputTokenCount: 2, reasoningTokenCount: 1 });
  const second = new TokenUsage({ inputTokenCount: 10, cachedInputTokenCount: 4 });
  const sum = {
    inputTokenCount: 11,
    outputTokenCount: 2,
    totalTokenCount: 13,
    cachedInputTokenCount: 4,
    reasoningTokenCount: 1,
  };
  assert.deepEqual({ ...first.add(second) }, sum);
  assert.deepEqual({ ...TokenUsage.sum(first, second) }, sum);
  assert.deepEqual(
    [first.add(null), TokenUsage.sum(null, first), TokenUsage.sum()],
    [first, first, undefined],
  );
});

test("a cached token is charged once, at its cache price", () => {
  const usage = new TokenUsage({
    inputTokenCount: 7e6,
    cachedInputTokenCount: 4e6,
    cacheWriteTokenCount: 2e6,
    outputTokenCount: 1e6,
  });
  assert.equal(usage.cost({ input: 2, output: 10, cachedInput: 0.25, cacheWrite: 3 }), 2 + 1 + 6 + 10);
  assert.equal(usage.cost({ input: 2, output: 10 }), 14 + 10);
  assert.equal(usage.cost({ input: 2, output: 0, cachedInput: 0 }), 6);
});

test("a bad count or price is refused by name", () => {
  for (const count of [-1, Number.NaN, "1"])
    assert.throws(() => new TokenUsage(1, count), /outputTokenCount/);
  assert.throws(() => new TokenUsage(1).cost({ input: 1 }), /"output"/);
});
