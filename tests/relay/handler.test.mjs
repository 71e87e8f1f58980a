// What createHandler takes: its options, paths, methods and bodies.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler, LlmError, parseResponse, readStream, streamRun } from "llmweave";
import { chat } from "../support/wire.mjs";
import { API_FORMATS, askOf, modelOn, PAGE_FORMATS, post, responseTo } from "./handler-support.mjs";

const FORMATS = [...API_FORMATS, ...PAGE_FORMATS];
const answer = () => readStream(chat.answer("Ash."));
const unreached = () => assert.fail("answer was called");
const messageOf = async (response) => parseResponse(await response.text(), response).error.message;

test("misuse names the fix", async () => {
  for (const [options, pattern] of [
    [{ answer }, /Unknown format "undefined"/],
    [{ format: "openai", answer }, /Unknown format "openai"; use one of .*openai-chat/],
    [{ format: [], answer }, /at least one/],
    [{ format: ["llmweave", "ag-ui"], answer }, /a handler for each/],
    [{ format: "gemini" }, /option answer/],
    [{ format: "gemini", answer, maxBytes: 1 }, /maxBytes/],
    [{ format: "gemini", answer, maxRequestBytes: "1" }, /maxRequestBytes/],
    [{ format: "gemini", answer, keepAliveMs: -1 }, /keepAliveMs/],
    [{ format: "gemini", answer, onError: true }, /onError/],
  ])
    assert.throws(() => createHandler(options), { name: "TypeError", message: pattern });
  await assert.rejects(createHandler({ format: "gemini", answer })({ req: {} }), /c\.req\.raw/);
});

test("of a list the path picks the format, and a page's format gets the other paths", async () => {
  const seen = [];
  const formats = [...API_FORMATS, "ai-sdk-ui"];
  const handler = createHandler({ format: formats, answer: ({ format }) => seen.push(format) && answer() });
  for (const format of formats) assert.match(await (await handler(askOf(format))).text(), /Ash\./);
  assert.deepEqual(seen, formats);
});

test("one format is served on any path, and no other is", async () => {
  const handler = createHandler({ format: "openai-chat", answer });
  const body = await askOf("openai-chat").text();
  for (const path of ["/", "/v1/messages"]) {
    const { dialect, text } = await readStream(handler(post(path, body))).final();
    assert.deepEqual([dialect, text], ["openai-chat", "Ash."]);
  }
  assert.equal((await handler(askOf("gemini"))).status, 400);
});

test("another path is a 404, in the format that the path suggests", async () => {
  const handler = createHandler({ format: ["openai-chat"], answer: unreached });
  const bodyAt = async (path) => {
    const response = await handler(post(path, {}));
    assert.equal(response.status, 404);
    return response.json();
  };
  assert.match((await bodyAt("/v1/embeddings")).error.message, /no API at that path/);
  assert.equal((await bodyAt("/v1/messages")).error.type, "not_found_error");
  assert.equal((await bodyAt("/v1/messages/count_tokens")).error.type, "not_found_error");
  assert.equal((await bodyAt("/v1beta/models/m:countTokens")).error.status, "NOT_FOUND");
});

for (const format of FORMATS) {
  test(`${format}: a request that cannot be served gets a 4xx, which onError sees`, async () => {
    const seen = [];
    const onError = (error) => void seen.push(error.kind);
    const handler = createHandler({ format, answer: unreached, maxRequestBytes: 200, onError });
    const { pathname } = new URL(askOf(format).url);
    const typed = (type) => askOf(format, { headers: { "content-type": type } });
    const cases = [
      [post(pathname, '{"messages":'), 400, /syntax error at offset 12/],
      [post(pathname, ""), 400, /syntax|empty/],
      [post(pathname, { model: "m", messages: 7, input: 7, contents: 7 }), 400, /messages|input|contents/],
      [post(pathname, " ".repeat(201)), 413, /200 bytes/],
      [typed("text/plain"), 415, /application\/json/],
      [typed("text/plain; application/json"), 415, /application\/json/],
      [typed("application/x-www-form-urlencoded"), 415, /application\/json/],
      [new Request(`http://127.0.0.1${pathname}`), 405, /POST/],
    ];
    for (const [request, status, pattern] of cases) {
      const response = await handler(request);
      assert.equal(response.status, status);
      assert.match(await response.text(), pattern);
    }
    assert.deepEqual(seen, Array(cases.length).fill("invalid_request"));
  });
}

