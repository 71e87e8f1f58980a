// Runs the samples of guide.md and markup.md as they are printed, with `fetch` replaced.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { transformSync } from "esbuild";
import { parseResponse } from "llmweave";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { serve } from "../support/serve.mjs";
import { chat, claude, overloaded, sse } from "../support/wire.mjs";
import { root, samples } from "./pages.mjs";

const CLAUDE = "https://api.anthropic.com/v1/messages";
const LOCAL = "http://127.0.0.1:11434/api/chat";
const HELLO = { messages: [{ role: "user", text: "Say hello." }] };

const scratch = join(root, "build/guide");
const [guidePage, markupPage] = ["guide.md", "markup.md"].map((name) => join(root, "docs", name));
const written = samples(["ts", "tsx"], [guidePage, markupPage]);
const fileOf = (name) => join(scratch, name.replace(/\.tsx?$/, ".js"));
rmSync(scratch, { recursive: true, force: true });
mkdirSync(scratch, { recursive: true });
for (const { name, language, code } of written)
  writeFileSync(fileOf(name), transformSync(code, { loader: language, jsx: "automatic" }).code);
process.env.ANTHROPIC_API_KEY = "test-key";

let loadCount = 0;
const load = (name) => import(`${pathToFileURL(fileOf(name))}?${loadCount++}`);

/** Runs a sample, and gives the arguments of each `console.log`. */
async function printedBy(t, name) {
  const log = t.mock.method(console, "log", () => {});
  await load(name).finally(() => log.mock.restore());
  return log.mock.calls.map((call) => call.arguments);
}

/** Answers each request with the next reply, a body or a Response. Gives the requests as they come. */
function provide(t, ...replies) {
  const requests = [];
  t.mock.method(globalThis, "fetch", async (url, { headers, body }) => {
    requests.push({ url, headers, body: await new Response(body).json() });
    const reply = replies.shift() ?? assert.fail("One request too many.");
    return typeof reply === "string" ? new Response(reply) : reply;
  });
  return requests;
}

const begins = (...texts) =>
  sse(claude.start, claude.open(0, { type: "text", text: "" }), ...texts.map((text) => claude.text(0, text)));
const says = (...texts) => begins(...texts) + sse(claude.close(0), claude.finish("end_turn"), claude.stop);
const callsWeather = (id, json) =>
  sse(
    claude.start,
    claude.open(0, { type: "tool_use", id, name: "get_weather" }),
    claude.input(0, json),
    claude.close(0),
    claude.finish("tool_use"),
    claude.stop,
  );
const refusal = (status, message, headers) => Response.json({ error: { message } }, { status, headers });

test("stream an answer", async (t) => {
  const requests = provide(t, says("Hel", "lo."));
  assert.deepEqual(await printedBy(t, "stream.ts"), [["Hel"], ["lo."], ["Hello.", "STOP", 42]]);
  const [{ url, headers, body }] = requests;
  assert.deepEqual([url, headers["x-api-key"], body.stream], [CLAUDE, "test-key", true]);
});

test("structured output grows, and is validated", async (t) => {
  const requests = provide(t, says('{"title":"Tea","steps":["Bo', 'il","Steep"]}'), says('{"title":"Tea"}'));
  const printed = await printedBy(t, "recipe.ts");
  assert.deepEqual([printed[0], printed[1], printed.at(-1)], [[["Bo"]], [["Boil", "Steep"]], ["Tea"]]);
  assert.deepEqual(requests[0].body.output_config.format.schema.required, ["title", "steps"]);
  await assert.rejects(printedBy(t, "recipe.ts"), { kind: "malformed", message: /steps/ });
});

test("the tool loop refuses a call that does not fit, and runs the next", async (t) => {
  const requests = provide(
    t,
    callsWeather("a", '{"city":7}'),
    callsWeather("b", '{"city":"Lisbon"}'),
    says("Yes."),
  );
  const [{ ask }, model] = [await load("ask.ts"), await load("claude.ts")];
  assert.equal(await ask(model.claude, "Is it warm in Lisbon?"), "Yes.");
  const [refused, result] = requests.slice(1).map(({ body }) => body.messages.at(-1).content[0]);
  assert.deepEqual([refused.tool_use_id, refused.is_error, result.tool_use_id], ["a", true, "b"]);
  assert.match(JSON.stringify(refused.content), /expected string/);
  assert.match(JSON.stringify(result.content), /24 °C in Lisbon/);
});

