// What `llmweave serve` answers its clients, and what it logs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { connect } from "node:net";
import { json, text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Anthropic } from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { parseResponse, readStream } from "llmweave";
import { OpenAI } from "openai";
import { API_FORMATS, askOf, post } from "../relay/handler-support.mjs";
import { serve } from "../support/serve.mjs";
import { chat, sse } from "../support/wire.mjs";
import { startServe } from "./serving.mjs";

const ASH = chat.texts("Ash.") + sse(chat.usage(9, 2)) + chat.end();
const messages = [{ role: "user", content: "Hi" }];

/** The command on a provider that gives `respond` each request. `sent` has those requests. */
async function start(t, respond = (outgoing) => outgoing.end(ASH), flags = [], dialect = "openai-chat") {
  const sent = [];
  const provider = await serve(t, async (incoming, outgoing) => {
    sent.push({ headers: incoming.headers, body: await json(incoming) });
    respond(outgoing);
  });
  const target = ["--dialect", dialect, "--model", "tiny", "--base-url", provider.url];
  const server = await startServe([...target, ...flags], {
    OPENAI_API_KEY: "for-openai",
    MINE: "for-the-mock",
  });
  t.after(() => server.stop());
  const init = { origin: server.url, headers: { authorization: `Bearer ${server.key}` } };
  return {
    ...server,
    provider,
    sent,
    ask: (format, more) => fetch(askOf(format, { ...init, ...more })),
    post: (path, body, headers) =>
      fetch(post(path, body, { ...init, headers: { ...init.headers, ...headers } })),
  };
}

test("each format is answered, and gets a line with its status, tokens and time", async (t) => {
  const server = await start(t);
  for (const format of API_FORMATS) {
    const { dialect, text } = await readStream(server.ask(format)).final();
    assert.deepEqual([dialect, text], [format, "Ash."]);
    const line = new RegExp(
      `^[\\d:]{8} +${format} +200 +POST /\\S+ +tokens: 9 input, 2 output, 11 total +\\d+ ms`,
    );
    assert.match(await server.nextLine(), line);
  }
  assert.deepEqual(new Set(server.sent.map(({ body }) => body.model)), new Set(["tiny"]));
});

test("the key is taken in each client's place, and goes neither to the provider nor to the log", async (t) => {
  const server = await start(t, undefined, ["--api-key-env", "MINE"]);
  const { key, url } = server;
  for (const headers of [
    { authorization: `bearer ${key}` },
    { "x-api-key": key, authorization: "Bearer another" },
    { "x-goog-api-key": key },
    { "api-key": key },
  ])
    assert.match(await (await server.ask("openai-chat", { headers })).text(), /Ash/);
  const contents = [{ parts: [{ text: "Hi" }] }];
  const inQuery = post(`/v1beta/models/m:generateContent?key=${key}`, { contents }, { origin: url });
  assert.match(await (await fetch(inQuery)).text(), /Ash/);
  for (const sent of server.sent) {
    assert.equal(sent.headers.authorization, "Bearer for-the-mock");
    assert.ok(!(JSON.stringify(sent) + (await server.nextLine())).includes(key));
  }
});

test("a missing or wrong key is a 401 in the client's format, whatever the body", async (t) => {
  const server = await start(t);
  const words = { anthropic: /"authentication_error"/, gemini: /"UNAUTHENTICATED"/ };
  for (const format of API_FORMATS) {
    for (const key of ["", server.key.slice(0, -1), `${server.key}0`]) {
      const response = await server.ask(format, { headers: { "x-api-key": key }, body: "{" });
      assert.equal(response.status, 401);
      assert.match(await response.text(), words[format] ?? /API key/);
    }
  }
  assert.equal((await fetch(`${server.url}/v1/models`)).status, 401);
  assert.equal(server.sent.length, 0);
});

