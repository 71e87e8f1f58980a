// onToolCall, and the options tools, schema and partialJson.
import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { calls, framesOf, says } from "../run/support.mjs";
import { channel, settle } from "../support/channel.mjs";
import { stored } from "../support/reading.mjs";
import { sse, chat as wire } from "../support/wire.mjs";
import { until } from "../tools/support.mjs";
import { chatWith, fakeFrames, relayOf } from "./support.mjs";

const isReady = ({ status }) => status === "ready";
const toolWith = (n) => ({ name: "f", parameters: z.object({ n }) });

test("onToolCall gets each call once, and what it returns or throws is the result", async () => {
  const seen = [];
  const answers = { a: () => "Text", b: () => ({ n: 1 }), c: () => assert.fail("Denied."), d: () => {} };
  async function onToolCall({ id }) {
    seen.push(id);
    await settle();
    return answers[id]();
  }
  const chat = chatWith([relayOf(calls("a", "b", "c", "d")), relayOf(calls("a")), relayOf(says("Done."))], {
    onToolCall,
  });
  await chat.send("One");
  await until(chat, ({ waitingCalls }) => waitingCalls.length === 1);
  chat.setMessages(stored(chat.getSnapshot().messages));
  await settle();
  chat.answer({ id: "d", text: "By hand" });
  await until(chat, isReady);
  assert.deepEqual(seen, ["a", "b", "c", "d", "a"]);
  assert.deepEqual(
    chat.requests[1].messages.slice(2).map(({ text, output, isError }) => [output ?? text, isError]),
    [
      ["Text", false],
      [{ n: 1 }, false],
      ["Denied.", true],
      ["By hand", false],
    ],
  );
});

test("onToolCall gets a stored chat's calls, but none that needs approval", async () => {
  const asking = { event: "llmweave.approval", data: { id: "b", token: "T" } };
  const { messages } = await chatWith([relayOf(calls("a", "b"), asking)]).send("One");
  const seen = [];
  const chat = chatWith([], { messages: stored(messages), onToolCall: ({ id }) => seen.push(id) });
  const { waitingCalls } = await until(chat, ({ waitingCalls }) => waitingCalls.length === 1);
  assert.deepEqual([seen, waitingCalls[0].needsApproval], [["a"], true]);
});

test("a late result answers nothing after Stop, nor a later call that has the same id", async () => {
  const finishes = [];
  const onToolCall = () => new Promise((resolve) => finishes.push(resolve));
  const chat = chatWith([relayOf(calls("a")), relayOf(calls("a"))], { onToolCall });
  await chat.send("One");
  await chat.send("Two");
  await settle();
  finishes[0]("Late");
  await settle();
  assert.equal(chat.getSnapshot().status, "waiting");
  chat.stop();
  finishes[1]("Late");
  await settle();
  const { status, messages } = chat.getSnapshot();
  assert.deepEqual(
    [status, messages.at(-1).metadata.ending, chat.requests.length],
    ["stopped", "stopped", 2],
  );
});

for (const [name, convert] of Object.entries({ synchronous: String, asynchronous: async (n) => String(n) })) {
  test(`a waiting call has the args of its ${name} schema, also after a reload`, async () => {
    const tools = [toolWith(z.number().transform(convert))];
    const { messages, waitingCalls } = await chatWith([relayOf(calls("a"))], { tools }).send("One");
    assert.deepEqual(waitingCalls[0].args, { n: "1" });
    const again = chatWith([], { tools, messages: stored(messages) });
    assert.deepEqual((await until(again, (now) => now.waitingCalls.length)).waitingCalls, waitingCalls);
  });
}

test("a call that does not fit its tool is an error, and one of a tool that is not listed waits", async () => {
  const unfit = await chatWith([relayOf(calls("a"))], { tools: [toolWith(z.string())] }).send("One");
  assert.deepEqual([unfit.status, unfit.error.issues[0].path, unfit.waitingCalls], ["error", ["n"], []]);
  const unlisted = await chatWith([relayOf(calls("a"))], { tools: [{ name: "other" }] }).send("One");
  assert.equal(unlisted.waitingCalls.length, 1);
});

async function snapshotsOf(t, body, options) {
  const frame = fakeFrames(t);
  const server = channel();
  const chat = chatWith([server.body], options);
  const snapshots = [];
  chat.subscribe((snapshot) => snapshots.push(snapshot));
  chat.send("One");
  for (const each of await framesOf(relayOf(body))) {
    server.send(each);
    await frame();
  }
  return snapshots;
}

const distinct = (values) => [...new Set(values.filter(Boolean).map((value) => JSON.stringify(value)))];

test("a call has its args while they grow", async (t) => {
  const pieces = ['{"n":"O', "sl", 'o"}'].map((piece) => wire.call(0, "a", "f", piece));
  const body = sse(...pieces, wire.delta({}, "tool_calls"), "[DONE]");
  const snapshots = await snapshotsOf(t, body, { tools: [toolWith(z.string())] });
  const growing = ['{"n":"O"}', '{"n":"Osl"}', '{"n":"Oslo"}'];
  assert.deepEqual(distinct(snapshots.map(({ partialCalls }) => partialCalls[0]?.args)), growing);
  assert.deepEqual(
    distinct(snapshots.map(({ messages }) => messages[1]?.parts[0].partialFunctionCall?.args)),
    growing,
  );
  assert.deepEqual(snapshots.at(-1).partialCalls, []);
});

test("the snapshot has the object while it grows, and at the end the schema's value", async (t) => {
  const schema = z.object({ city: z.string().transform((city) => city.toUpperCase()) });
  const snapshots = await snapshotsOf(t, says('{"city":"O', 'slo"}'), { schema });
  assert.deepEqual(distinct(snapshots.map(({ object }) => object)), [
    '{"city":"O"}',
    '{"city":"Oslo"}',
    '{"city":"OSLO"}',
  ]);
  const unfit = await chatWith([relayOf(says("{}"))], { schema }).send("One");
  assert.deepEqual(
    [unfit.error.kind, unfit.object, unfit.messages[1].metadata.ending],
    ["malformed", undefined, "error"],
  );
  assert.deepEqual((await chatWith([relayOf(says("[1]"))], { partialJson: true }).send("One")).object, [1]);
});
