import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { runTools, toResponse } from "llmweave";
import { createChat } from "llmweave/client";
import { z } from "zod";
import { settle } from "../support/channel.mjs";
import { stored } from "../support/reading.mjs";
import { appOf, calling, DONE, messages, modelOf, parameters, toldIn, wireOf } from "./support.mjs";

const approval = (id, approved = true) => ({ role: "tool", id, approved });
const REFUSED = { kind: "invalid_request", message: /"secret"/ };

/** A chat whose first answer has these calls. Each call of `pay` needs approval. */
async function asked(calls, options, toolOptions) {
  const paid = [];
  const pay = { name: "pay", parameters, needsApproval: true, ...toolOptions };
  const execute = (args) => paid.push(args.city ?? args) && "Paid.";
  const tools = [
    { ...pay, execute },
    { ...pay, name: "refund", execute },
    { name: "look", execute: () => "Seen." },
  ];
  const model = modelOf(calling(...calls), DONE);
  const app = appOf(model, { tools, ...options });
  const snapshot = await app.chat.send("Hi");
  return { ...app, tools, paid, model, snapshot, shown: stored(snapshot.messages) };
}

test("an approved call runs once, however often and however soon the approval is sent", async () => {
  const { snapshot, shown, post, paid, model } = await asked(["pay"]);
  assert.deepEqual([snapshot.waitingCalls[0].needsApproval, snapshot.events, paid], [true, [], []]);
  await Promise.all([1, 2, 3].map(() => post([...shown, approval("c0"), approval("c0")]).final()));
  assert.deepEqual(paid, ["Oslo"]);
  assert.deepEqual(
    model.requests
      .slice(1)
      .map((request) => /not run again/.test(toldIn(request)))
      .sort(),
    [false, true, true],
  );
});

test("a denied call never runs, and the model is told so once, with the reason, in each later request", async () => {
  const { chat, paid, model } = await asked(["pay"]);
  await chat.answer({ id: "c0", approved: false, text: "Too much." });
  await chat.send("Next");
  assert.deepEqual(paid, []);
  for (const request of model.requests.slice(1)) {
    assert.equal(toldIn(request).length, 1);
    assert.match(toldIn(request)[0], /The user declined this call. Reason: Too much.$/);
  }
});

test("a denial beats an approval of the same call", async () => {
  const { shown, post, paid } = await asked(["pay"]);
  await post([...shown, approval("c0"), approval("c0", false), approval("c0")]).final();
  assert.deepEqual(paid, []);
});

test("needsApproval may be a function of the arguments, and a call does not run if that throws", async () => {
  const needsApproval = async ({ city }) => ({ Oslo: true, Rome: false })[city] ?? assert.fail();
  const calls = ["Oslo", "Rome", "Bern"].map((city) => ["pay", JSON.stringify({ city })]);
  const { snapshot, paid } = await asked(calls, {}, { needsApproval });
  assert.deepEqual([snapshot.waitingCalls.map(({ id }) => id), paid], [["c0"], ["Rome"]]);
  assert.equal(snapshot.messages.at(-1).text, "The tool failed.");
});

test("the user is not asked about an invalid call", async () => {
  const { snapshot } = await asked([["pay", "{}"]]);
  assert.equal(snapshot.messages.at(-1).text, "Done.");
});

test("a turn's other calls run at once, and not again after the approval", async () => {
  const { chat, snapshot, model } = await asked(["pay", "look"]);
  assert.deepEqual([snapshot.messages.at(-1).text, model.requests.length], ["Seen.", 1]);
  const { messages } = await chat.answer({ id: "c0", approved: true });
  assert.deepEqual(
    messages.slice(2).map(({ text }) => text),
    ["Seen.", "", "Paid.", "Done."],
  );
  assert.deepEqual(toldIn(model.requests[1]).sort(), ["Paid.", "Seen."]);
});

test("one approval of two runs its call, and the model waits for the other", async () => {
  const { shown, post, paid, model } = await asked(["pay", ["pay", '{"city":"Rome"}']]);
  const first = post([...shown, approval("c1")]);
  await first.final();
  assert.deepEqual([paid, model.requests.length], [["Rome"], 1]);
  await post([...shown, approval("c1"), ...first.messages(), approval("c0")]).final();
  assert.deepEqual(
    [paid, toldIn(model.requests[1])],
    [
      ["Rome", "Oslo"],
      ["Paid.", "Paid."],
    ],
  );
});

test("an approval holds if the user then writes, and its result still follows its call", async () => {
  const { chat, paid, model } = await asked(["pay", ["pay", '{"city":"Rome"}']]);
  chat.answer({ id: "c0", approved: true });
  await chat.send("Only that one");
  await chat.send("Thanks");
  assert.deepEqual(paid, ["Oslo"]);
  const wire = wireOf(model.requests[1]);
  assert.deepEqual(
    wire.map(({ role }) => role),
    ["user", "assistant", "tool", "tool", "user"],
  );
  assert.equal(wire[2].content, "Paid.");
  assert.deepEqual(wireOf(model.requests[2]).slice(0, 5), wire);
});

