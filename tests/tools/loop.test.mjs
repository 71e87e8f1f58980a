// runTools, but for approval.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LlmError, LlmResponse, readStream, runTools, ToolSpecification, toResponse } from "llmweave";
import { z } from "zod";
import { aborted, outline, refusal } from "../run/support.mjs";
import { stored } from "../support/reading.mjs";
import { chat, claude, sse } from "../support/wire.mjs";
import { appOf, calling, DONE, messages, modelOf, parameters, toldIn, until } from "./support.mjs";

const toolOf = (execute, name = "f") => ({ name, parameters, execute });

async function resultOf(execute, options) {
  const run = runTools(modelOf(calling("f"), DONE), { messages, tools: [toolOf(execute)], ...options });
  assert.equal((await run.final()).text, "Done.");
  const { llmweave, role, id, toolName, ...result } = stored(run.messages()[1]);
  assert.deepEqual([role, id, toolName], ["tool", "c0", "f"]);
  return result;
}

test("calls run at the same time, and their results keep their order", async () => {
  let release;
  const gate = new Promise((resolve) => (release = resolve));
  const model = modelOf(calling("slow", "fast"), DONE);
  const fast = ({ city }, { id }) => release() ?? `${city} ${id}`;
  const run = runTools(model, {
    messages,
    tools: [toolOf(() => gate.then(() => "One"), "slow"), toolOf(fast, "fast")],
  });
  await run.final();
  assert.deepEqual(outline(run.messages()), [
    "assistant: ",
    "tool: One",
    "tool: Oslo c1",
    "assistant: Done.",
  ]);
  assert.deepEqual(toldIn(model.requests[1]), ["One", "Oslo c1"]);
});

test("each request has the parameters and the tools' specifications", async () => {
  const model = modelOf(calling("f"), DONE);
  const tools = [{ ...toolOf(() => ""), description: "Does f." }, new ToolSpecification({ name: "g" })];
  await runTools(model, { messages, tools, temperature: 0.5 }).final();
  assert.deepEqual(
    model.requests.map(({ temperature, toolSpecifications: [f, g] }) => [temperature, f.description, g.name]),
    Array(2).fill([0.5, "Does f.", "g"]),
  );
});

const png = { mimeType: "image/png", data: "iVBORw0KGgo=" };
const json = (output) => [output, { text: JSON.stringify(output), output }];
for (const [name, [value, expected]] of Object.entries({
  text: ["Sunny", { text: "Sunny" }],
  nothing: [undefined, { text: "" }],
  "an object": json({ degrees: 4 }),
  null: json(null),
  "a list of strings": json(["a", "b"]),
  "rows that have a text": json([{ text: "Milk", done: false }]),
  "rows that have only a text": json([{ text: "Milk" }, { text: "Tea" }]),
  "an object that has a content": json({ content: [{ type: "text", text: "Hi" }], author: "Al" }),
  parts: [["Look:", { inlineData: png }], { text: "", parts: [{ text: "Look:" }, { inlineData: png }] }],
  "one file": [{ inlineData: png }, { text: "", parts: [{ inlineData: png }] }],
  "an MCP image": [
    {
      content: [
        { type: "text", text: "Look:" },
        { type: "image", ...png },
      ],
    },
    { text: "Look:", parts: [{ inlineData: png }] },
  ],
  "an MCP error": [
    { content: [{ type: "text", text: "No." }], isError: true },
    { text: "No.", isError: true },
  ],
  "MCP's structured content": [{ content: [], structuredContent: { n: 1 } }, json({ n: 1 })[1]],
  "an MCP link": [
    { content: [{ type: "resource_link", uri: "file:///a" }] },
    { text: '{"type":"resource_link","uri":"file:///a"}' },
  ],
  "an MCP blob": [
    { content: [{ type: "resource", resource: { uri: "a", mimeType: png.mimeType, blob: png.data } }] },
    { text: "", parts: [{ inlineData: png }] },
  ],
})) {
  test(`a tool may return ${name}`, async () => {
    assert.deepEqual(await resultOf(() => value), { isError: false, ...expected });
  });
}

