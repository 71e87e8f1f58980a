// send, stop, retry and answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AiMessage, createChat, LlmError, UserMessage } from "llmweave/client";
import {
  calls,
  claudeBegins,
  outline,
  refusal,
  resultFor,
  STATUS,
  says,
  TOOL_RUN,
  TOOL_RUN_OUTLINE,
} from "../run/support.mjs";
import { channel, fakeTime, settle } from "../support/channel.mjs";
import { stored } from "../support/reading.mjs";
import { overloaded, sse, chat as wire } from "../support/wire.mjs";
import { chatWith, fakeFrames, relayOf } from "./support.mjs";

const idsOf = ({ waitingCalls }) => waitingCalls.map(({ id }) => id);

test("send shows the question at once, and ends with the run's messages, events and counts", async () => {
  const { send, subscribe, getSnapshot, requests } = chatWith([relayOf(...TOOL_RUN)]);
  assert.deepEqual(getSnapshot(), {
    messages: [],
    status: "ready",
    isReconnecting: false,
    error: undefined,
    events: [],
    usage: undefined,
    object: undefined,
    partialCalls: [],
    waitingCalls: [],
  });
  const sent = send("Weather?");
  assert.deepEqual([getSnapshot().status, outline(getSnapshot().messages)], ["sending", ["user: Weather?"]]);
  const end = await sent;
  assert.deepEqual(outline(end.messages), ["user: Weather?", ...TOOL_RUN_OUTLINE]);
  assert.deepEqual([end.status, end.events, end.usage.totalTokenCount], ["ready", [STATUS], 19]);
  assert.deepEqual(outline(requests[0].messages), ["user: Weather?"]);
  subscribe((snapshot) => assert.equal(snapshot, end))();
});

test("the next request has the whole chat, and the next run its own events", async () => {
  const chat = chatWith([relayOf(...TOOL_RUN), relayOf(says("Bye."))]);
  const first = await chat.send({ text: "Weather?", id: "q1" });
  const thanks = new UserMessage({ text: "Thanks", id: "q2" });
  const second = await chat.send(thanks);
  assert.deepEqual(chat.requests[1].messages, [...first.messages, thanks]);
  assert.deepEqual([second.messages[0].id, second.events, second.usage.totalTokenCount], ["q1", [], 12]);
});

test("while a run is under way, nothing starts another", async () => {
  const chat = chatWith([relayOf(says("Hi"))], { rejoin: assert.fail });
  const sent = chat.send("One");
  for (const started of [chat.send("One"), chat.retry(), chat.rejoin(), chat.answer({ id: "a", text: "" })])
    assert.equal(started, undefined);
  assert.deepEqual(outline((await sent).messages), ["user: One", "assistant: Hi"]);
  assert.equal(chat.requests.length, 1);
});

test("stop cancels the request, and keeps the question and what had arrived", async (t) => {
  const frame = fakeFrames(t);
  const provider = channel(claudeBegins("Half"));
  const chat = chatWith([relayOf(provider.body), relayOf(says("Rest"))]);
  const sent = chat.send("One");
  await frame();
  assert.equal(chat.getSnapshot().status, "streaming");
  chat.stop();
  await frame();
  const { status, error, messages } = await sent;
  assert.deepEqual(
    [status, error, provider.isCancelled, chat.requests[0].signal.aborted],
    ["stopped", undefined, true, true],
  );
  assert.deepEqual(outline(messages), ["user: One", "assistant: Half (stopped)"]);
  assert.equal(chat.getSnapshot().usage.incomplete, true);
  chat.send("Go on");
  assert.deepEqual(chat.requests[1].messages.slice(0, 2), messages);
});

test("stop before any answer keeps the question", async () => {
  const chat = chatWith([new Promise(() => {})]);
  const sent = chat.send("One");
  chat.stop();
  const { status, messages } = await sent;
  assert.deepEqual(
    [status, outline(messages), chat.requests[0].signal.aborted],
    ["stopped", ["user: One"], true],
  );
});

test("send may follow stop at once", async (t) => {
  const frame = fakeFrames(t);
  const second = channel(wire.texts("New"));
  const chat = chatWith([relayOf(channel(wire.texts("Half")).body), relayOf(second.body)]);
  chat.send("One");
  await frame();
  chat.stop();
  assert.ok(chat.send("Two"));
  await frame();
  const { status, messages } = chat.getSnapshot();
  assert.deepEqual(
    [status, ...outline(messages)],
    ["streaming", "user: One", "assistant: Half (stopped)", "user: Two", "assistant: New"],
  );
  chat.stop();
});

