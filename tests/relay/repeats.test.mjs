// A server that ignores Last-Event-ID sends its frames from the start.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream, streamRun, toResponse } from "llmweave";
import { chat, lines } from "../support/wire.mjs";

/** Ollama's answers have no id, so two of them can begin with the same frame. */
async function framesOf(text) {
  const events = text.split(/(?= )/).map((content) => ({ model: "m", message: { content }, done: false }));
  const body = await toResponse(readStream(lines(...events, { model: "m", done: true }))).text();
  return body.split(/(?<=\n\n)/);
}

async function resumedBy(second) {
  const bodies = [(await framesOf("The answer is yes today")).slice(0, 4), await framesOf(second)];
  return readStream(({ attempt }) => bodies[attempt], { throwOnError: false }).final();
}

test("the same answer again is read once", async () => {
  const { text, error } = await resumedBy("The answer is yes today");
  assert.deepEqual([text, error], ["The answer is yes today", undefined]);
});

test("another answer is not joined on, even where its first and last frames agree", async () => {
  const { text, error } = await resumedBy("The dose is yes never");
  assert.deepEqual([text, error.kind], ["The answer is yes", "malformed"]);
});

test("a run is not joined to another that goes on from the same frame", async () => {
  async function runFrames(word) {
    const run = streamRun(function* () {
      yield readStream(chat.answer(word, word, word, word));
    });
    return (await toResponse(run).text()).split(/(?<=\n\n)/);
  }
  const bodies = [(await runFrames("a")).slice(0, 2), (await runFrames("b")).slice(2)];
  const { text, error } = await readStream(({ attempt }) => bodies[attempt], { throwOnError: false }).final();
  assert.deepEqual([text, error.kind], ["aa", "malformed"]);
});
