// HTTP clients and the AWS, Cohere and Ollama SDKs as sources, on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http2";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
  InvokeModelWithResponseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
import axios from "axios";
import { CohereClientV2 } from "cohere-ai";
import got from "got";
import { parseResponse, readStream } from "llmweave";
import nodeFetch from "node-fetch-2";
import { Ollama } from "ollama";
import { awsFrames } from "../support/aws-frames.mjs";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { readAll, stored } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { chat, cohere, lines, ollama, sse } from "../support/wire.mjs";

const ask = { model: "m", messages: [{ role: "user", content: "Hi" }] };
const JSON_TYPE = { "content-type": "application/json" };
const BEDROCK_START = awsFrames('messageStart {}\ncontentBlockDelta {"delta":{"text":"Hel"}}');

/** The AWS SDK speaks HTTP/2 to Bedrock. */
async function serveHttp2(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  server.on("session", (session) => t.after(() => session.destroy()));
  await once(server, "listening");
  t.after(() => server.close());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

function sendToBedrock(endpoint, Command, abortSignal) {
  const credentials = { accessKeyId: "test", secretAccessKey: "test" };
  const client = new BedrockRuntimeClient({
    endpoint,
    credentials,
    region: "us-east-1",
    defaultsMode: "standard",
    maxAttempts: 1,
  });
  return client.send(new Command({ modelId: "m", messages: [], body: "{}" }), { abortSignal });
}

const cohereClient = (baseUrl) => new CohereClientV2({ baseUrl, token: "test", maxRetries: 0 });
const withAxios = (options) => async (url, signal) =>
  (await axios.post(url, ask, { proxy: false, signal, ...options })).data;

/** `start` is the start of an answer, for those that stream. */
const CLIENTS = {
  got: { open: (url) => got.post(url, { json: ask }).text() },
  "got.stream": {
    open: (url, signal) => got.stream.post(url, { json: ask, signal }),
    start: chat.texts("Hel"),
  },
  axios: { open: withAxios({}) },
  "axios with bytes": { open: withAxios({ responseType: "arraybuffer" }) },
  "axios with a stream": { open: withAxios({ responseType: "stream" }), start: chat.texts("Hel") },
  "axios over fetch": {
    open: withAxios({ responseType: "stream", adapter: "fetch" }),
    start: chat.texts("Hel"),
  },
  "node-fetch 2": {
    open: (url, signal) => nodeFetch(url, { signal }),
    start: chat.texts("Hel"),
    needsSignal: true,
  },
  Cohere: {
    open: (url, abortSignal) => cohereClient(url).chatStream(ask, { abortSignal }),
    start: sse(cohere.text("Hel")),
    needsSignal: true,
  },
  Ollama: {
    open: (host) => new Ollama({ host }).chat({ ...ask, stream: true }),
    start: lines(ollama("Hel")),
  },
  AWS: {
    open: async (url, signal) => (await sendToBedrock(url, ConverseStreamCommand, signal)).stream,
    listen: serveHttp2,
    start: BEDROCK_START,
    needsSignal: true,
  },
};

/** Cancels while the client waits for more. Returns a promise that the server's side has closed. */
async function cancelMidAnswer(t, { open, listen = serve, start }, givesSignal) {
  const { server, url } = await listen(t, (_, response) => response.writeHead(200).write(start));
  const closed = once(server, "request").then(([, response]) => once(response, "close"));
  const stream = readStream(({ signal }) => open(url, givesSignal ? signal : undefined));
  for await (const chunk of stream) if (chunk.text) setImmediate(() => stream.cancel());
  assertMatches(await stream.final(), { text: "Hel", interrupted: true, error: null });
  return { closed };
}

for (const [name, client] of Object.entries(CLIENTS)) {
  const { open, listen = serve, start, needsSignal } = client;

  async function refusal(t, status, headers, body) {
    const { url } = await listen(t, (_, response) => response.writeHead(status, headers).end(body));
    return (await readAll(() => open(url))).final.error;
  }

  test(`${name}: a refusal keeps its status, headers and message`, async (t) => {
    const headers = { ...JSON_TYPE, "retry-after": "7", "x-request-id": "r1" };
    const body = JSON.stringify({ [name === "Ollama" ? "error" : "message"]: "Slow down." });
    const error = await refusal(t, 429, headers, body);
    assertMatches(error, { kind: "rate_limit", status: 429, message: "Slow down.", raw: null });
    // Ollama's SDK drops the headers, and node-fetch does not throw.
    if (name !== "Ollama") assertMatches(error, { retryAfterMs: 7000, requestId: "r1" });
    if (name !== "node-fetch 2") assert.ok(error.cause instanceof Error);
  });

  test(`${name}: a proxy's page, and no body at all`, async (t) => {
    t.mock.method(console, "log", () => {});
    const page = await refusal(t, 502, { "content-type": "text/html" }, "<html>Bad gateway</html>");
    assertMatches(page, { kind: "server", status: 502 });
    assertMatches(await refusal(t, 403, {}, ""), { kind: "permission", status: 403 });
  });

  if (!start) continue;

  test(`${name}: cancel() closes the connection${needsSignal ? " if it has the signal" : ""}`, async (t) => {
    await (await cancelMidAnswer(t, client, needsSignal)).closed;
  });

  if (!needsSignal) continue;

  test(`${name}: without the signal the connection stays open, as the manual says`, async (t) => {
    const { closed } = await cancelMidAnswer(t, client, false);
    assert.equal(await Promise.race([closed, setTimeout(100, "open")]), "open");
  });
}

test("a refusal's unread body is classified, and retried or not by what it says", async (t) => {
  const refusals = [{ code: "rate_limit_exceeded" }, { code: "insufficient_quota" }, {}];
  const { url } = await serve(t, (_, response) =>
    response.writeHead(429, { "retry-after-ms": "1" }).end(JSON.stringify({ error: refusals.shift() })),
  );
  const { final } = await readAll(() => CLIENTS["axios with a stream"].open(url), { retries: 5 });
  assertMatches([final.error, refusals.length], [{ kind: "quota" }, 1]);
});

test("a refusal's body that never ends is given up, and keeps its status", async (t) => {
  const { server, url } = await serve(t, (_, response) => response.writeHead(401).write('{"err'));
  const closed = once(server, "request").then(([, response]) => once(response, "close"));
  const thrown = await CLIENTS["axios with a stream"].open(url).catch((error) => error);
  const { final } = await readAll(Promise.reject(thrown), { idleTimeoutMs: 20 });
  assertMatches(final.error, { kind: "authentication", status: 401 });
  await closed;
});

test("an error whose Response has been read keeps its own message", async () => {
  const response = new Response("No.", { status: 403, headers: { "x-request-id": "r1" } });
  const thrown = Object.assign(new Error(await response.text()), { response });
  await assert.rejects(readStream(Promise.reject(thrown)).final(), {
    kind: "permission",
    message: "No.",
    requestId: "r1",
  });
});

test("axios: its own signal is a Stop", async (t) => {
  const aborter = new AbortController();
  const { url } = await serve(t, () => aborter.abort());
  assertMatches((await readAll(CLIENTS.axios.open(url, aborter.signal))).final, {
    interrupted: true,
    error: null,
  });
});

const invokeModel = async (url) => (await sendToBedrock(url, InvokeModelWithResponseStreamCommand)).body;

/** An SDK renames and reorders the members that a response keeps as JSON. */
const withoutProviderJson = (response) =>
  JSON.parse(
    JSON.stringify(stored(response), (key, value) =>
      /^(json|providerUsage)$/.test(key) ? undefined : value,
    ),
  );

for (const [file, { open, listen = serve }, read = (source) => readStream(source).final()] of [
  ["bedrock/reasoning-and-tools.bin", CLIENTS.AWS],
  ["bedrock/citations.frames", CLIENTS.AWS],
  ["bedrock/wrapped-anthropic.bin", { open: invokeModel, listen: serveHttp2 }],
  [
    "bedrock/image-whole.json",
    { open: (url) => sendToBedrock(url, ConverseCommand), listen: serveHttp2 },
    parseResponse,
  ],
  ["cohere/tools.sse", CLIENTS.Cohere],
  ["cohere/citations.sse", CLIENTS.Cohere],
  ["cohere/tools-whole.json", { open: (url) => cohereClient(url).chat(ask) }, parseResponse],
  ["ollama/thinking-and-tools.ndjson", CLIENTS.Ollama],
]) {
  test(`what the SDK makes of ${file} reads as its bytes do`, async (t) => {
    const { bytes } = fixture(file);
    const { url } = await listen(t, (_, response) => response.writeHead(200, JSON_TYPE).end(bytes));
    assert.deepEqual(
      withoutProviderJson(await read(await open(url))),
      withoutProviderJson(parseResponse(bytes)),
    );
  });
}

test("AWS: an exception is classified by its class, in a stream too", async (t) => {
  const headers = { "x-amzn-errortype": "ServiceQuotaExceededException" };
  const refusing = await serveHttp2(t, (_, response) =>
    response.writeHead(400, headers).end('{"message":"No."}'),
  );
  await assert.rejects(readStream(CLIENTS.AWS.open(refusing.url)).final(), { kind: "quota", status: 400 });

  const body = Buffer.concat([BEDROCK_START, awsFrames('validationException {"message":"No."}')]);
  const failing = await serveHttp2(t, (_, response) => response.end(body));
  assertMatches((await readAll(CLIENTS.AWS.open(failing.url))).final, {
    text: "Hel",
    error: { kind: "invalid_request", message: "No.", providerCode: "ValidationException" },
  });
});

test("Ollama: an error in the stream keeps its message", async (t) => {
  const { url } = await serve(t, (_, response) => response.end(lines(ollama("Hel"), { error: "It broke." })));
  assertMatches((await readAll(CLIENTS.Ollama.open(url))).final, {
    text: "Hel",
    error: { message: "It broke." },
  });
});