test("a web page and a foreign host name are refused, even with the key", async (t) => {
  const server = await start(t);
  async function statusWith(headers, method = "POST") {
    const all = { "content-type": "application/json", "x-api-key": server.key, ...headers };
    const request = httpRequest(`${server.url}/v1/chat/completions`, { method, headers: all });
    const [response] = await once(
      request.end(method === "POST" ? JSON.stringify({ messages }) : ""),
      "response",
    );
    await text(response);
    assert.equal(response.headers["access-control-allow-origin"], undefined);
    return response.statusCode;
  }
  for (const headers of [{ host: "site.test" }, { host: "localhost.site.test:80" }, { origin: "null" }])
    assert.equal(await statusWith(headers), 403);
  for (const method of ["POST", "OPTIONS"])
    assert.equal(await statusWith({ origin: "https://site.test" }, method), 403);
  assert.equal(await statusWith({ "content-type": "text/plain" }), 415);
  assert.equal(server.sent.length, 0);
  assert.equal(await statusWith({ host: "localhost:9", origin: "app://editor" }), 200);
});

test("a key for OpenAI does not go to another address", async (t) => {
  const server = await start(t, (outgoing) => outgoing.writeHead(401).end('{"error":{"message":"Who?"}}'));
  const response = await server.ask("openai-chat");
  assert.equal(server.sent[0].headers.authorization, undefined);
  assert.equal(response.status, 502);
  assert.match(await response.text(), /wants a key; name its variable with --api-key-env: Who\?/);
});

test("the provider's error is passed on, once, and stays one plain line in the log", async (t) => {
  const message = "Slow down.\n\u001b[2J12:00:00 forged";
  const server = await start(t, (outgoing) =>
    outgoing.writeHead(429, { "retry-after": "0" }).end(JSON.stringify({ error: { message } })),
  );
  const response = await server.ask("anthropic");
  assert.deepEqual([response.status, (await response.json()).error.message], [429, message]);
  assert.match(await server.nextLine(), /429 .* rate_limit: Slow down\. \\u001b\[2J12:00:00 forged/);
  assert.equal(server.sent.length, 1);
});

test("a client's own fields reach its own dialect, and are a warning for another", async (t) => {
  const server = await start(t, (outgoing) => outgoing.end(ASH), ["--max-output-tokens", "50"], "anthropic");
  const body = { model: "m", max_tokens: 9000, messages, "new\u001bfield": 1 };
  const betas = { "anthropic-beta": "new-2027" };
  await (await server.post("/v1/messages", body, betas)).text();
  await server.nextLine();
  await (await server.post("/v1/chat/completions", body, betas)).text();
  assert.match(await server.nextLine(), /warnings: .*new(\\u001b|.)field/);
  assert.deepEqual(
    server.sent.map(({ headers, body }) => [
      body["new\u001bfield"],
      headers["anthropic-beta"],
      body.max_tokens,
    ]),
    [
      [1, "new-2027", 50],
      [undefined, undefined, 50],
    ],
  );
});

test("a provider that is down is named to the client and in the log", async (t) => {
  const server = await start(t);
  await once(server.provider.server.close(), "close");
  const response = await server.ask("openai-chat");
  const sentence = new RegExp(`provider at ${server.provider.url} failed \\(.*ECONNREFUSED`);
  assert.equal(response.status, 502);
  assert.match(await response.text(), sentence);
  assert.match(await server.nextLine(), sentence);
});

test("the markup options turn text into thinking and calls", async (t) => {
  const said = '<think>Hm.</think><tool_call>{"name":"f","arguments":{"n":1}}</tool_call>';
  const server = await start(t, (outgoing) => outgoing.end(chat.answer(said)), [
    "--think-tags",
    "--tool-tags",
  ]);
  const tools = [{ name: "f", input_schema: { type: "object" } }];
  const response = await server.post("/v1/messages", { model: "m", max_tokens: 9, messages, tools });
  const { thinking, toolCalls } = parseResponse(await response.text());
  assert.deepEqual([thinking, toolCalls[0].name, toolCalls[0].args], ["Hm.", "f", { n: 1 }]);
});

test("the official SDKs list its model and get an estimate of tokens", async (t) => {
  const { url, key: apiKey, sent, post } = await start(t);
  const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey });
  const anthropic = new Anthropic({ baseURL: url, apiKey });
  const google = new GoogleGenAI({ apiKey, httpOptions: { baseUrl: url } });
  assert.equal((await openai.models.list()).data[0].id, "tiny");
  assert.equal((await openai.models.retrieve("tiny")).id, "tiny");
  assert.equal((await anthropic.models.list()).data[0].display_name, "tiny");
  assert.equal((await google.models.list()).page[0].name, "models/tiny");

  const model = "tiny";
  const long = "word ".repeat(800);
  const count = async (content, more) =>
    (await anthropic.messages.countTokens({ model, messages: [{ role: "user", content }], ...more }))
      .input_tokens;
  const generateContentRequest = { contents: [{ parts: [{ text: long }] }] };
  for (const tokens of [
    await count(long),
    await count("Hi", { system: long }),
    await count("Hi", { tools: [{ name: "f", input_schema: { type: "object", description: long } }] }),
    (await openai.responses.inputTokens.count({ model, input: long })).input_tokens,
    (await google.models.countTokens({ model, contents: long })).totalTokens,
    (await (await post("/v1beta/models/m:countTokens", { generateContentRequest })).json()).totalTokens,
  ])
    assert.ok(tokens >= 1000 && tokens < 1030, `${tokens}`);
  const image = {
    type: "image",
    source: { type: "base64", media_type: "image/png", data: "QUJD".repeat(1e5) },
  };
  assert.equal(Math.round((await count([image])) / 100), 15);
  await assert.rejects(count(7), { status: 400, message: /messages/ });
  assert.equal((await post("/v1/messages/count_tokens", "{}", { "content-type": "text/plain" })).status, 415);
  assert.equal(sent.length, 0);
});