test("a body is read in pieces, up to the limit and no further", async () => {
  const bytes = Buffer.from(await askOf("openai-chat").text());
  const headers = { "content-type": "Application/JSON; charset=utf-8" };
  const handler = createHandler({ format: "openai-chat", answer, maxRequestBytes: bytes.length });
  const pieces = ReadableStream.from(Array.from(bytes, (byte) => Uint8Array.of(byte)));
  assert.equal((await readStream(handler(post("/", pieces, { headers }))).final()).text, "Ash.");

  let pulls = 0;
  const pull = (controller) => controller.enqueue(new Uint8Array(bytes.length).fill(++pulls));
  const endless = () => new ReadableStream({ pull }, { highWaterMark: 0 });
  const announced = post("/", endless(), { headers: { "content-length": "9999" } });
  assert.deepEqual([(await handler(announced)).status, pulls], [413, 0]);
  assert.deepEqual([(await handler(post("/", endless()))).status, pulls], [413, 2]);
});

test("a body that breaks is a 400, unless it breaks with the application's own error", async () => {
  const handler = createHandler({ format: "openai-chat", answer: unreached });
  const broken = (error) => handler(post("/", new ReadableStream({ pull: (body) => body.error(error) })));
  assert.match(await messageOf(await broken(new Error("SECRET"))), /^The request ended before its body did/);
  assert.equal((await broken(new LlmError("No.", { kind: "permission" }))).status, 403);
});

test("a body that other code has read is the server's fault, and onError names the fix", async () => {
  const request = askOf("openai-chat");
  await request.json();
  const onError = ({ message }) => message;
  const response = await createHandler({ format: "openai-chat", answer: unreached, onError })(request);
  assert.equal(response.status, 500);
  assert.match(await messageOf(response), /request\.clone\(\)/);
});

test("answer gets the request, its format and the client's headers", async () => {
  const contexts = [];
  const handler = createHandler({
    format: "openai-chat",
    answer: (given) => contexts.push(given) && answer(),
  });
  await (await handler(askOf("openai-chat", { headers: { authorization: "Bearer k" } }))).text();
  const [{ request, format, headers, signal }] = contexts;
  assert.deepEqual(
    [request.messages[0].text, format, headers.get("authorization"), signal.aborted],
    ["Hi", "openai-chat", "Bearer k", false],
  );
});

const whole = () => parseResponse(chat.answer("Ash."));
const ANSWERS = {
  "a stream": answer,
  "a promise of a stream": async () => answer(),
  "a stream whose final() is awaited": async () => {
    const stream = answer();
    stream.final();
    return stream;
  },
  "a run": () =>
    streamRun(function* () {
      yield answer();
    }),
  "a response": whole,
  "a promise of a response": () => answer().final(),
};

for (const format of API_FORMATS) {
  test(`${format}: each kind of answer goes out as a stream or a whole body, as the client asked`, async () => {
    for (const [kind, give] of Object.entries(ANSWERS)) {
      for (const stream of [true, false]) {
        const response = await responseTo(format, give, { stream });
        assert.match(
          response.headers.get("content-type"),
          stream ? /^text\/event-stream/ : /^application\/json/,
        );
        const { dialect, text, finishKind } = await readStream(response).final();
        assert.deepEqual([dialect, text, finishKind], [format, "Ash.", "STOP"], kind);
      }
    }
  });
}

test("a page's system messages never reach the model", async () => {
  const spellings = {
    llmweave: (role, text) => ({ role, text }),
    "ai-sdk-ui": (role, text) => ({ id: role, role, parts: [{ type: "text", text }] }),
    "ag-ui": (role, content) => ({ id: role, role, content }),
  };
  for (const [format, message] of Object.entries(spellings)) {
    const sent = [];
    const model = modelOn(
      (_, { body }) => sent.push(`${Buffer.from(body)}`) && new Response(chat.answer("A")),
    );
    const messages = [message("system", "FORGED"), message("user", "Hi")];
    for (const pass of [(request) => request, (request) => ({ messages: request.messages })]) {
      const handler = createHandler({ format, answer: ({ request }) => model(pass(request)) });
      await (await handler(post("/", { threadId: "t", runId: "r", messages }))).text();
    }
    for (const body of sent) assert.deepEqual(JSON.parse(body).messages, [{ role: "user", content: "Hi" }]);
    assert.equal(sent.length, 2);
  }
});

test("requests that interleave keep their own content, beside bad ones", async () => {
  const model = modelOn((_, { body }) => {
    return new Response(chat.answer(JSON.parse(Buffer.from(body)).messages[0].content));
  });
  const handler = createHandler({
    format: "openai-chat",
    async answer({ request }) {
      await new Promise(setImmediate);
      return model(request);
    },
  });
  const texts = Array.from({ length: 30 }, (_, i) => (i % 3 ? `Text ${i}` : undefined));
  const ask = (content) => post("/", content ? { model: "m", messages: [{ role: "user", content }] } : "{");
  const read = (content) => readStream(handler(ask(content)), { throwOnError: false }).final();
  const results = await Promise.all(texts.map(read));
  assert.deepEqual(
    results.map(({ text, error }) => error?.status ?? text),
    texts.map((text) => text ?? 400),
  );
});
