// examples/adk in the real @iqai/adk, against loopback providers. `npm run test:adk` runs this.
// ADK sends telemetry only after initializeTelemetry, which nothing here calls.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as adk from "@iqai/adk";
import { z } from "zod";
import { aggregate, ChatRequest, LlmResponse } from "../../dist/index.js";
import { LlmweaveLlm } from "../../examples/adk/adapter.ts";
import { DIALECTS } from "../example/dialects.mjs";
import { serve } from "../support/serve.mjs";
import { chat, gemini, overloaded, sse } from "../support/wire.mjs";
import { WHOLE_BODIES } from "./whole-bodies.mjs";

process.env.OTEL_SDK_DISABLED = "true";
after(() => assert.equal(adk.telemetryService.initialized, false));

const root = join(import.meta.dirname, "../..");
const LISBON = { city: "Lisbon" };
const CALL = sse(chat.call(0, "a", "weather", JSON.stringify(LISBON)));

/** A reply is a body, its JSON value, or a handler. */
async function startProvider(t, replies) {
  const requests = [];
  const { url } = await serve(t, async (request, response) => {
    const reply = replies[requests.length];
    requests.push({ path: request.url, headers: request.headers, body: await textOf(request) });
    if (typeof reply === "function") reply(response);
    else
      response.end(typeof reply === "string" || reply instanceof Uint8Array ? reply : JSON.stringify(reply));
  });
  return { url, requests };
}

async function startAgent(t, replies, { dialect = "openai-chat", stream = true, ...agentOptions } = {}) {
  t.mock.method(console, "log", () => {}); // ADK logs each warning and failure at length.
  const { url, requests } = await startProvider(t, replies);
  const modelIn = (dialect) =>
    new LlmweaveLlm({ model: "m", dialect, baseUrl: url, headers: { "x-key": "k" } });
  const runs = [];
  const weather = adk.createTool({
    name: "weather",
    description: "The weather in a city.",
    schema: z.object({ city: z.string() }),
    fn: (args) => ({ celsius: 730 + runs.push(args) }),
  });
  const agent = new adk.LlmAgent({
    name: "guide",
    description: "A guide.",
    instruction: "Be brief.",
    model: modelIn(dialect),
    tools: [weather],
    ...agentOptions,
  });
  const sessionService = new adk.InMemorySessionService();
  const { id: sessionId } = await sessionService.createSession("app", "u");
  const runner = new adk.Runner({ appName: "app", agent, sessionService });
  const runConfig = new adk.RunConfig({ streamingMode: adk.StreamingMode[stream ? "SSE" : "NONE"] });
  return {
    requests,
    runs,
    switchTo(dialect) {
      agent.model = modelIn(dialect);
    },
    session: () => sessionService.getSession("app", "u", sessionId),
    async say(said, onEvent) {
      const events = [];
      const newMessage = { parts: typeof said === "string" ? [{ text: said }] : said };
      for await (const event of runner.runAsync({ userId: "u", sessionId, newMessage, runConfig })) {
        events.push(event);
        onEvent?.(event);
      }
      return events;
    },
  };
}

const summaryOf = ({ content }) =>
  (content?.parts ?? [])
    .map(({ text = "", functionCall, functionResponse }) =>
      functionCall ? "call" : functionResponse ? "result" : text,
    )
    .join("");
const saved = async (agent) => (await agent.session()).events.map(summaryOf);
const messagesIn = (request) => JSON.parse(request.body).messages.slice(1);

for (const [dialect, wire] of Object.entries(DIALECTS)) {
  for (const stream of [true, false]) {
    test(`${dialect}, ${stream ? "streamed" : "whole"}: one run of the tool, and the messages saved`, async (t) => {
      const whole = WHOLE_BODIES[dialect];
      const answer = stream
        ? Buffer.concat([Buffer.from(wire.begin("It is")), Buffer.from(wire.finish(" warm."))])
        : whole.text("It is warm.");
      const call = (stream ? wire : whole).call("call_a", "weather", LISBON);
      const agent = await startAgent(t, [call, answer, answer], { dialect, stream });
      const events = await agent.say("Lisbon?");
      assert.deepEqual(agent.runs, [LISBON]);
      assert.deepEqual(await saved(agent), ["Lisbon?", "call", "result", "It is warm."]);
      const pieces = events.filter((event) => event.partial).map(summaryOf);
      assert.deepEqual(pieces.filter(Boolean), stream ? ["It is", " warm."] : []);

      await agent.say("Sure?");
      const [first, ...later] = agent.requests;
      assert.deepEqual([later.length, first.headers["x-key"]], [2, "k"]);
      assert.equal(/stream/.test(first.path) || JSON.parse(first.body).stream === true, stream);
      assert.match(first.body, /Be brief\./);
      assert.match(first.body, /"city":\{"type":"string"\}/);
      for (const { body } of later) {
        assert.match(body, /Lisbon\?.*weather.*Lisbon.*731/s);
        assert.equal(body.includes('"signed"'), /anthropic|gemini/.test(dialect));
        assert.equal(body.includes('"thinking":"Hm."'), dialect === "anthropic");
      }
      assert.match(later[1].body, /731.*It is warm\..*Sure\?/s);
    });
  }
}

