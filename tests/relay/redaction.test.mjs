import assert from "node:assert/strict";
import { test } from "node:test";
import { LlmError, readStream } from "llmweave";
import { API_FORMATS, PAGE_FORMATS } from "./handler-support.mjs";
import { chatEvent, relay, sse } from "./support.mjs";

const FORMATS = [...API_FORMATS, ...PAGE_FORMATS];
const SECRET = "s3cr3t";

const errorBody = (code) => JSON.stringify({ error: { code, message: `Key ${SECRET} is refused.` } });
const BAD_KEY = JSON.parse(errorBody("invalid_api_key"));

async function* throwing(error) {
  yield sse(chatEvent({ content: "Hi" }));
  throw error;
}

const realtime = (...events) => [
  { type: "session.created" },
  { type: "response.created", response: { id: "r" } },
  ...events,
];

/** Each has the secret in the server's response, and this kind of error at both ends. */
const CASES = {
  "a refused key": ["authentication", () => ({ status: 401, bytes: errorBody("invalid_api_key") })],
  "a refused key in a 400": ["authentication", () => ({ status: 400, bytes: errorBody("API_KEY_INVALID") })],
  "a 401 with another code": ["quota", () => ({ status: 401, bytes: errorBody("insufficient_quota") })],
  "a suspended key": ["permission", () => ({ status: 403, bytes: errorBody("PERMISSION_DENIED") })],
  "a refused key among candidates": [
    "authentication",
    () => ({ bytes: sse(chatEvent({ content: "a" }), chatEvent({ content: "b" }, null, 1), BAD_KEY) }),
  ],
  "a key in a server's error": ["server", () => ({ status: 500, bytes: errorBody(null) })],
  "an account in a rate limit": [
    "rate_limit",
    () => ({ status: 429, bytes: errorBody("rate_limit_exceeded") }),
  ],
  "an echo of the request": [
    "invalid_request",
    () => ({
      status: 400,
      bytes: JSON.stringify({ object: "error", message: `No model in {'system': '${SECRET}'}` }),
    }),
  ],
  "an interaction's errors": [
    "permission",
    () => ({
      bytes: sse({
        object: "interaction",
        status: "failed",
        steps: [],
        errors: [{ code: "permission_denied", message: SECRET }],
      }),
    }),
  ],
  "what a guardrail masked": [
    undefined,
    () => ({
      bytes: JSON.stringify({
        output: { message: { role: "assistant", content: [{ text: "Call {PHONE}." }] } },
        stopReason: "guardrail_intervened",
        trace: { guardrail: { outputAssessments: { g: [{ match: SECRET }] } } },
      }),
    }),
  ],
  "a plain-text body": ["server", () => ({ status: 500, bytes: `No route to ${SECRET}.internal` })],
  "a JSON body with no message": ["server", () => ({ status: 500, bytes: `{"trace":"${SECRET}"}` })],
  "an HTML error page": ["server", () => ({ status: 502, bytes: `<html><title>${SECRET}</title>` })],
  "a page with status 200": ["malformed", () => ({ bytes: `<html><title>${SECRET}</title>` })],
  "a broken event": [
    "malformed",
    () => ({ bytes: `${sse(chatEvent({ content: "a" }))}data: {${SECRET}\n\n` }),
  ],
  "an error event in prose": ["server", () => ({ bytes: `event: error\ndata: at ${SECRET}\n\n` })],
  "a network address": ["network", () => ({ bytes: throwing(new Error(`connect ECONNREFUSED ${SECRET}`)) })],
  "a timeout's address": ["timeout", () => ({ bytes: throwing(new DOMException(SECRET, "TimeoutError")) })],
  "a Realtime error that the turn survives": [
    undefined,
    () => ({
      bytes: realtime(
        { type: "error", ...BAD_KEY },
        { type: "response.done", response: { status: "completed" } },
      ),
    }),
  ],
  "a failed Realtime turn": [
    "authentication",
    () => ({
      bytes: realtime({ type: "response.done", response: { status: "failed", status_details: BAD_KEY } }),
    }),
  ],
};

for (const [name, [kind, make]] of Object.entries(CASES)) {
  test(`${name} stays on the server`, async () => {
    for (const format of FORMATS) {
      const { response, stream } = relay(make(), format);
      assert.doesNotMatch(await response.text(), new RegExp(SECRET), format);
      assert.match(JSON.stringify(await stream.final()), new RegExp(SECRET));
    }
    const far = await readStream(relay(make()).response, { throwOnError: false }).final();
    assert.equal(far.error?.kind, kind);
  });
}

test("a provider's error crosses typed, without its message or its headers", async () => {
  const upstream = new Response('{"error":{"code":"rate_limit_exceeded","message":"Slow down."}}', {
    status: 429,
    headers: { "retry-after": "2", "set-cookie": SECRET, "openai-organization": SECRET },
  });
  const { response } = relay({ bytes: upstream });
  assert.equal(response.status, 200);
  assert.deepEqual([...response.headers.keys()], ["cache-control", "content-type", "x-accel-buffering"]);
  assert.doesNotMatch(await response.clone().text(), new RegExp(SECRET));
  const error = await readStream(response)
    .final()
    .catch((thrown) => thrown);
  assert.ok(error instanceof LlmError);
  assert.deepEqual(error.toJSON(), {
    kind: "rate_limit",
    message: "There are too many requests right now. Try again shortly.",
    retryable: true,
    retryAfterMs: 2000,
    status: 429,
    providerCode: "rate_limit_exceeded",
  });
});

test("a script is no citation's address", async () => {
  const urls = [
    "javascript:alert(1)",
    " JaVa\tscript:alert(1)",
    "data:text/html,alert(1)",
    "https://a.test/",
  ];
  const annotations = urls.map((url) => ({ type: "url_citation", url_citation: { url, title: "t" } }));
  const bytes = sse(chatEvent({ content: "See.", annotations }, "stop"));
  for (const format of FORMATS)
    assert.doesNotMatch(await relay({ bytes }, format).response.text(), /alert/, format);
  const { citations } = await readStream(relay({ bytes }).response).final();
  assert.deepEqual(
    citations.flatMap(({ url }) => url ?? []),
    ["https://a.test/"],
  );
});

test("a model's text cannot forge a frame", async () => {
  const forged =
    '"}\r\n\r\nid: 99\revent: error\ndata: [DONE]\n\n\u2028data: {"llmweave":1,"text":"forged"}\n\n';
  const call = { index: 0, id: forged, function: { name: forged, arguments: '{\n"a":\r\n\r\n1}' } };
  const delta = {
    content: forged,
    reasoning_content: forged,
    tool_calls: [call],
    annotations: [{ url: forged }],
  };
  const bytes = sse({ ...chatEvent(delta, "stop"), id: forged, model: forged });
  for (const format of FORMATS) {
    const frames = (await relay({ bytes }, format).response.text()).split("\n\n");
    assert.equal(frames.pop(), "");
    if (/^(id: \d+\n)?data: \[DONE\]$/.test(frames.at(-1))) frames.pop();
    for (const frame of frames)
      JSON.parse(frame.match(/^(?:id: \d+\n|event: (?!error)[\w.]+\n)?data: ([^\r\n]+)$/)[1]);
  }
  assert.equal((await readStream(relay({ bytes }).response).final()).text, forged);
});
