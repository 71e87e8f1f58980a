// totalUsage, and counts that the provider had not finished.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, readStream, TokenUsage, toResponse } from "llmweave";
import { channel, settle } from "../support/channel.mjs";
import { collect } from "../support/reading.mjs";
import { chat, claude, gemini, overloaded, sse } from "../support/wire.mjs";
import { calls, claudeBegins, resultFor, runOf, TOOL_RUN } from "./support.mjs";

const usageOf = (inputTokenCount, outputTokenCount, incomplete) =>
  new TokenUsage({ inputTokenCount, outputTokenCount, incomplete });

/** Stops `stream` once all that was sent has been read. The server and the far end must agree. */
async function totalAtStop(stream) {
  const far = readStream(toResponse(stream), { throwOnError: false });
  const chunks = collect(far);
  await settle();
  stream.cancel();
  assert.deepEqual(aggregate(await chunks).tokenUsage, stream.snapshot().tokenUsage);
  assert.deepEqual(far.totalUsage, stream.totalUsage);
  return far.totalUsage;
}

test("totalUsage sums the turns, with the one that is arriving", async () => {
  for (const run of [runOf(TOOL_RUN), readStream(toResponse(runOf(TOOL_RUN)))]) {
    const totals = new Set();
    for await (const { partial } of run) totals.add(`${run.totalUsage?.totalTokenCount} ${partial}`);
    assert.deepEqual([...totals], ["undefined true", "7 true", "7 false", "19 true", "19 false"]);
    assert.deepEqual(run.totalUsage, usageOf(13, 6));
  }
});

const counted = { usageMetadata: { promptTokenCount: 5, candidatesTokenCount: 2 } };

for (const [name, [sent, expected]] of Object.entries({
  "Anthropic's opening count is incomplete": [claudeBegins("Hi"), usageOf(12, 1, true)],
  "so it is before any content": [sse(claude.start), usageOf(12, 1, true)],
  "and after an error": [claudeBegins("Hi") + sse(overloaded), usageOf(12, 1, true)],
  "a running count is incomplete": [sse(gemini([{ text: "Hi" }], undefined, counted)), usageOf(5, 2, true)],
  "a count that came with the finish is whole": [
    claudeBegins("Hi") + sse(claude.finish("end_turn")),
    usageOf(12, 30),
  ],
  "a count that came after the finish is whole": [
    chat.texts("Hi") + sse(chat.delta({}, "stop"), chat.usage(3, 4)),
    usageOf(3, 4),
  ],
  "no count is made up": [chat.texts("Hi"), undefined],
})) {
  test(`at Stop, ${name}`, async () => {
    assert.deepEqual(await totalAtStop(readStream(channel(sent).body)), expected);
  });
}

test("a run's total is incomplete if a turn was cut, counted or not", async () => {
  const stoppedIn = (sent) => totalAtStop(runOf([calls("a"), resultFor("a"), channel(sent).body]));
  assert.deepEqual(await stoppedIn(claudeBegins("Hi")), usageOf(15, 5, true));
  assert.deepEqual(await stoppedIn(chat.texts("Hi")), usageOf(3, 4, true));
});

test("a run that fails between turns has whole counts", async () => {
  assert.deepEqual(await totalAtStop(runOf([calls("a"), new Error("The tool broke.")])), usageOf(3, 4));
});

test("the mark survives adding, a builder and storing", () => {
  const cut = usageOf(1, 1, true);
  assert.deepEqual(
    [cut.add(usageOf(1, 2)), usageOf(1, 2).add(cut)],
    [usageOf(2, 3, true), usageOf(2, 3, true)],
  );
  assert.deepEqual([cut.toBuilder().build(), new TokenUsage(JSON.parse(JSON.stringify(cut)))], [cut, cut]);
  assert.equal("incomplete" in usageOf(1, 1).add(usageOf(1, 1)), false);
});
