// A run that is under way, after a reload or a dropped connection.
import assert from "node:assert/strict";
import { test } from "node:test";
import { toResponse } from "llmweave";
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
} from "../run/support.mjs";
import { channel } from "../support/channel.mjs";
import { stored } from "../support/reading.mjs";
import { chatWith, fakeFrames, relayOf, replying } from "./support.mjs";

const frames = await framesOf(relayOf(...TOOL_RUN));
const inLastTurn = frames.findIndex((frame) => frame.includes("It is")) + 1;
const [start, rest] = [frames.slice(0, inLastTurn).join(""), frames.slice(inLastTurn).join("")];
const WHOLE = ["user: One", ...TOOL_RUN_OUTLINE];
const messages = [{ role: "user", text: "One" }];
const noRun = () => new Response(null, { status: 204 });

test("after a reload, the answer goes on", async (t) => {
  const frame = fakeFrames(t);
  const server = channel(start);
  const chat = chatWith([], { messages, rejoin: replying(server.body) });
  const rejoined = chat.rejoin();
  await frame();
  assert.deepEqual(
    [chat.getSnapshot().status, chat.getSnapshot().messages.at(-1).text],
    ["streaming", "It is "],
  );
  server.send(rest);
  await frame();
  const end = await rejoined;
  assert.deepEqual(
    [end.status, outline(end.messages), end.events, chat.requests],
    ["ready", WHOLE, [STATUS], []],
  );
});

test("a dropped connection is resumed through rejoin, never by asking again", async () => {
  const rejoin = replying(rest);
  const chat = chatWith([start], { rejoin });
  const end = await chat.send("One");
  assert.deepEqual([end.status, outline(end.messages), chat.requests.length], ["ready", WHOLE, 1]);
  assert.deepEqual(
    rejoin.calls.map(({ lastEventId }) => lastEventId),
    [String(inLastTurn)],
  );
});

test("a run that cannot be resumed is truncated, and is not asked for again", async () => {
  for (const rejoin of [undefined, noRun]) {
    const chat = chatWith([start], { rejoin, retries: 1 });
    const { error, messages } = await chat.send("One");
    assert.deepEqual(
      [error.kind, outline(messages).at(-1), chat.requests.length],
      ["truncated", "assistant: It is  (error)", 1],
    );
  }
});

test("rejoin replaces what the chat has of the run, once it has something", async () => {
  const chat = chatWith([start], { retries: 0, rejoin: replying(refusal(503), noRun(), start + rest) });
  const cut = await chat.send("One");
  const refused = await chat.rejoin();
  assert.equal(refused.error.kind, "overloaded");
  assert.equal(refused.messages, cut.messages);
  assert.deepEqual(await chat.rejoin(), refused);
  const end = await chat.rejoin();
  assert.deepEqual([end.status, outline(end.messages), end.events], ["ready", WHOLE, [STATUS]]);
});

test("status 204 says that there is no run, and is not retried", async () => {
  const rejoin = replying(noRun());
  const chat = chatWith([], { messages, rejoin, retries: 2 });
  const before = chat.getSnapshot();
  assert.deepEqual(await chat.rejoin(), before);
  assert.equal(rejoin.calls.length, 1);
  assert.ok(Object.isFrozen(rejoin.calls[0].messages));
});

test("isReconnecting holds from the first try of rejoin until one has a connection", async (t) => {
  const frame = fakeFrames(t);
  const server = channel();
  const seen = [];
  async function rejoin() {
    await frame();
    seen.push(chat.getSnapshot().isReconnecting);
    if (seen.length === 1) throw new TypeError("fetch failed");
    setImmediate(async () => {
      await frame();
      seen.push(chat.getSnapshot().isReconnecting);
      server.send(rest);
    });
    return new Response(server.body);
  }
  const chat = chatWith([start], { rejoin });
  const { status } = await chat.send("One");
  assert.deepEqual([status, seen], ["ready", [true, true, false]]);
});

test("a run that is read again has no timing, since its pace is not the model's", async () => {
  const end = await chatWith([], { messages, rejoin: () => start + rest }).rejoin();
  assert.deepEqual(Object.keys(end.messages.at(-1).metadata), ["usage"]);
});

test("an answer has the same id on the server and in the page", async () => {
  const run = runOf([...TOOL_RUN, relayOf(says("From another relay."))]);
  const end = await chatWith([toResponse(run)]).send("One");
  const idsOf = (list) => list.map(({ id }) => id);
  assert.deepEqual(idsOf(end.messages.slice(1)), idsOf(run.messages()));
  assert.equal(new Set(idsOf(end.messages)).size, 5);
});

test("rejoin repeats none of the run's messages that were stored", async () => {
  const body = await relayOf(resultFor("z"), ...TOOL_RUN).text();
  const whole = (await chatWith([body]).send("One")).messages;
  for (let count = 1; count <= whole.length; count++) {
    const end = await chatWith([], { messages: stored(whole.slice(0, count)), rejoin: () => body }).rejoin();
    assert.deepEqual(outline(end.messages), outline(whole), `${count}`);
  }
});

for (const [name, goOn] of Object.entries({
  "a new question": (chat) => chat.send("Two"),
  "an approval": (chat) => chat.answer({ id: "a", approved: true }),
  "the page's result": (chat) => chat.answer({ id: "a", text: "Sunny" }),
})) {
  test(`an old run is no answer to ${name} that never reached the server`, async () => {
    const old = await relayOf(calls("a")).text();
    const chat = chatWith([old, new TypeError("fetch failed")], { rejoin: () => old });
    await chat.send("One");
    const failed = await goOn(chat);
    assert.deepEqual(await chat.rejoin(), failed);
  });
}