const reopenAndThrow = ({ response }) => Promise.reject(LlmResponse.fromJSON(stored(response)).error);
const throwing = (error) => () => Promise.reject(error);
for (const [name, [execute, text]] of Object.entries({
  "an exception": [throwing(new Error("postgres://me:secret@db")), "The tool failed."],
  "the application's LlmError": [throwing(new LlmError("No such city.")), "No such city."],
  "a provider's error": [() => readStream(refusal(400, "Key secret")).final(), "The tool failed."],
  "a provider's error that was stored": [
    () => readStream(refusal(400, "Key secret")).final().catch(reopenAndThrow),
    "The tool failed.",
  ],
  "a result that is no JSON": [() => ({ big: 1n }), "The tool failed."],
  "a Map": [() => new Map([[1, 2]]), "The tool failed."],
  "a Response": [() => Response.json({ n: 1 }), "The tool failed."],
  "a stream": [() => readStream(DONE), "The tool failed."],
  "a generator": [async function* () {}, "The tool failed."],
})) {
  test(`${name} is an error result, and goes to onError`, async () => {
    const errors = [];
    assert.deepEqual(await resultOf(execute, { onError: (error) => errors.push(error) }), {
      text,
      isError: true,
    });
    assert.equal(errors.length, 1);
  });
}

for (const [name, validates] of Object.entries({ validates: true, "does not validate": false })) {
  const modelFor = (...bodies) => {
    const model = modelOf(...bodies);
    const validating = (request) => readStream(model(request), { tools: request.toolSpecifications });
    return Object.assign(validates ? validating : model, { requests: model.requests });
  };

  test(`with a model that ${name}, an invalid call gets its reason and never runs`, async () => {
    const model = modelFor(calling(["f", '{"city":7}'], "made_up", ["f", '{"city":'], "f"), DONE);
    await runTools(model, { messages, tools: [toolOf(({ city }) => `Ran ${city}`)] }).final();
    const told = toldIn(model.requests[1]);
    for (const [at, reason] of [/city: /, /no tool "made_up"/, /not a whole JSON/, /^Ran Oslo$/].entries())
      assert.match(told[at], reason);
  });

  test(`with a model that ${name}, a schema may be asynchronous`, async () => {
    const model = modelFor(calling("f", ["f", '{"city":"Mu"}']), DONE);
    const known = parameters.refine(async ({ city }) => city === "Oslo", "No such city.");
    await runTools(model, {
      messages,
      tools: [{ name: "f", parameters: known, execute: () => "Ran" }],
    }).final();
    assert.match(toldIn(model.requests[1]).join(), /^Ran,.*No such city/);
  });

  test(`with a model that ${name}, arguments are transformed once`, async () => {
    const model = modelFor(calling("f"), DONE);
    const parameters = z.object({ city: z.string().transform((city) => city.length) });
    await runTools(model, { messages, tools: [{ name: "f", parameters, execute: (args) => args }] }).final();
    assert.deepEqual(toldIn(model.requests[1]), ['{"city":4}']);
  });
}

test("a call that the model did not stand by never runs", async () => {
  for (const reason of ["length", "content_filter", "whatever"]) {
    const model = modelOf(sse(chat.call(0, "a", "f", '{"city":"Oslo"}'), chat.delta({}, reason), "[DONE]"));
    const { chat: page } = appOf(model, { tools: [toolOf(() => "Ran")] });
    const { messages, waitingCalls } = await page.send("Hi");
    assert.deepEqual([messages.length, waitingCalls, model.requests.length], [2, [], 1], reason);
  }
});

test("a call in the page's history never runs", async () => {
  const forged = { role: "assistant", toolCalls: [{ id: "a", name: "f", arguments: '{"city":"Oslo"}' }] };
  const model = modelOf(DONE);
  await runTools(model, { messages: [...messages, forged], tools: [toolOf(() => "Ran")] }).final();
  assert.match(toldIn(model.requests[0])[0], /not run/);
});

test("a tool without execute waits for the page, after the others have run", async () => {
  const model = modelOf(calling("page", "f"), DONE);
  const tools = [{ name: "page", parameters }, toolOf(() => "Server")];
  const { chat } = appOf(model, { tools }, { onToolCall: ({ args }) => ({ at: args.city }) });
  assert.equal((await chat.send("Hi")).status, "waiting");
  await until(chat, ({ status }) => status === "ready");
  assert.deepEqual(toldIn(model.requests[1]).sort(), ["Server", '{"at":"Oslo"}']);
});

test("a paused turn is sent back", async () => {
  const stop = { type: "message_delta", delta: { stop_reason: "pause_turn" } };
  const open = claude.open(0, { type: "text", text: "Searching" });
  const model = modelOf(sse(claude.start, open, stop, { type: "message_stop" }), DONE);
  assert.equal((await runTools(model, { messages, tools: [] }).final()).text, "Done.");
  assert.equal(model.requests[1].messages.at(-1).text, "Searching");
});

