// What a message keeps, and when it is replaced.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createChat, readStream, streamRun, toResponse } from "llmweave";
import {
  aborted,
  calls,
  framesOf,
  outline,
  refusal,
  resultFor,
  runOf,
  STATUS,
  says,
  TOOL_RUN,
} from "../run/support.mjs";
import { channel, settle } from "../support/channel.mjs";
import { stored } from "../support/reading.mjs";
import { sse, chat as wire } from "../support/wire.mjs";
import { chatWith, fakeFrames, relayOf } from "./support.mjs";

const idsOf = ({ messages }) => messages.map(({ id }) => id);
const reopened = (messages) => chatWith([], { messages: stored(messages) }).getSnapshot();

test("each message has an id of its own, which a reload keeps", async () => {
  const chat = chatWith([relayOf(...TOOL_RUN), relayOf(says("Bye."))]);
  await chat.send("One");
  const end = await chat.send("One");
  assert.equal(new Set(idsOf(end).filter(Boolean)).size, 6);
  assert.deepEqual(reopened(end.messages).messages, end.messages);
});

test("a message that was stored without an id gets the same one each time, and loses nothing", () => {
  const question = { llmweave: 1, role: "user", parts: [{ text: "Hi" }], later: true };
  const old = [question, { ...question, id: "message-0" }, question];
  const snapshot = reopened(old);
  assert.equal(new Set(idsOf(snapshot)).size, 3);
  assert.deepEqual(idsOf(reopened(old)), idsOf(snapshot));
  assert.deepEqual(stored(snapshot.messages[0]), { ...question, id: snapshot.messages[0].id });
});

test("an answer keeps its usage, timing and events, on the server and in the page", async () => {
  const first = { event: "sources", data: [1] };
  const run = runOf([first, ...TOOL_RUN, { event: "title" }]);
  const chat = chatWith([toResponse(run), relayOf(says("Bye."))]);
  await chat.send("One");
  for (const messages of [reopened((await chat.send("Two")).messages).messages.slice(1), run.messages()]) {
    const kept = [messages[0].metadata, messages[2].metadata];
    assert.deepEqual(
      kept.map(({ usage, events }) => [usage.totalTokenCount, events]),
      [
        [7, [first, STATUS]],
        [12, [{ event: "title" }]],
      ],
    );
    for (const { timing } of kept) assert.ok(timing.timeToFirstTokenMs <= timing.durationMs);
  }
});

test("an answer that was filtered before its first word is shown", async () => {
  const { messages } = await chatWith([relayOf(sse(wire.delta({}, "content_filter"), "[DONE]"))]).send("One");
  assert.deepEqual(outline(messages), ["user: One", "assistant:  (filtered)"]);
});

test("setMessages replaces the chat, its error and its waiting calls", async () => {
  const chat = chatWith([relayOf(calls("a")), refusal(500), relayOf(says("Hi"))]);
  const waiting = await chat.send("One");
  await chat.send("Two");
  chat.setMessages(stored(waiting.messages));
  const { status, error, waitingCalls } = chat.getSnapshot();
  assert.deepEqual([status, error, waitingCalls], ["waiting", undefined, waiting.waitingCalls]);
  chat.setMessages([]);
  assert.deepEqual(outline((await chat.send("Edited")).messages), ["user: Edited", "assistant: Hi"]);
});

test("setMessages hangs up on a run, which adds nothing later", async () => {
  const server = channel(wire.texts("Half"));
  const stops = [];
  const chat = chatWith([relayOf(server.body)], { stop: () => stops.push(1) });
  const sent = chat.send("One");
  await settle();
  chat.setMessages([{ role: "user", text: "Other" }]);
  assert.equal((await sent).status, "stopped");
  await settle();
  const { status, messages } = chat.getSnapshot();
  assert.deepEqual(
    [status, outline(messages), server.isCancelled, stops],
    ["ready", ["user: Other"], true, []],
  );
});

test("a retry keeps the old answer until the new one has content", async (t) => {
  const frame = fakeFrames(t);
  const server = channel();
  const chat = chatWith([relayOf(wire.texts("Half")), relayOf(STATUS, refusal(429)), server.body]);
  const cut = await chat.send("One");
  const refused = await chat.retry();
  assert.deepEqual([refused.error.kind, refused.messages], ["rate_limit", cut.messages]);

  const [event, ...rest] = await framesOf(relayOf(STATUS, says("New")));
  const retried = chat.retry();
  server.send(event);
  await frame();
  assert.deepEqual([chat.getSnapshot().events, chat.getSnapshot().messages], [[STATUS], cut.messages]);
  server.send(rest.join(""));
  assert.deepEqual(outline((await retried).messages), ["user: One", "assistant: New"]);
  assert.deepEqual(
    chat.requests.map(({ messages }) => messages.length),
    [1, 1, 1],
  );
});

for (const [ending, end] of Object.entries({ stopped: (run) => run.cancel(), error: assert.fail })) {
  test(`a call whose run ends as "${ending}" does not wait after a reload`, async () => {
    const run = streamRun(async function* ({ signal }) {
      yield readStream(calls("a", "b"));
      yield resultFor("a");
      await Promise.all([aborted(signal), settle().then(() => end(run))]);
    });
    const { messages } = await createChat({ request: () => toResponse(run) }).send("One");
    for (const kept of [messages, [messages[0], ...run.messages()]])
      assert.deepEqual([kept[1].metadata.ending, reopened(kept).waitingCalls], [ending, []]);
  });
}
