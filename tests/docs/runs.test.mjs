// Runs the samples of runs.md and from-ai-sdk.md as they are printed, with `fetch` replaced.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { SpanStatusCode } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { DefaultChatTransport, readUIMessageStream, streamText } from "ai";
import { transformSync } from "esbuild";
import { readStream, toResponse } from "llmweave";
import { outline, refusal, says } from "../run/support.mjs";
import { channel, settle } from "../support/channel.mjs";
import { collect, stored } from "../support/reading.mjs";
import { claude, sse, chat as wire } from "../support/wire.mjs";
import { calling, DONE, messages, modelOf, toldIn, until } from "../tools/support.mjs";
import { root, samples } from "./pages.mjs";

const scratch = join(root, "build/runs");
const written = samples(
  ["ts"],
  ["runs.md", "from-ai-sdk.md"].map((name) => join(root, "docs", name)),
);
rmSync(scratch, { recursive: true, force: true });
mkdirSync(scratch, { recursive: true });
for (const { name, code } of written)
  writeFileSync(join(scratch, name.replace(/ts$/, "js")), transformSync(code, { loader: "ts" }).code);
const load = (name) => import(pathToFileURL(join(scratch, `${name}.js`)));
process.env.ANTHROPIC_API_KEY = "test-key";

let respond;
globalThis.fetch = async (url, init) => respond(new Request(new URL(url, "http://app"), init));
const isReady = ({ status }) => status === "ready";

test("the server is that of examples/, and is under 40 lines", () => {
  const { code } = written.find(({ name }) => name === "agent.ts");
  assert.equal(code, readFileSync(join(root, "examples/agent.ts"), "utf8"));
  assert.ok(code.split("\n").length < 40);
});

test("the page and the server run a tool each, and a third after approval", async () => {
  const [{ agent, notes }, { chat }, { askUser }] = await Promise.all(
    ["agent", "agent-chat", "approve"].map(load),
  );
  const model = modelOf(
    calling("get_weather", ["save_note", '{"text":"Warm"}'], ["get_language", "{}"]),
    DONE,
  );
  respond = agent(model);
  Object.defineProperty(globalThis, "navigator", { value: { language: "pt" } });
  globalThis.confirm = (question) => question === 'Run save_note with {"text":"Warm"}?';

  await chat.send("Hi");
  await until(chat, ({ waitingCalls }) => waitingCalls.length === 1);
  assert.deepEqual(notes, []);
  askUser();
  assert.equal((await until(chat, isReady)).messages.at(-1).text, "Done.");
  assert.deepEqual(toldIn(model.requests[1]).sort(), [
    "Saved as note 1.",
    "pt",
    '{"city":"Oslo","celsius":24}',
  ]);
});

test("a loop of one's own saves its messages, also after an error", async () => {
  const { haiku } = await load("haiku");
  let saved;
  const model = (prompt) => readStream(prompt.endsWith("Frog") ? wire.texts("Gren") : says("Frog"));
  await assert.rejects(haiku(model, (messages) => (saved = messages)).final(), { kind: "truncated" });
  assert.deepEqual(outline(saved), ["assistant: Frog", "assistant: Gren (error)"]);
});

test("a kept run outlasts a dropped connection and a reload, and Stop ends it", async () => {
  const [server, { openChat }] = await Promise.all(["kept-run", "kept-chat"].map(load));
  const provider = channel(wire.texts("One"));
  let drop;
  respond = ({ url }) => {
    if (url.endsWith("stop")) return new Response(server.stop());
    if (url.endsWith("rejoin")) return server.rejoin();
    const { body } = server.start(readStream(provider.body));
    const start = (controller) => (drop = () => controller.error(new TypeError("terminated")));
    return new Response(body.pipeThrough(new TransformStream({ start })));
  };
  const shows = (chat, text) => until(chat, ({ messages }) => messages[1]?.text === text);

  const first = openChat([]);
  await until(first, isReady);
  first.send("Hi");
  await shows(first, "One");
  drop();
  provider.send(wire.texts(" two"));
  const second = openChat(stored((await shows(first, "One two")).messages));
  provider.send(wire.texts(" three"));
  await shows(second, "One two three");
  second.stop();
  const { messages } = await until(first, ({ status }) => status === "stopped");
  assert.deepEqual(
    [outline(messages), provider.isCancelled],
    [["user: Hi", "assistant: One two three (stopped)"], true],
  );
  assert.deepEqual(outline(second.getSnapshot().messages), outline(messages));
});

test("the spans of a run's model calls and tools are its children, though two runs are read elsewhere", async () => {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const { tracedAgent } = await load("traced-agent");
  const runs = [DONE, refusal(500)].map((last) =>
    tracedAgent(modelOf(calling("get_weather"), last), messages),
  );
  await Promise.all(runs.map((run) => toResponse(run).text()));
  await settle();

  const spans = exporter.getFinishedSpans();
  const describe = ({ name, status }) => (status.code === SpanStatusCode.ERROR ? `${name} failed` : name);
  const childrenOf = (parent) =>
    spans.filter((span) => span.parentSpanContext?.spanId === parent?.spanContext().spanId);
  assert.deepEqual(
    childrenOf(undefined)
      .map((run) => [run, ...childrenOf(run)].map(describe))
      .sort(),
    [
      ["invoke_agent failed", "chat", "execute_tool get_weather", "chat failed"],
      ["invoke_agent", "chat", "execute_tool get_weather", "chat"],
    ],
  );
  assert.equal(
    spans.find((span) => describe(span) === "invoke_agent").attributes["gen_ai.usage.output_tokens"],
    2,
  );
});

const claudeSays = (block, delta, reason) =>
  new Response(
    sse(claude.start, claude.open(0, block), delta, claude.close(0), claude.finish(reason), claude.stop),
  );
const hello = () => claudeSays({ type: "text", text: "" }, claude.text(0, "Hello."), "end_turn");

test("the route asks Anthropic with its key", async () => {
  respond = ({ headers }) => (headers.get("x-api-key") === "test-key" ? hello() : refusal(401));
  const { POST } = await load("agent-route");
  const init = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ messages }),
  };
  assert.equal((await readStream(POST(new Request("http://app/agent", init))).final()).text, "Hello.");
});

test("from the AI SDK: streamText runs on the model", async () => {
  respond = hello;
  assert.equal(await streamText({ model: (await load("sdk-model")).sdkModel, prompt: "Hi" }).text, "Hello.");
});

test("from the AI SDK: its transport reads the route, and its stored chat converts", async () => {
  const [{ POST }, { convert }] = await Promise.all(["sdk-route", "sdk-stored"].map(load));
  const call = { type: "tool_use", id: "a", name: "get_weather" };
  const replies = [claudeSays(call, claude.input(0, '{"city":"Oslo"}'), "tool_use"), hello()];
  respond = () => replies.shift();
  const transport = new DefaultChatTransport({ fetch: (_, init) => POST(new Request("http://app/", init)) });
  const question = { id: "q", role: "user", parts: [{ type: "text", text: "Hi" }] };
  const stream = await transport.sendMessages({
    chatId: "c",
    trigger: "submit-message",
    messages: [question],
  });
  const answer = (await collect(readUIMessageStream({ stream }))).at(-1);
  assert.deepEqual(outline(convert([question, answer])), [
    "user: Hi",
    "assistant: ",
    'tool: {"city":"Oslo","celsius":24}',
    "assistant: Hello.",
  ]);
});