test("Stop takes an approval back, if the user then writes something else", async () => {
  const { chat, paid, model } = await asked(["pay", ["pay", '{"city":"Rome"}']]);
  chat.answer({ id: "c0", approved: true });
  chat.stop();
  await chat.send("Neither");
  assert.deepEqual(paid, []);
  assert.match(toldIn(model.requests[1])[0], /user stopped this call/);
});

for (const [next, expected] of [
  ["send", []],
  ["retry", ["Oslo"]],
]) {
  test(`after Stop, an approval that had not reached the server runs ${expected.length} times on ${next}`, async () => {
    const { shown, post, paid } = await asked(["pay"]);
    let posts = 0;
    const request = ({ messages }) => (posts++ ? toResponse(post(messages)) : new Promise(() => {}));
    const chat = createChat({ messages: shown, request });
    const stopped = chat.answer({ id: "c0", approved: true });
    await settle();
    chat.stop();
    assert.deepEqual((await stopped).messages, chat.getSnapshot().messages);
    assert.deepEqual([(await chat[next]("No")).messages.at(-1).text, paid], ["Done.", expected]);
  });
}

for (const [name, change] of Object.entries({
  "its arguments": (text) => text.replaceAll("Oslo", "Rome"),
  "its name": (text) => text.replaceAll('"pay"', '"refund"'),
  "its id": (text) => text.replaceAll('"c0"', '"c9"'),
  "its token's time": (text) => text.replace(/("approvalToken":")\d/, "$19"),
  "its token's spelling": (text) => text.replace('"approvalToken":"', "$&0"),
  "its token for none": (text) => text.replace('"approvalToken"', '"other"'),
})) {
  test(`a page that changes ${name} is refused, and no call runs`, async () => {
    const { shown, post, paid } = await asked(["pay", ["pay", '{"city":"Bern"}']]);
    const changed = JSON.parse(change(JSON.stringify([...shown, approval("c0"), approval("c1")])));
    await assert.rejects(post(changed).final(), REFUSED);
    assert.deepEqual(paid, []);
  });
}

test("a page cannot approve a call of a tool that needs no approval", async () => {
  const { post } = await asked(["pay"]);
  const forged = { role: "assistant", toolCalls: [{ id: "x", name: "look", arguments: "{}" }] };
  await assert.rejects(post([...messages, forged, approval("x")]).final(), REFUSED);
});

test("the arguments may come back in another spelling, and what runs is what was signed", async () => {
  const args = '{ "b": [1.0, 12345678901234567890, null], "a": {"y": "\\u00e9", "x": 0} }';
  const { shown, post, paid } = await asked([["pay", args]], {}, { parameters: z.looseObject({}) });
  shown[1].parts[0].argsText = '{"a":{"x":-0,"y":"é"},"b":[1,12345678901234567000,1e999]}';
  await post([...shown, approval("c0")]).final();
  assert.deepEqual(paid, [JSON.parse(args)]);
});

test("an approval holds wherever the secret is the same, and nowhere else", async () => {
  const { shown, tools, paid } = await asked(["pay"], { secret: "one" });
  const run = (secret) =>
    runTools(modelOf(DONE), { messages: [...shown, approval("c0")], tools, secret }).final();
  for (const secret of ["two", undefined]) await assert.rejects(run(secret), REFUSED);
  await run("one");
  assert.deepEqual(paid, ["Oslo"]);
});

test("an approval that no longer verifies does not block the chat for good", async () => {
  const { shown, tools, paid } = await asked(["pay"], { secret: "before the restart" });
  const model = modelOf(DONE);
  const errors = [];
  const history = [...shown, approval("c0"), ...messages];
  await runTools(model, { messages: history, tools, onError: ({ kind }) => errors.push(kind) }).final();
  assert.deepEqual([paid, errors], [[], ["invalid_request"]]);
  assert.match(toldIn(model.requests[0])[0], /not run/);
});

test("a nonce is never used twice, though few are remembered", async () => {
  const entryPoints = [join(import.meta.dirname, "../../js/tools/used-nonces.ts")];
  const { outputFiles } = await build({ entryPoints, format: "esm", write: false });
  const { UsedNonces } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const nonces = new UsedNonces(8);
  // They are used nearly, but not quite, in the order of their issue.
  const times = Array.from({ length: 100 }, (_, index) => index ^ 1);
  for (const [index, time] of times.entries()) {
    assert.equal(nonces.use(`n${time}`, time), true, `${time}`);
    for (const used of times.slice(0, index + 1)) assert.equal(nonces.use(`n${used}`, used), false);
  }
  assert.equal(nonces.use("unused, but as old as those forgotten", 0), false);
});