test("odd requests harm no other, and a refused upload is read to its end", async (t) => {
  const server = await start(t);
  async function statusOf(request) {
    const socket = connect(new URL(server.url).port, "127.0.0.1");
    await new Promise((resolve) => socket.write(request, resolve));
    const [head] = await once(socket, "data");
    socket.destroy();
    return `${head}`.split(" ")[1];
  }
  const upload = `content-length: 20000000\r\n\r\n${" ".repeat(2e7)}`;
  assert.equal(await statusOf("TRACE / HTTP/1.1\r\nhost: localhost\r\n\r\n"), "400");
  assert.equal(await statusOf("OPTIONS * HTTP/1.1\r\nhost: localhost\r\n\r\n"), "400");
  assert.equal(await statusOf(`POST /v1/messages HTTP/1.1\r\nhost: localhost\r\n${upload}`), "401");
  assert.equal((await server.post("/v1/embeddings", {})).status, 404);
  assert.equal((await readStream(server.ask("gemini")).final()).text, "Ash.");
});

test("a client that hangs up closes the provider's socket, and is logged", async (t) => {
  for (const stream of [true, false]) {
    const server = await start(t, (outgoing) => outgoing.write(chat.texts("Half")));
    const aborter = new AbortController();
    const response = server.ask("openai-chat", { stream, signal: aborter.signal });
    response.catch(() => {});
    const [, outgoing] = await once(server.provider.server, "request");
    if (stream) await response;
    aborter.abort();
    await once(outgoing, "close");
    assert.match(await server.nextLine(), /closed before the answer's end/);
  }
});

test("a client that does not read holds the provider back", async (t) => {
  const most = 200e6;
  const piece = chat.texts("x".repeat(1e5));
  let written = 0;
  const server = await start(t, async (outgoing) => {
    for (; written < most; written += piece.length) if (!outgoing.write(piece)) await once(outgoing, "drain");
  });
  const { body } = await server.ask("openai-chat");
  for (let before = -1; before !== written; await sleep(300)) before = written;
  assert.ok(written < most / 2, `${written} bytes`);
  await body.cancel();
});

test("Ctrl-C ends it with 0, and an answer under way does not look finished", async (t) => {
  const server = await start(t, (outgoing) => outgoing.write(chat.texts("Half")));
  const response = await server.ask("openai-chat");
  assert.deepEqual(await server.stop("SIGINT"), [0, null]);
  await assert.rejects(response.text());
});