test("the chat page shows a failure, then the answer, and sends its history", async (t) => {
  const requests = provide(t, refusal(402, "No credit."), says("Hel", "lo."), says("Bye."));
  const [{ POST }, { Page }] = [await load("route.ts"), await load("page.tsx")];
  const store = (await import(pathToFileURL(fileOf("chat.ts")))).chat; // The one that the page has.
  const provider = fetch;
  globalThis.fetch = (url, init) =>
    url === "/chat" ? POST(new Request("http://localhost/chat", init)) : provider(url, init);
  const html = () => renderToStaticMarkup(createElement(Page));

  assert.equal((await store.send("Hi")).error.kind, "quota");
  assert.match(html(), /<p>Hi<\/p><input.*value="Retry"/);
  await store.retry();
  assert.match(html(), /<p>Hi<\/p><p>Hello\.<\/p><input[^>]*><\/form>/);
  await store.send("Bye");
  assert.deepEqual(
    requests[2].body.messages.map(({ role }) => role),
    ["user", "assistant", "user"],
  );
});

test("a local model", async (t) => {
  const requests = provide(t, chat.answer("<thi", "nk>Six sevens.</think>", "42"));
  assert.deepEqual(await printedBy(t, "think.ts"), [[{ thinking: "Six sevens.", text: "42" }]]);
  assert.deepEqual([requests[0].url, requests[0].body.model], [LOCAL, "qwen3"]);
});

for (const [name, [replies, printed]] of Object.entries({
  "a short wait is retried": [[refusal(429, "Slow down.", { "retry-after-ms": "1" }), says("Hi.")], ["Hi."]],
  "a long wait is reported": [
    [refusal(429, "Slow down.", { "retry-after": "60" })],
    ["rate_limit", 60_000, undefined],
  ],
  "a long prompt": [[refusal(400, "prompt is too long")], ["Shorten the chat."]],
  "an error inside a 200": [[begins("Hel") + sse(overloaded)], ["overloaded", undefined, "Hel"]],
  "a cut stream": [[begins("Hel")], ["truncated", undefined, "Hel"]],
})) {
  test(`errors: ${name}`, async (t) => {
    const requests = provide(t, ...replies);
    assert.deepEqual(await printedBy(t, "failure.ts"), [printed]);
    assert.equal(requests.length, replies.length);
  });
}

for (const [name, [reply, urls, outcome]] of Object.entries({
  "an overloaded provider": [refusal(529, "Overloaded"), [CLAUDE, LOCAL], "Local."],
  "no credit": [refusal(402, "No credit."), [CLAUDE, LOCAL], "Local."],
  "not for a wrong key": [refusal(401, "Wrong key."), [CLAUDE], "authentication"],
  "not after content": [begins("Hel") + sse(overloaded), [CLAUDE], "overloaded"],
})) {
  test(`fallback: ${name}`, async (t) => {
    const requests = provide(t, reply, chat.answer("Local."));
    const { withFallback } = await load("fallback.ts");
    const ending = await withFallback(HELLO)
      .final()
      .catch((error) => error);
    assert.deepEqual([requests.map(({ url }) => url), ending.kind ?? ending.text], [urls, outcome]);
  });
}

/** What the proxy answers for a provider on loopback, and a promise of what it records. */
async function proxy(t, handler) {
  const [{ metered }, { url }] = [await load("meter.ts"), await serve(t, handler)];
  const upstream = await fetch(url);
  let response;
  const recorded = new Promise((resolve) => {
    response = metered(upstream, resolve);
  });
  return { response, recorded };
}

for (const [name, [status, body, outcome]] of Object.entries({
  "an answer": [200, `${says("Héllo.")}: after the end\n\n`, 42],
  "a refusal": [429, '{"error":{"message":"Slow down."}}', "rate_limit"],
  "a body that is no answer": [200, "<html></html>", "malformed"],
})) {
  test(`the proxy passes on and records ${name}`, async (t) => {
    const { response, recorded } = await proxy(t, (_, reply) =>
      reply.writeHead(status, { "content-encoding": "gzip", "x-request-id": "r1" }).end(gzipSync(body)),
    );
    assert.deepEqual(
      [response.status, response.headers.get("content-encoding"), await response.text()],
      [status, null, body],
    );
    const { error, tokenUsage, requestId } = await recorded;
    assert.deepEqual([error?.kind ?? tokenUsage.totalTokenCount, requestId], [outcome, "r1"]);
  });
}