test("stop when nothing is under way changes nothing", async () => {
  const chat = chatWith([relayOf(says("Hi"))]);
  const end = await chat.send("One");
  chat.stop();
  await new Promise((resolve) => setTimeout(resolve, 40));
  assert.equal(chat.getSnapshot(), end);
});

test("a call that is stopped in its arguments is kept, and does not wait", async (t) => {
  const frame = fakeFrames(t);
  const chat = chatWith([
    relayOf(channel(sse(wire.call(0, "a", "f", "{}"), wire.call(1, "b", "f", '{"n":'))).body),
  ]);
  chat.send("One");
  await frame();
  chat.stop();
  await frame();
  const { status, messages, waitingCalls } = chat.getSnapshot();
  assert.deepEqual(
    [status, waitingCalls, messages[1].parts[1].invalidFunctionCall.argsText],
    ["stopped", [], '{"n":'],
  );
  assert.equal(chatWith([], { messages: stored(messages) }).getSnapshot().status, "ready");
});

for (const [name, [reply, kind, kept = []]] of Object.entries({
  "the provider's refusal": [() => relayOf(refusal(429)), "rate_limit"],
  "the server's own refusal": [() => refusal(401), "authentication"],
  "a proxy's page": [() => new Response("<html>Bad gateway</html>", { status: 502 }), "server"],
  "a failed fetch": [() => new TypeError("fetch failed"), "network"],
  "a failure in the answer": [
    () => relayOf(claudeBegins("Half") + sse(overloaded)),
    "overloaded",
    ["assistant: Half (error)"],
  ],
  "a cut connection": [
    async () => (await relayOf(says("Half")).text()).split("id: 2")[0],
    "truncated",
    ["assistant: Half (error)"],
  ],
  silence: [() => channel().body, "timeout"],
  "a request that returns nothing": [() => undefined, "unknown"],
})) {
  test(`${name} is a typed error that keeps the question, and retry asks it again`, async () => {
    const idleTimeoutMs = kind === "timeout" ? 1 : undefined;
    const chat = chatWith([reply(), await relayOf(says("Hi")).text()], { idleTimeoutMs });
    const failed = await chat.send("One");
    assert.ok(failed.error instanceof LlmError);
    assert.deepEqual(
      [failed.status, failed.error.kind, outline(failed.messages)],
      ["error", kind, ["user: One", ...kept]],
    );
    const { status, error, messages } = await chat.retry();
    assert.deepEqual(
      [status, error, outline(messages)],
      ["ready", undefined, ["user: One", "assistant: Hi"]],
    );
    assert.deepEqual(
      chat.requests.map((request) => request.messages.length),
      [1, 1],
    );
  });
}

test("retry keeps earlier turns and their tool results", async () => {
  const chat = chatWith([
    relayOf(calls("a"), resultFor("a"), wire.texts("Half")),
    relayOf(refusal(500)),
    relayOf(says("Hi")),
  ]);
  assert.equal(chat.retry(), undefined);
  await chat.send("One");
  await chat.retry();
  await chat.retry();
  for (const { messages } of chat.requests.slice(1))
    assert.deepEqual(outline(messages), ["user: One", "assistant: Wait.", "tool: Sunny"]);
});

test("a run goes on when every waiting call has its answer", async () => {
  const chat = chatWith([
    relayOf(calls("a", "b", "c"), resultFor("a"), STATUS),
    relayOf(resultFor("b"), says("Done.")),
  ]);
  const waiting = await chat.send("One");
  assert.deepEqual([waiting.status, idsOf(waiting)], ["waiting", ["b", "c"]]);
  assert.deepEqual(waiting.waitingCalls[0], {
    id: "b",
    name: "f",
    arguments: '{"n":1}',
    args: { n: 1 },
    needsApproval: false,
  });

  const changed = new Promise((resolve) =>
    chat.subscribe((snapshot) => snapshot !== waiting && resolve(snapshot)),
  );
  for (const id of ["b", "b", "a", "unknown"]) assert.equal(chat.answer({ id, approved: true }), undefined);
  const half = await changed;
  assert.deepEqual(
    [half.status, idsOf(half), half.events, half.usage],
    ["waiting", ["c"], [STATUS], waiting.usage],
  );

  const end = await chat.answer({ id: "c", text: "From the browser" });
  assert.deepEqual(
    chat.requests[1].messages
      .slice(2)
      .map(({ id, toolName, approved, text }) => [id, toolName, approved ?? text]),
    [
      ["a", "f", "Sunny"],
      ["b", "f", true],
      ["c", "f", "From the browser"],
    ],
  );
  assert.deepEqual([end.status, idsOf(end), end.messages.length], ["ready", [], 7]);
});

