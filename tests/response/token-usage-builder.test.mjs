import assert from "node:assert/strict";
import { test } from "node:test";
import { TokenUsage } from "llmweave";

test("TokenUsage has builders, in which null clears", () => {
  const usage = TokenUsage.builder().inputTokenCount(1).outputTokenCount(2).build();
  assert.deepEqual(usage, new TokenUsage(1, 2, 3));
  assert.deepEqual(
    usage.toBuilder().outputTokenCount(5).totalTokenCount(null).build(),
    new TokenUsage(1, 5, 6),
  );
});
