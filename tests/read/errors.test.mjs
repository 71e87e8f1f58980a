// Rules 3 and 8: what a failure is called, and what it carries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { LlmError, parseResponse } from "llmweave";
import { awsFrames } from "../support/aws-frames.mjs";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, overloaded, sse } from "../support/wire.mjs";

const RETRYABLE = ["rate_limit", "overloaded", "timeout", "server", "network", "truncated"];

/** Rows of status, code and message. Status 200 is an event in a stream. */
const KINDS = {
  authentication: [
    [401, "invalid_api_key", "Incorrect API key provided."],
    [401, "invalid_request_error", "You didn't provide an API key."],
    [400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."],
    [400, "INVALID_ARGUMENT", "API key expired. Please renew the API key."],
    [403, "UnrecognizedClientException", "The security token included in the request is invalid."],
    [498, null, "invalid token"],
    [200, "authentication_error", "invalid x-api-key"],
  ],
  permission: [
    [403, "unsupported_country_region_territory", "Country, region, or territory not supported"],
    [403, null, "Your key has no access to models with this context window."],
    [200, "permission_error", "No."],
  ],
  not_found: [
    [404, "invalid_request_error", "Unknown URL."],
    [400, "model_not_found", "The model does not exist."],
    [200, "not_found_error", "model: x"],
  ],
  invalid_request: [
    [400, "invalid_request_error", "messages: roles must alternate"],
    [
      400,
      "invalid_request_error",
      "max_tokens: 900000 > 64000, which is the maximum allowed number of output tokens",
    ],
    [400, "string_above_max_length", "Invalid 'tools[0].function.name': string too long."],
    [413, "request_too_large", "Request exceeds the maximum allowed number of bytes."],
    [422, null, "Field required"],
    [200, "invalid_request_error", "Bad tool."],
  ],
  context_length: [
    [400, "context_length_exceeded", "Too long."],
    [200, "context_length_exceeded", "Too long."],
    [500, null, "the request exceeds the available context size, try increasing it"],
    [200, null, "Your input exceeds the context window of this model."],
    [422, null, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096."],
    [422, null, "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000"],
    ...[
      "prompt is too long: 213462 tokens > 200000 maximum",
      "input length and `max_tokens` exceed context limit: 170636 + 34048 > 200000",
      "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.",
      "Input tokens exceed the configured limit of 272000 tokens.",
      "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).",
      "Input is too long for requested model.",
      "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
      "Please reduce the length of the messages or completion.",
      "too many tokens: size limit exceeded by 19296 tokens.",
      "The input (400013 tokens) is longer than the model's context length (262144 tokens).",
      "Prompt contains 40000 tokens, too large for model with 32768 maximum context length",
      "Invalid request: Your request exceeded model token limit: 262144",
      "Range of input length should be [1, 129024]",
      "prompt token count of 130000 exceeds the limit of 128000",
      "invalid params, context window exceeds limit",
      "litellm.ContextWindowExceededError: the call is too big",
      "The decoder prompt (length 9000) is longer than the maximum model length of 8192.",
      "Total tokens of image and text exceed max message tokens.",
      "The prompt is too long: 140000, model maximum context length: 131071",
      "Input length 9000 exceeds the maximum allowed length (8192 tokens).",
      "Prompt exceeds max length",
    ].map((message) => [400, "invalid_request_error", message]),
  ],
  content_filter: [
    [400, "content_filter", "The response was filtered."],
    [400, "content_policy_violation", "Your request was rejected."],
    [
      400,
      "invalid_prompt",
      "Invalid prompt: your prompt was flagged as potentially violating our usage policy.",
    ],
    [400, "invalid_request_error", "Content Exists Risk"],
    [200, "invalid_request_error", "Output blocked by content filtering policy"],
  ],
  rate_limit: [
    [429, null, "Too many tokens per minute; reduce the length of the messages."],
    [
      429,
      "RESOURCE_EXHAUSTED",
      "You exceeded your current quota, please check your plan and billing details.",
    ],
    [413, "rate_limit_exceeded", "Too many tokens per minute (TPM)."],
    [200, "rate_limit_error", "Slow down."],
    [200, 429, "Provider returned error"],
    [200, null, "Rate limit reached: too many tokens per minute."],
    [200, null, "Too many requests, please try again later."],
  ],
  quota: [
    [402, "invalid_request_error", "Insufficient Balance"],
    [429, "insufficient_quota", "You exceeded your current quota."],
    [429, "1113", "Insufficient balance or no resource package. Please recharge."],
    [429, "exceeded_current_quota_error", "Your account is suspended."],
    [403, "insufficient_user_quota", "No credit is left."],
    [400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."],
    [400, "billing_hard_limit_reached", "Billing hard limit has been reached"],
    [400, "ServiceQuotaExceededException", "Over the account's quota."],
    [200, "insufficient_quota", "You exceeded your current quota."],
    [200, null, "You exceeded your current quota, please check your plan and billing details."],
  ],
  overloaded: [
    [529, null, "Busy."],
    [503, "server_error", "Busy."],
    [429, "engine_overloaded_error", "The engine is busy."],
    [500, "api_error", "Overloaded"],
    [200, "overloaded_error", "Busy."],
    [200, "UNAVAILABLE", "Busy."],
  ],
  timeout: [
    [408, null, "Too slow."],
    [504, "api_error", "Too slow."],
    [200, "timeout_error", "Too slow."],
  ],
  server: [
    [500, "invalid_request_error", "It broke."],
    [502, null, "The context length service is down."],
    [200, "server_error", "It broke."],
    [200, "api_error", "It broke."],
    [200, 502, "It broke."],
  ],
};

for (const [kind, rows] of Object.entries(KINDS)) {
  for (const [status, code, message] of rows) {
    test(`${kind}: ${status} ${code} ${message}`, () => {
      const body = { error: { code, message } };
      const response = parseResponse(status === 200 ? chat.texts("Hi") + sse(body, "[DONE]") : body, {
        status,
      });
      assert.ok(response.error instanceof LlmError);
      assertMatches(response, {
        text: status === 200 ? "Hi" : null,
        errorCode: kind.toUpperCase(),
        errorMessage: message,
        error: { kind, message, retryable: RETRYABLE.includes(kind), ...(status !== 200 && { status }) },
      });
    });
  }
}

const json = JSON.stringify;
const http = (status, body, error, headers) => [
  typeof body === "string" ? body : json(body),
  { error },
  { status, headers },
];
const hint = (headers, error) => http(429, "", error, headers);
const PAGE = "<!DOCTYPE html>\n<html><head><title>502 Bad Gateway</title></head><body>nginx</body></html>";
const retryInfo = { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "34.4s" };
const daily = { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }] };
const exhausted = (...details) => ({
  error: { code: 429, status: "RESOURCE_EXHAUSTED", message: "No.", details },
});

testBodies({
  "an error that is a string": http(404, { error: "no model" }, { kind: "not_found", message: "no model" }),
  "a flat error": http(400, { object: "error", message: "Bad.", code: 400 }, { message: "Bad." }),
  "FastAPI's detail": http(401, { detail: "Who?" }, { kind: "authentication", message: "Who?" }),
  "FastAPI's list": http(
    422,
    { detail: [{ loc: ["body"], msg: "Field required" }] },
    { message: /Field required/ },
  ),
  "Cloudflare's list": http(
    400,
    { errors: [{ code: 7, message: "Bad." }], success: false },
    { message: "Bad." },
  ),
  "Novita's reason": http(
    403,
    { code: 403, reason: "NOT_ENOUGH_BALANCE", message: "No." },
    { kind: "quota" },
  ),
  "an upstream's error as JSON text in the message": http(
    500,
    { error: { message: json({ error: { code: 429, status: "RESOURCE_EXHAUSTED", message: "No." } }) } },
    { kind: "rate_limit" },
  ),
  "an upstream's error in OpenRouter's metadata": http(
    400,
    {
      error: {
        code: 400,
        message: "Provider returned error",
        metadata: { raw: '{"message":"prompt is too long"}' },
      },
    },
    { kind: "context_length" },
  ),
  "Mistral's message that is an object": http(
    422,
    { object: "error", message: { detail: [{ msg: "Field required" }] } },
    { kind: "invalid_request", message: /Field required/ },
  ),
  "xAI's code beside its error": http(
    400,
    { code: "Client specified an invalid argument", error: "Incorrect API key provided." },
    { kind: "authentication" },
  ),
  "an error as an event, under an error status": http(529, sse(overloaded), { message: "Overloaded" }),
  "plain text": http(503, "no healthy upstream\n", { kind: "overloaded", message: /no healthy upstream/ }),
  "a proxy's page": http(502, PAGE, { kind: "server", status: 502, message: /^[^<]*502 Bad Gateway[^<]*$/ }),
  "an empty body": http(401, "", { kind: "authentication", message: /401/ }),
  "an error body that is cut": http(429, '{"error":{"mess', { kind: "rate_limit" }),
  "an answer under an error status": http(500, chat.answer("Hi"), { kind: "server" }),
  "a redirect": http(302, "", { status: 302, retryable: false }),
  "Anthropic's request id": http(
    529,
    { ...overloaded, request_id: "r1" },
    { requestId: "r1", providerCode: "overloaded_error" },
  ),
  "Bedrock's class in a header": http(
    400,
    { message: "Over." },
    { kind: "quota", providerCode: "ServiceQuotaExceededException", requestId: "r1" },
    {
      "x-amzn-ErrorType": "ServiceQuotaExceededException:http://internal.example/",
      "x-amzn-RequestId": "r1",
    },
  ),
  "Gemini's RetryInfo": http(429, [exhausted(retryInfo)], { kind: "rate_limit", retryAfterMs: 34400 }),
  "Gemini's daily quota": http(429, exhausted(daily, retryInfo), { kind: "quota", retryable: false }),
  "retry-after in seconds": hint({ "Retry-After": "2" }, { retryAfterMs: 2000 }),
  "retry-after as a fraction": hint({ "retry-after": "0.5" }, { retryAfterMs: 500 }),
  "retry-after of 0": hint({ "retry-after": 0 }, { retryAfterMs: 0 }),
  "retry-after in the past": hint({ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, { retryAfterMs: 0 }),
  "retry-after that is nonsense": hint({ "retry-after": "soon" }, { retryAfterMs: null }),
  "retry-after that is negative": hint({ "retry-after": "-5" }, { retryAfterMs: null }),
  "retry-after-ms comes first": hint({ "retry-after-ms": "150", "retry-after": "9" }, { retryAfterMs: 150 }),
  "x-should-retry: false": hint(new Headers({ "x-should-retry": "false" }), { retryable: false }),
  "x-should-retry: true": http(400, "", { retryable: true }, { "x-should-retry": "true" }),
  "x-request-id": hint(new Map([["X-Request-Id", "r1"]]), { requestId: "r1" }),
  "request-id, on a cut stream": http(200, sse(claude.start), { requestId: "r1" }, { "request-id": ["r1"] }),
});

const failed = (body, error, options) => [body, { error }, options];
const afterHi = (event, error) => [chat.texts("Hi") + event, { text: "Hi", error }];

testBodies({
  "an empty 200": failed("", { kind: "truncated", retryable: true }),
  "only comments": failed(": wait\n\n", { kind: "truncated" }),
  "a page under 200": failed(PAGE, { kind: "malformed", retryable: false, message: /HTML/ }),
  "prose under 200": failed("Ollama is running", { kind: "malformed", message: /Ollama is running/ }),
  "other JSON": failed('{"object":"list","data":[]}', { kind: "malformed", message: /JSON/ }),
  "other events": failed(sse({ tick: 1 }, { tick: 2 }), { kind: "malformed" }),
  "gzip that was not unpacked": failed(gzipSync(chat.answer("Hi")), { kind: "malformed", message: /gzip/ }),
  "UTF-16, as PowerShell saves it": failed(Buffer.from(`\ufeff${chat.answer("Hi")}`, "utf16le"), {
    kind: "malformed",
    message: /UTF-16/,
  }),
  "NaN, as Python writes it": failed(sse('{"choices":[],"usage":{"prompt_tokens":NaN}}'), {
    kind: "malformed",
    message: /not valid JSON/,
  }),
  "a trailing comma": failed('{"choices":[],}', { kind: "malformed", message: /not valid JSON/ }),
  "a whole error under 200": failed(json(overloaded), { kind: "overloaded" }),
  "a gateway's envelope under 200": failed(json({ code: 401, msg: "Token expired", success: false }), {
    message: /Token expired/,
  }),
  "MiniMax's base_resp": failed(
    json({ choices: null, base_resp: { status_code: 1008, status_msg: "insufficient balance" } }),
    { kind: "quota", message: "insufficient balance" },
  ),
  "a whole body with no choice": failed(json({ object: "chat.completion", choices: [] }), {
    kind: "malformed",
  }),
  "an error after the finish reason": afterHi(sse(chat.delta({}, "stop"), overloaded), {
    kind: "overloaded",
  }),
  "an error beside a finish reason": afterHi(
    sse(chat.delta({}, "stop", { error: { code: 502, message: "No." } })),
    {
      message: "No.",
    },
  ),
  "an error inside a choice": afterHi(
    sse({ choices: [{ delta: {}, error: { code: 429, message: "No." } }] }),
    {
      kind: "rate_limit",
    },
  ),
  "an error event that is prose": afterHi("event: error\ndata: It broke.\n\n", { message: "It broke." }),
  "an error event that is flat": afterHi('event: error\ndata: {"message":"It broke."}\n\n', {
    message: "It broke.",
  }),
  "vLLM's flat error": afterHi(sse({ object: "error", message: "No.", code: 400 }, "[DONE]"), {
    kind: "invalid_request",
  }),
  "Groq's error": afterHi(sse(chat.delta({}, null, { x_groq: { error: "over_capacity" } }), "[DONE]"), {
    retryable: true,
  }),
  "a proxy's page in mid-stream": afterHi(PAGE, { kind: /malformed|truncated/ }),
  "Responses: a flat error event": failed(
    sse({ type: "error", code: "rate_limit_exceeded", message: "No." }),
    {
      kind: "rate_limit",
    },
  ),
  "Responses: a failure with no error": failed(
    sse({ type: "response.failed", response: { status: "failed", error: null } }),
    { kind: "server" },
  ),
  "Gemini: an error in an array stream": [
    json([gemini([{ text: "Hi" }]), { error: { code: 503, status: "UNAVAILABLE", message: "Busy." } }]),
    { text: "Hi", error: { kind: "overloaded" } },
  ],
  "Cohere: an error in message-end": failed(
    sse({ type: "message-end", delta: { finish_reason: "ERROR", error: "It broke." } }),
    { message: "It broke." },
  ),
  "Realtime: a failed response": failed(
    lines({
      type: "response.done",
      response: {
        object: "realtime.response",
        status: "failed",
        status_details: { error: { type: "insufficient_quota", message: "No." } },
      },
    }),
    { kind: "quota", message: "No." },
  ),
  ...Object.fromEntries(
    Object.entries({
      validationException: "invalid_request",
      modelStreamErrorException: "server",
      internalServerException: "server",
      serviceUnavailableException: "overloaded",
      modelTimeoutException: "timeout",
    }).map(([name, kind]) => [
      name,
      failed(awsFrames(`${name} {"message":"No."}`), { kind, message: "No." }),
    ]),
  ),
});

test("retry-after as a date counts from now", () => {
  const headers = { "retry-after": new Date(Date.now() + 60_000).toUTCString() };
  const { retryAfterMs } = parseResponse("", { status: 503, headers }).error;
  assert.ok(retryAfterMs > 30_000 && retryAfterMs <= 60_000, String(retryAfterMs));
});

test("a body in another dialect than the one named says what it looks like", () => {
  const bodies = ["openai-chat/text", "openai-responses/refusal", "anthropic/web-search", "cohere/tools"]
    .flatMap((name) => [`${name}.sse`, `${name}-whole.json`])
    .concat("gemini/grounding.sse", "ollama/generate.ndjson", "bedrock/reasoning-and-tools.bin")
    .map(fixture);
  for (const { name, bytes, dialect: actual } of bodies) {
    for (const { dialect } of bodies.filter((other) => other.dialect !== actual)) {
      // InvokeModel answers in Anthropic's dialect.
      if (dialect === "bedrock" && actual === "anthropic") continue;
      const expected = { kind: "malformed", message: new RegExp(actual) };
      assertMatches(parseResponse(bytes, { dialect }).error, expected, `${name} as ${dialect}`);
    }
  }
});
