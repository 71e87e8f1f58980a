// A run's frames: their version, cuts, and frames that no server should write.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LlmError, LlmResponse, parseResponse, readStream, toResponse } from "llmweave";
import { fakeTime } from "../support/channel.mjs";
import { collect, parseAll, readAll, split, stored } from "../support/reading.mjs";
import { sse } from "../support/wire.mjs";
import {
  calls,
  framesOf,
  outline,
  refusal,
  resultFor,
  runOf,
  STATUS,
  says,
  TOOL_RUN,
  TOOL_RUN_OUTLINE,
} from "./support.mjs";

const frames = await framesOf(toResponse(runOf([...TOOL_RUN, STATUS])));
const body = Buffer.from(frames.join(""));
const expected = stored(await collect(readStream(body)));
const eventsIn = (some) => some.slice(0, -1).map((frame) => JSON.parse(frame.split("data: ")[1]));

// A reader of version 1 refuses any other, and so cannot take a run's first turn for the whole.
test("every frame of a run has version 2, and a single call's have version 1", async () => {
  const versionsIn = (some) => [...new Set(eventsIn(some).map(({ llmweave, run }) => `${llmweave} ${run}`))];
  for (const steps of [TOOL_RUN, [says("Hi")], [STATUS], [refusal(500)], []]) {
    const written = await framesOf(toResponse(runOf(steps)));
    assert.deepEqual(versionsIn(written), ["2 true"]);
    assert.match(written.at(-1), /\ndata: \[DONE\]\n\n$/);
  }
  assert.deepEqual(versionsIn(await framesOf(toResponse(readStream(says("Hi"))))), ["1 undefined"]);
});

test("a relayed run can be relayed again, and a frame reopened", async () => {
  assert.deepEqual(eventsIn(await framesOf(toResponse(readStream(body)))), eventsIn(frames));
  assert.equal(LlmResponse.fromJSON(eventsIn(frames)[0]).text, "Wait.");
});

test("however the bytes are cut, the chunks are the same", () => {
  for (const size of [1, 7, 100]) assert.deepEqual(stored(parseAll(split(body, size)).chunks), expected);
  assert.equal(parseResponse(body).text, "It is sunny.");
});

test("a run that is cut at any byte is truncated, and keeps what had arrived", async () => {
  let kept = "";
  for (let cut = 0; cut < body.lastIndexOf("]") + 1; cut++) {
    const far = readStream(body.subarray(0, cut));
    await assert.rejects(far.final(), { kind: "truncated", retryable: true }, `cut at ${cut}`);
    const text = far
      .messages()
      .map((message) => message.text)
      .join("|");
    assert.ok(text.startsWith(kept), `cut at ${cut}`);
    kept = text;
  }
  assert.equal(kept, "Wait.|Sunny|It is sunny.");
});

test("a run that is cut at any byte is resumed, with nothing lost or repeated", async (t) => {
  const pass = fakeTime(t);
  const resumes = [];
  for (let cut = frames[0].length; cut < body.length; cut++) {
    // Some servers honour Last-Event-ID, and some start again.
    const rest = (lastEventId) => frames.slice(cut % 2 ? Number(lastEventId) : 0).join("");
    const far = readStream(({ attempt, lastEventId }) =>
      attempt ? rest(lastEventId) : body.subarray(0, cut),
    );
    resumes.push(collect(far).then((chunks) => assert.deepEqual(stored(chunks), expected, `cut at ${cut}`)));
  }
  await pass(100);
  await Promise.all(resumes);
});

test("a run's start, or a frame between its turns, may not be left out", async () => {
  const resultAt = frames.findIndex((frame) => frame.includes("toolResult"));
  for (const missing of [0, resultAt]) {
    const { error } = (await readAll(frames.toSpliced(missing, 1))).final;
    assert.equal(error.kind, "malformed");
    assert.match(error.message, /The relay left out/);
  }
});

const frame = (members) => ({ llmweave: 2, run: true, partial: true, ...members });
const result = resultFor("a").toJSON();

for (const [name, members] of Object.entries({
  "a number as a result": { toolResult: 5 },
  "text as a result": { toolResult: "Sunny" },
  "a result of a later version": { toolResult: { ...result, llmweave: 3 } },
  "a system message as a result": { toolResult: { ...result, role: "system" } },
  "a result with no text": { toolResult: { ...result, text: {} } },
  "a result of no call": { toolResult: { ...result, id: null, toolName: null } },
  "a number as an event": { event: 5 },
  "an object as an event": { event: { name: "status" } },
  "a frame of a later version": { llmweave: 3 },
})) {
  test(`${name} is malformed, and what came before it is kept`, async () => {
    const unnumbered = eventsIn(frames);
    const midTurn = unnumbered.findIndex(({ text }) => text === "sunny.");
    for (const [at, kept] of [
      [midTurn - 1, TOOL_RUN_OUTLINE.slice(0, 2)],
      [midTurn, [...TOOL_RUN_OUTLINE.slice(0, 2), "assistant: It is  (error)"]],
    ]) {
      const hostile = Buffer.from(sse(...unnumbered.toSpliced(at, 0, frame(members)), "[DONE]"));
      const far = readStream(hostile, { throwOnError: false });
      const chunks = await collect(far);
      const { error } = await far.final();
      assert.ok(error instanceof LlmError);
      assert.equal(error.kind, "malformed");
      assert.match(error.message, /not in the stored form|newer llmweave/);
      assert.deepEqual(outline(far.messages()), kept);
      assert.deepEqual(stored(parseAll(split(hostile, 3)).chunks), stored(chunks));
    }
  });
}

test("a result may lack its version, as a C program's messages do", async () => {
  const { chunks } = await readAll(sse(frame({ toolResult: { ...result, llmweave: undefined } })));
  assert.deepEqual(chunks[0].toolResult, resultFor("a"));
});

test("nothing that follows a run's error hides it", async () => {
  const failed = eventsIn(await framesOf(toResponse(runOf([calls("a"), refusal(503)]))));
  const { final } = await readAll(sse(...failed, ...eventsIn(frames), "[DONE]"));
  assert.equal(final.error.kind, "overloaded");
});

test("[DONE] inside a turn, or before any, is truncated", async () => {
  for (const events of [eventsIn(frames).slice(0, 1), [frame(STATUS)]])
    assert.equal((await readAll(sse(...events, "[DONE]"))).final.error.kind, "truncated");
});

test("events count towards the limit on content", async () => {
  const events = Array(20).fill(frame({ event: "log", data: "x".repeat(100) }));
  const { chunks, final } = await readAll(sse(...events), { limits: { maxContentBytes: 1000 } });
  assert.deepEqual([chunks.length, final.error.kind], [10, "limit"]);
});