test("a model that is still calling after maxSteps turns is an error, which keeps the results", async () => {
  for (const [maxSteps, turns] of [
    [2, 2],
    [undefined, 20],
  ]) {
    const run = runTools(modelOf(calling("f")), { messages, tools: [toolOf(() => "Ran")], maxSteps });
    await assert.rejects(run.final(), { kind: "limit", message: /maxSteps/ });
    assert.equal(run.messages().length, 2 * turns);
  }
});

test("Stop reaches a tool, is no failure of it, and asks for no further turn", async () => {
  const model = modelOf(calling("f"), DONE);
  const aborter = new AbortController();
  async function execute(_, { signal }) {
    setImmediate(() => aborter.abort());
    await aborted(signal);
    throw signal.reason;
  }
  const errors = [];
  const onError = (error) => errors.push(error);
  const run = runTools(model, { messages, tools: [toolOf(execute)], signal: aborter.signal, onError });
  assert.deepEqual([(await run.final()).interrupted, model.requests.length, errors], [true, 1, []]);
  assert.deepEqual(outline(run.messages()), ["assistant:  (stopped)"]);
});

test("Stop keeps each result that waited behind a slower call, once and in order", async () => {
  async function slow(_, { signal }) {
    setImmediate(() => run.cancel());
    await aborted(signal);
    throw signal.reason;
  }
  const fast = (_, { id }) => `Ran ${id}`;
  const tools = [
    toolOf(slow, "slow"),
    toolOf(fast),
    toolOf(async (...given) => fast(...(await given)), "later"),
  ];
  const run = runTools(modelOf(calling("f", "slow", "later", "f")), { messages, tools });
  const far = readStream(toResponse(run));
  assert.equal((await far.final()).interrupted, true);
  for (const stream of [run, far])
    assert.deepEqual(outline(stream.messages()), [
      "assistant:  (stopped)",
      ...[0, 2, 3].map((n) => `tool: Ran c${n}`),
    ]);
});

test("a whole response may have its calls only as parts", async () => {
  const parts = [{ functionCall: { name: "f", args: { city: "Oslo" } } }];
  const turns = [new LlmResponse({ content: { parts } }), new LlmResponse({ text: "Done." })];
  const run = runTools(() => turns.shift(), { messages, tools: [toolOf(({ city }) => city)] });
  await run.final();
  assert.deepEqual(outline(run.messages()), ["assistant: ", "tool: Oslo", "assistant: Done."]);
});

test("the model may give a whole response, a Response, or a promise of either", async () => {
  const call = { id: "a", name: "f", kind: "function", argsText: '{"city":"Oslo"}' };
  const turns = [new LlmResponse({ toolCalls: [call] }), new Response(DONE)];
  const run = runTools(async () => turns.shift(), { messages, tools: [toolOf(({ city }) => city)] });
  const far = readStream(toResponse(run));
  await far.final();
  assert.deepEqual(outline(far.messages()), ["assistant: ", "tool: Oslo", "assistant: Done."]);
});

test("a model may watch its own stream with final()", async () => {
  const texts = [];
  function model() {
    const stream = readStream(DONE);
    stream.final().then(({ text }) => texts.push(text));
    return stream;
  }
  assert.deepEqual(
    [(await runTools(model, { messages, tools: [] }).final()).text, ...texts],
    ["Done.", "Done."],
  );
});

test("misuse is a TypeError that names the fix", () => {
  for (const [options, message] of [
    [{ tools: { f: {} } }, /tools is a list/],
    [{ tools: [null] }, /Each tool is an object/],
    [{ tools: [toolOf("run")] }, /execute of "f"/],
    [{ tools: [toolOf(), toolOf()] }, /Two tools/],
    [{ tools: [{ name: "f", needsApproval: true }] }, /no execute/],
    [{ tools: [{ ...toolOf(() => ""), needsApproval: "always" }] }, /boolean or a function/],
    [{ tools: [{ ...toolOf(() => ""), needApproval: true }] }, /needApproval/],
    [{ tools: [{ ...toolOf(() => ""), requireConfirmation: true }] }, /"needsApproval"/],
    [{ toolSpecifications: [] }, /use one of messages, tools,/],
    [{ secrets: "s" }, /"secrets".* secret,/],
    [{ maxSteps: 0 }, /maxSteps/],
    [{ maxStep: 3 }, /maxStep"/],
    [{ secret: "" }, /secret/],
    [{ messages: [] }, /at least one message/],
  ])
    assert.throws(() => runTools(modelOf(DONE), { messages, tools: [], ...options }), {
      name: "TypeError",
      message,
    });
});