test("send passes over the waiting calls", async () => {
  const chat = chatWith([relayOf(calls("a")), relayOf(says("Fine."))]);
  await chat.send("One");
  const end = await chat.send("Never mind");
  assert.deepEqual(
    [end.status, idsOf(end), chat.answer({ id: "a", approved: true })],
    ["ready", [], undefined],
  );
});

test("a chat starts from stored messages, and can answer their calls", async () => {
  const { messages } = await chatWith([relayOf(calls("a"))]).send("One");
  const chat = chatWith([relayOf(says("Done."))], {
    messages: [{ role: "system", text: "Be brief." }, ...stored(messages)],
  });
  assert.deepEqual(chat.getSnapshot().messages.slice(1), messages);
  assert.deepEqual([chat.getSnapshot().status, idsOf(chat.getSnapshot())], ["waiting", ["a"]]);
  assert.equal((await chat.answer({ id: "a", approved: false })).messages.at(-1).text, "Done.");
});

test("a provider's request for approval waits like a call", () => {
  const approvalRequest = { id: "r1", name: "deploy", arguments: "{}" };
  const { status, waitingCalls } = chatWith([], {
    messages: [new AiMessage({ parts: [{ approvalRequest }] })],
  }).getSnapshot();
  assert.deepEqual(
    [status, waitingCalls],
    ["waiting", [{ ...approvalRequest, args: {}, needsApproval: true }]],
  );
});

test("misuse is a TypeError that names the fix, and changes nothing", () => {
  const request = assert.fail;
  const chat = createChat({
    request,
    messages: [{ role: "assistant", toolCalls: [{ id: "a", name: "f", arguments: "{}" }] }],
  });
  const before = chat.getSnapshot();
  for (const [misuse, message] of [
    [() => createChat(), /needs request/],
    [() => createChat({ request: "/api/chat" }), /needs request/],
    [() => createChat({ request, idleTimeoutMs: -1 }), /idleTimeoutMs/],
    [() => createChat({ request, messages: [{ role: "user", content: "Hi" }] }), /messages\[0\]/],
    [() => chat.send(" "), /not blank/],
    [() => chat.answer({ text: "Sunny" }), /needs the id/],
    [() => chat.answer({ id: "a" }), /needs text/],
    [() => chat.rejoin(), /option rejoin/],
  ])
    assert.throws(misuse, { name: "TypeError", message });
  assert.equal(chat.getSnapshot(), before);
});

test("stop works inside request", async () => {
  const chat = createChat({ request: () => chat.stop() ?? relayOf(says("Hi")) });
  const { status, messages } = await chat.send("One");
  await settle();
  assert.deepEqual([status, messages.length, chat.getSnapshot().messages], ["stopped", 1, messages]);
});

test("a stopped run's promise says so, whatever follows", async () => {
  const chat = chatWith([channel().body, relayOf(says("Hi"))]);
  const first = chat.send("One");
  chat.stop();
  await chat.send("Two");
  assert.deepEqual([(await first).status, (await first).messages.length], ["stopped", 1]);
});

for (const [name, [stop, waitMs]] of Object.entries({
  throws: [assert.fail, 0],
  rejects: [() => Promise.reject(new TypeError("fetch failed")), 0],
  hangs: [() => new Promise(() => {}), 1000],
})) {
  test(`the page is free at once if the option stop ${name}, and the next request follows that`, async (t) => {
    const pass = fakeTime(t);
    const spy = t.mock.fn(stop);
    const chat = chatWith([channel().body, relayOf(says("Hi"))], { stop: spy });
    chat.send("One");
    chat.stop();
    chat.stop();
    assert.deepEqual([chat.getSnapshot().status, spy.mock.callCount()], ["stopped", 1]);
    const sent = chat.send("Two");
    assert.equal(chat.requests.length, 1);
    await pass(waitMs);
    assert.equal((await sent).status, "ready");
  });
}

test("send resolves under fake timers", async (t) => {
  fakeTime(t);
  const chat = chatWith([relayOf(...TOOL_RUN), relayOf(says("Bye."))]);
  await chat.send("One");
  assert.equal(await chat.send("Two"), chat.getSnapshot());
  assert.equal(chat.getSnapshot().messages.at(-1).text, "Bye.");
});

test("a 4xx from the page's own server is not retried, but for 408 and 429", async () => {
  for (const status of [400, 404, 408, 409, 423, 429, 499, 503]) {
    const { error } = await chatWith([refusal(status, "Out of date.")]).send("One");
    assert.deepEqual(
      [error.status, error.message, error.retryable],
      [status, "Out of date.", [408, 429, 503].includes(status)],
    );
  }
  const chat = chatWith([refusal(409)], { retries: 2 });
  await chat.send("One");
  assert.equal(chat.requests.length, 1);
});