test("signatures do not go to another dialect", async (t) => {
  const { anthropic } = WHOLE_BODIES;
  const replies = [
    anthropic.call("a", "weather", LISBON),
    anthropic.text("Warm."),
    WHOLE_BODIES.gemini.text("Yes."),
  ];
  const agent = await startAgent(t, replies, { dialect: "anthropic", stream: false });
  await agent.say("Lisbon?");
  agent.switchTo("gemini");
  await agent.say("Sure?");
  assert.match(agent.requests[2].body, /functionCall.*functionResponse.*731/);
  assert.doesNotMatch(agent.requests[2].body, /signed|Hm\./);
});

test("calls that share an id, in different turns, keep their own results", async (t) => {
  const call = CALL + chat.end("tool_calls");
  const agent = await startAgent(t, [call, call, chat.answer("Warm.")]);
  await agent.say("Lisbon?");
  const [, first, firstResult, second, secondResult] = messagesIn(agent.requests[2]);
  assert.deepEqual(
    [firstResult, secondResult].map((result) => [result.tool_call_id, result.content]),
    [
      [first.tool_calls[0].id, '{"celsius":731}'],
      [second.tool_calls[0].id, '{"celsius":732}'],
    ],
  );
});

test("parallel calls run once each, and an invalid one never", async (t) => {
  const more = sse(
    chat.call(1, "b", "weather", '{"city":"Porto"}'),
    chat.call(2, "c", "weather", '{"city":'),
  );
  const agent = await startAgent(t, [CALL + more + chat.end("tool_calls"), chat.answer("Warm.")]);
  await agent.say("Both?");
  assert.deepEqual(agent.runs, [LISBON, { city: "Porto" }]);
  assert.deepEqual(
    messagesIn(agent.requests[1])
      .slice(2)
      .map((result) => result.tool_call_id),
    ["a", "b"],
  );
});

test("the token limit keeps the text, and runs no call", async (t) => {
  const agent = await startAgent(t, [chat.texts("So") + CALL + chat.end("length")]);
  await agent.say("Lisbon?");
  assert.deepEqual([agent.runs, await saved(agent)], [[], ["Lisbon?", "So"]]);
});

const failures = {
  "an HTTP error": [
    (response) => response.writeHead(429).end('{"error":{"message":"Slow down."}}'),
    /Slow down/,
  ],
  "an error in the stream": [chat.texts("So") + CALL + sse(overloaded), /Overloaded/],
  "a cut body": [CALL, /ended/],
  "a call alone at the token limit": [CALL + chat.end("length"), /cannot be run.*LENGTH/],
  "a blocked prompt": [sse({ promptFeedback: { blockReason: "SAFETY" } }), /^SAFETY/],
};
for (const [name, [reply, message]] of Object.entries(failures)) {
  test(`${name} is an error event, runs no call, and is not sent back`, async (t) => {
    const agent = await startAgent(t, [reply, chat.answer("Warm.")]);
    const { errorCode, errorMessage } = (await agent.say("Lisbon?")).at(-1);
    assert.deepEqual([errorCode, agent.runs], ["AGENT_EXECUTION_ERROR", []]);
    assert.match(errorMessage, message);
    await agent.say("Again?");
    assert.deepEqual(
      messagesIn(agent.requests[1]).map(({ role }) => role),
      ["user", "user"],
    );
  });
}

const stoppedBy =
  ({ signal }) =>
  ({ llmRequest }) => {
    llmRequest.config.abortSignal = signal;
  };

test("Stop closes the connection, saves the text, and runs no call", { timeout: 10_000 }, async (t) => {
  const stop = new AbortController();
  let closed;
  function endless(response) {
    closed = once(response, "close");
    response.write(chat.texts("So") + CALL + sse(chat.delta({}, "tool_calls")));
  }
  const agent = await startAgent(t, [endless], { beforeModelCallback: stoppedBy(stop) });
  const events = await agent.say("Lisbon?", () => stop.abort());
  await closed;
  assert.deepEqual(
    [agent.runs, await saved(agent), events.at(-1).errorCode],
    [[], ["Lisbon?", "So"], undefined],
  );
});

test("Stop before any answer is no error", { timeout: 10_000 }, async (t) => {
  const stop = new AbortController();
  const agent = await startAgent(t, [() => stop.abort()], { beforeModelCallback: stoppedBy(stop) });
  const events = await agent.say("Lisbon?");
  assert.deepEqual(
    events.map((event) => [summaryOf(event), event.errorCode]),
    [["", undefined]],
  );
});

