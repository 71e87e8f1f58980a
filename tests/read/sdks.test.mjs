// The official SDKs' iterators as sources: the result is that of the bytes behind them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { parseResponse, readStream } from "llmweave";
import OpenAI from "openai";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { readAll, stored } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { chat, claude, gemini, overloaded, sse } from "../support/wire.mjs";

const EVENTS = { "content-type": "text/event-stream" };
const client = (baseURL) => ({ baseURL, apiKey: "test", maxRetries: 0 });
const ask = { model: "m", max_tokens: 9, messages: [{ role: "user", content: "Hi" }] };
const named = (...events) => events.map((event) => `event: ${event.type}\n${sse(event)}`).join("");
const busy = { error: { code: 503, status: "UNAVAILABLE", message: "Overloaded" } };

const OPENAI = { body: "openai-chat/parallel-tools.sse", start: chat.texts("Hel"), failure: sse(overloaded) };
const ANTHROPIC = {
  body: "anthropic/web-search.sse",
  start: named(
    { ...claude.start, message: { content: [], usage: {} } },
    claude.open(0, { type: "text", text: "" }),
    claude.text(0, "Hel"),
  ),
  failure: named(overloaded),
};

const SDKS = {
  "OpenAI Chat": {
    ...OPENAI,
    open: (url, options) =>
      new OpenAI(client(url)).chat.completions.create({ ...ask, stream: true }, options),
  },
  "OpenAI's stream helper": {
    ...OPENAI,
    open: (url, options) => new OpenAI(client(url)).chat.completions.stream(ask, options),
  },
  "OpenAI Responses": {
    body: "openai-responses/reasoning-and-tools.sse",
    start: named({ type: "response.output_text.delta", output_index: 0, delta: "Hel" }),
    failure: named(overloaded),
    open: (url, options) =>
      new OpenAI(client(url)).responses.create({ model: "m", input: "Hi", stream: true }, options),
  },
  Anthropic: {
    ...ANTHROPIC,
    open: (url, options) => new Anthropic(client(url)).messages.create({ ...ask, stream: true }, options),
  },
  "Anthropic's stream helper": {
    ...ANTHROPIC,
    open: (url, options) => new Anthropic(client(url)).messages.stream(ask, options),
  },
  Google: {
    body: "gemini/grounding.sse",
    start: sse(gemini([{ text: "Hel" }])),
    failure: JSON.stringify(busy),
    open: (baseUrl, { signal, timeout } = {}) =>
      new GoogleGenAI({
        apiKey: "test",
        vertexai: false,
        httpOptions: { baseUrl, timeout },
      }).models.generateContentStream({
        model: "m",
        contents: "Hi",
        config: { abortSignal: signal },
      }),
  },
};

/** Sends `start`, and leaves the response open. */
async function serveStart(t, start) {
  const { server, url } = await serve(t, (_, response) => response.writeHead(200, EVENTS).write(start));
  return { url, response: once(server, "request").then(([, response]) => response) };
}

async function readUntilText(source, action) {
  const stream = readStream(source, { throwOnError: false });
  for await (const chunk of stream) if (chunk.text) await action(stream);
  return stream.final();
}

for (const [name, { open, body, start, failure }] of Object.entries(SDKS)) {
  test(`${name}: an answer`, async (t) => {
    const { bytes } = fixture(body);
    const { url } = await serve(t, (_, response) => response.writeHead(200, EVENTS).end(bytes));
    assert.deepEqual(stored(await readStream(open(url)).final()), stored(parseResponse(bytes)));
  });

  test(`${name}: an HTTP error`, async (t) => {
    const error = { code: "insufficient_quota", message: "No credit." };
    const headers = { "content-type": "application/json", "x-request-id": "r1" };
    const { url } = await serve(t, (_, response) =>
      response.writeHead(429, headers).end(JSON.stringify({ error })),
    );
    const expected = { kind: "quota", status: 429, message: "No credit." };
    await assert.rejects(
      readStream(open(url)).final(),
      name === "Google" ? expected : { ...expected, requestId: "r1" },
    );
  });

  test(`${name}: an error in the stream`, async (t) => {
    const { url, response } = await serveStart(t, start);
    const final = await readUntilText(open(url), async () => (await response).end(failure));
    assertMatches(final, { text: "Hel", error: { kind: "overloaded", message: "Overloaded" } });
  });

  test(`${name}: a reset`, async (t) => {
    const { url, response } = await serveStart(t, start);
    const final = await readUntilText(open(url), async () => (await response).destroy());
    assertMatches(final, { text: "Hel", error: { kind: "network" } });
  });

  test(`${name}: an event that is not JSON`, async (t) => {
    t.mock.method(console, "error", () => {});
    const { url, response } = await serveStart(t, start);
    const broken = `${name.startsWith("Anthropic") ? "event: message_delta\n" : ""}data: {]\n\n`;
    const final = await readUntilText(open(url), async () => (await response).end(broken));
    assertMatches(final, { text: "Hel", error: { kind: "malformed" } });
  });

  test(`${name}: its own signal is a Stop`, async (t) => {
    const { url } = await serveStart(t, start);
    const aborter = new AbortController();
    const final = await readUntilText(open(url, { signal: aborter.signal }), () => aborter.abort());
    assertMatches(final, { text: "Hel", interrupted: true, error: null });
    const early = await readAll(open(url, { signal: aborter.signal }));
    assertMatches(early.final, { interrupted: true, error: null });
  });

  test(`${name}: given the source's signal, cancel() closes the connection`, async (t) => {
    const { url, response } = await serveStart(t, start);
    const closed = response.then((opened) => once(opened, "close"));
    const source = ({ signal }) => open(url, { signal });
    assert.ok((await readUntilText(source, (stream) => setImmediate(() => stream.cancel()))).interrupted);
    await closed;
  });

  // Google's iterator has no way to be cancelled, and reports its timeout as an abort.
  if (name === "Google") continue;

  test(`${name}: its own timeout`, async (t) => {
    const { url } = await serve(t, () => {});
    await assert.rejects(readStream(open(url, { timeout: 20 })).final(), { kind: "timeout" });
  });

  test(`${name}: cancel() closes the connection`, async (t) => {
    const { url, response } = await serveStart(t, start);
    const closed = response.then((opened) => once(opened, "close"));
    assert.ok((await readUntilText(open(url), (stream) => setImmediate(() => stream.cancel()))).interrupted);
    await closed;
  });
}
