// What a handler's client is told of a failure, and when.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler, LlmError, parseResponse, readStream, streamRun } from "llmweave";
import { chat, claude, overloaded, sse } from "../support/wire.mjs";
import { API_FORMATS, modelOn, PAGE_FORMATS, post, responseTo } from "./handler-support.mjs";

const refused =
  (status, headers, error = { message: "No, org-SECRET." }) =>
  () =>
    readStream(Response.json({ error }, { status, headers }));
const throwing = (error) => () => {
  throw error;
};
const errorIn = async (response) => parseResponse(await response.text(), response).error;

const FAILURES = [
  ["a rate limit", refused(429), [429]],
  ["the server's key", refused(401), [502]],
  ["the server's permission", refused(403), [502]],
  ["an unknown model", refused(404), [404]],
  ["an overload inside a 200", () => readStream(sse(claude.start, overloaded)), [503, 529]],
  ["an empty body", () => readStream(""), [502]],
  ["a provider that is down", () => readStream(Promise.reject(new TypeError("SECRET host"))), [502]],
  ["an exception", throwing(new Error("SECRET")), [500]],
  ["a thrown string", throwing("SECRET"), [500]],
  ["a rejection without a reason", () => Promise.reject(), [500]],
  ["an exception in a run", () => streamRun(throwing(new Error("SECRET"))), [500]],
  ["an answer that is none", () => new Response("SECRET"), [500]],
  ["a provider's error, thrown again", () => refused(400)().final(), [400]],
  ["a failed response", () => parseResponse('{"error":{"message":"SECRET"}}', { status: 429 }), [429]],
];

for (const format of API_FORMATS) {
  test(`${format}: a failure before the first event has its status, and only onError has its text`, async () => {
    for (const [name, answer, statuses] of FAILURES) {
      for (const stream of [true, false]) {
        const seen = [];
        const response = await responseTo(format, answer, { stream, onError: (error) => seen.push(error) });
        assert.ok(statuses.includes(response.status), `${name}: ${response.status}`);
        assert.doesNotMatch(JSON.stringify(await response.json()), /SECRET/, name);
        assert.deepEqual([seen.length, seen[0] instanceof LlmError], [1, true], name);
      }
    }
  });

  test(`${format}: a delay crosses, and so does that a retry is of no use`, async () => {
    const busy = await responseTo(format, refused(429, { "retry-after": "7", "set-cookie": "a=b" }));
    assert.deepEqual([busy.headers.get("retry-after"), busy.headers.get("set-cookie")], ["7", null]);
    assert.equal((await errorIn(busy)).kind, "rate_limit");
    assert.equal((await responseTo(format, refused(401))).headers.get("x-should-retry"), "false");
  });

  test(`${format}: a later failure is an event, or a whole body's status`, async () => {
    const cut = () => readStream(chat.texts("Half"));
    const streamed = await responseTo(format, cut);
    const { text, error } = await readStream(streamed, { throwOnError: false }).final();
    assert.deepEqual([streamed.status, text], [200, "Half"]);
    assert.match(error.message, /The answer was cut off before its end/);
    assert.equal((await responseTo(format, cut, { stream: false })).status, 502);
  });

  test(`${format}: the application's own error goes out as it is`, async () => {
    for (const [options, status] of [
      [{ kind: "authentication" }, 401],
      [{ kind: "permission" }, 403],
      [{ kind: "quota", status: 402 }, 402],
      [{ kind: "invalid_request", status: 200 }, 400],
    ]) {
      const thrower = throwing(new LlmError("Ask Ann.", options));
      for (const answer of [thrower, () => streamRun(thrower)]) {
        const response = await responseTo(format, answer);
        assert.deepEqual([response.status, (await errorIn(response)).message], [status, "Ask Ann."]);
      }
    }
  });

  test(`${format}: an overflow stays one, whatever onError says`, async () => {
    const words = {
      anthropic: /prompt is too long/,
      gemini: /exceeds the maximum number of tokens/,
    };
    const answer = refused(400, {}, { type: "exceed_context_size_error", message: "It does not fit." });
    for (const onError of [undefined, ({ message }) => message]) {
      const response = await responseTo(format, answer, { onError });
      assert.equal(response.status, 400);
      assert.match(await response.text(), words[format] ?? /context_length_exceeded/);
    }
  });
}

for (const format of PAGE_FORMATS) {
  test(`${format}: every failure of answer is in the stream`, async () => {
    for (const [name, answer] of FAILURES) {
      const seen = [];
      const response = await responseTo(format, answer, { onError: (error) => seen.push(error) });
      const text = await response.text();
      assert.deepEqual([response.status, seen.length], [200, 1], name);
      assert.match(text, /^data: .*("error"|RUN_ERROR)/m, name);
      assert.doesNotMatch(text, /SECRET/, name);
    }
  });
}

test("a string from onError is the message, and a listener that fails changes nothing", async () => {
  const told = async (onError) =>
    (await errorIn(await responseTo("openai-chat", refused(404), { onError }))).message;
  assert.equal(await told(({ message }) => `Said: ${message}`), "Said: No, org-SECRET.");
  const plain = await told(undefined);
  for (const onError of [throwing(new Error("x")), () => Promise.reject(new Error("x")), () => 7])
    assert.equal(await told(onError), plain);
});

test("content that the model's API cannot take is a 400 with the reason, also from a run", async () => {
  const model = modelOn(() => assert.fail("It was sent."), { dialect: "anthropic" });
  const content = [{ type: "input_audio", input_audio: { format: "wav", data: "QUJD" } }];
  const inRun = (request) =>
    streamRun(function* () {
      yield model(request);
    });
  for (const ask of [model, inRun]) {
    const handler = createHandler({ format: "openai-chat", answer: ({ request }) => ask(request) });
    const response = await handler(post("/", { model: "m", messages: [{ role: "user", content }] }));
    assert.equal(response.status, 400);
    assert.match((await errorIn(response)).message, /audio/);
  }
});