test("an output schema is sent, and meets neither thinking nor pieces", async (t) => {
  const reply = sse(chat.delta({ reasoning_content: "Hm." })) + chat.answer('{"cel', 'sius":24}');
  const outputSchema = z.object({ celsius: z.number() });
  const agent = await startAgent(t, [reply], { tools: [], outputSchema, outputKey: "out" });
  const events = await agent.say("Lisbon?");
  assert.deepEqual([events.length, (await agent.session()).state.out], [1, { celsius: 24 }]);
  assert.deepEqual(JSON.parse(agent.requests[0].body).response_format.json_schema.schema.required, [
    "celsius",
  ]);
});

test("images, settings and the schemas of ADK's own tools reach the provider; a refusal is text", async (t) => {
  const options = { tools: [new adk.TransferToAgentTool()], generateContentConfig: { temperature: 0 } };
  const agent = await startAgent(t, [sse(chat.delta({ refusal: "No." })) + chat.end()], options);
  await agent.say([{ text: "Who?" }, { inlineData: { mimeType: "image/png", data: "AAAA" } }]);
  const { temperature, tools, messages } = JSON.parse(agent.requests[0].body);
  const { type, properties } = tools[0].function.parameters;
  assert.deepEqual([temperature, type, properties.agent_name.type], [0, "object", "string"]);
  assert.equal(messages[1].content[1].image_url.url, "data:image/png;base64,AAAA");
  assert.deepEqual(await saved(agent), ["Who?", "No."]);
});

test("ADK's callbacks get the usage, and each saved event has an id of its own", async (t) => {
  const usageMetadata = {
    promptTokenCount: 3,
    totalTokenCount: 3,
    promptTokensDetails: [{ modality: "TEXT", tokenCount: 3 }],
  };
  const reply = gemini([{ text: "Warm." }], "STOP", { usageMetadata, responseId: "same" });
  const seen = [];
  const afterModelCallback = ({ llmResponse }) => void seen.push(llmResponse.usageMetadata);
  const agent = await startAgent(t, [reply, reply], { dialect: "gemini", stream: false, afterModelCallback });
  await agent.say("Lisbon?");
  await agent.say("Sure?");
  assert.deepEqual(seen, [usageMetadata, usageMetadata]);
  assert.equal(new Set((await agent.session()).events.map(({ id }) => id)).size, 4);
});

test("ADK's own responses are chunks and messages", () => {
  const content = (text, role = "model") => ({ role, parts: [{ text }] });
  const chunks = [
    new adk.LlmResponse({ content: content("It is"), partial: true }),
    new adk.LlmResponse({ content: content(" warm."), turnComplete: true }),
  ];
  assert.equal(aggregate(chunks).text, "It is warm.");
  assert.equal(LlmResponse.fromJSON(new LlmResponse(chunks[0]).toJSON()).content.parts[0].text, "It is");
  const { messages } = new ChatRequest({ messages: [chunks[0], adk.LlmResponse.fromError("Down")] });
  assert.deepEqual(
    messages.map(({ role, text }) => [role, text]),
    [
      ["assistant", "It is"],
      ["assistant", undefined],
    ],
  );
  const usersEvent = new adk.Event({ author: "user", content: content("Hi", "user") });
  assert.throws(() => new ChatRequest({ messages: [usersEvent] }), /is no message/);
});

test("the manual's sample runs, and it, the adapter and types.ts pass tsc", async (t) => {
  const { call, text } = WHOLE_BODIES.anthropic;
  const { url } = await startProvider(t, [call("a", "weather", LISBON), text("Warm.")]);
  const [, code] = readFileSync(join(root, "docs/adk.md"), "utf8").match(/^```typescript\n(.*?)^```/ms);
  const sample = code.replace(/https:[^"]+/, url).replace("./adapter.js", "../../examples/adk/adapter.js");
  assert.doesNotMatch(sample, /https:/);
  mkdirSync(join(root, "build/adk"), { recursive: true });
  writeFileSync(join(root, "build/adk/sample.ts"), sample);
  const options = { cwd: root, env: { PATH: process.env.PATH, OTEL_SDK_DISABLED: "true" } };
  const run = (name, ...args) =>
    promisify(execFile)(join(root, "node_modules/.bin", name), args, options).catch((error) =>
      assert.fail(error.stdout + error.stderr),
    );
  for (const exact of ["true", "false"])
    await run("tsc", "-p", "tests/adk", "--exactOptionalPropertyTypes", exact);
  assert.equal(
    (await run("tsx", "--tsconfig", "tests/adk/tsconfig.json", "build/adk/sample.ts")).stdout,
    "Warm.\n",
  );
});
