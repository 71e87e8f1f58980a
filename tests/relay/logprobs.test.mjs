import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, readStream, toResponse } from "llmweave";
import { collect } from "../support/reading.mjs";
import { chat, sse } from "../support/wire.mjs";

test("logprobs with more values than one event may hold are relayed and aggregated", async () => {
  const tokens = 43;
  const logprobs = { content: [{ token: "a", bytes: Array(100_000).fill(1) }] };
  const source = sse({ choices: [{ delta: { content: "a" }, logprobs }] }).repeat(tokens) + chat.end();
  const relayed = await readStream(toResponse(readStream(source))).final();
  assert.equal(relayed.customMetadata.logprobs.length, tokens);
  assert.equal(aggregate(await collect(readStream(source))).customMetadata.logprobs.length, tokens);
});