test("the proxy records a response with no body", async (t) => {
  const { response, recorded } = await proxy(t, (_, reply) => reply.writeHead(204).end());
  assert.deepEqual([response.status, (await recorded).error.kind], [204, "truncated"]);
});

test("the proxy's client hangs up", async (t) => {
  let closed;
  const { response, recorded } = await proxy(t, (_, reply) => {
    closed = once(reply, "close");
    reply.write(begins("Hel"));
  });
  const reader = response.body.getReader();
  await reader.read();
  await reader.cancel();
  await closed;
  const { error, tokenUsage } = await recorded;
  assert.deepEqual([error.kind, tokenUsage.inputTokenCount, tokenUsage.incomplete], ["truncated", 12, true]);
});

const CACHED = parseResponse({
  type: "message",
  id: "m1",
  model: "claude-1",
  content: [{ type: "text", text: "Hi." }],
  stop_reason: "end_turn",
  usage: {
    input_tokens: 1000,
    cache_read_input_tokens: 10_000,
    cache_creation_input_tokens: 2000,
    output_tokens: 100,
  },
});

test("the cost is the provider's, or else from the prices", async () => {
  const { costOf } = await load("cost.ts");
  assert.equal(costOf(CACHED), (3000 + 3000 + 7500 + 1500) / 1e6);
  assert.equal(costOf(parseResponse(sse({ choices: [], usage: { cost: 0.5 } }) + chat.answer("Hi."))), 0.5);
  assert.equal(costOf(parseResponse(chat.answer("Hi."))), undefined);
});

test("OpenTelemetry's attributes", async () => {
  const { genAiAttributes } = await load("telemetry.ts");
  assert.deepEqual(genAiAttributes("anthropic", "claude", CACHED), {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.model": "claude",
    "gen_ai.response.id": "m1",
    "gen_ai.response.model": "claude-1",
    "gen_ai.response.finish_reasons": ["end_turn"],
    "gen_ai.usage.input_tokens": 13_000,
    "gen_ai.usage.cache_read.input_tokens": 10_000,
    "gen_ai.usage.cache_write.input_tokens": 2000,
    "gen_ai.usage.output_tokens": 100,
    "gen_ai.usage.reasoning.output_tokens": undefined,
    "error.type": undefined,
  });
  assert.equal(genAiAttributes("a", "b", parseResponse("", { status: 429 }))["error.type"], "rate_limit");
});

test("markup: thinking and a typed call", async (t) => {
  const call = "<function=forecast><parameter=city>Oslo</parameter><parameter=days>3</parameter></function>";
  provide(t, chat.answer("<think>Look it up.</think>", ...call));
  assert.deepEqual(await printedBy(t, "markup.ts"), [["Look it up.", { city: "Oslo", days: 3 }]]);
});

test("markup: each row of the table of syntaxes is a call", () => {
  const [, table] = readFileSync(markupPage, "utf8").match(/^\| Models(.+?)\n\n/ms);
  const rows = Array.from(table.matchAll(/ `(?!`)(.+?)`(?=[ ,])/g), ([, row]) =>
    row
      .replaceAll("\\|", "|")
      .replace(/\bCALL\b/, '{"name": "f", "arguments": ARGS}')
      .replace(/(?<!\[)ARGS/, '{"a": "b"}'),
  );
  assert.equal(rows.length, 25);
  for (const row of rows) {
    const { text, toolCalls } = parseResponse(chat.answer(row), { toolTags: [{ name: "f" }] });
    assert.deepEqual(
      [text, toolCalls?.map(({ name, args }) => [name, args])],
      [undefined, [["f", { a: "b" }]]],
      row,
    );
  }
});

test("no sample is left out", () => {
  const users = readFileSync(import.meta.filename, "utf8") + written.map(({ code }) => code).join("");
  // samples.test.mjs runs those that are tests, and printed.test.mjs those with no name.
  for (const { name } of written.filter(({ name, hasFileName }) => hasFileName && !name.endsWith(".test.ts")))
    assert.ok(users.includes(`"${name}"`) || users.includes(`"./${name.replace(/ts$/, "js")}"`), name);
});
