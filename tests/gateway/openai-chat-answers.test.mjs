// The frames of streams are pinned in tests/relay, where the SDK also reads each fixture's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, streamText } from "ai";
import { createHandler, createModel, LlmError, parseResponse, readStream, runnableCalls } from "llmweave";
import OpenAI from "openai";
import { post } from "../relay/handler-support.mjs";
import { callEvent, chatEvent, hasOneTurn, sse } from "../relay/support.mjs";
import { fixture, fixtures } from "../support/fixtures.mjs";

const messages = [{ role: "user", content: "Hi" }];
const handlerOf = (answer) => createHandler({ format: "openai-chat", answer });
const fetchOf = (answer) => (url, init) => handlerOf(answer)(new Request(url, init));
const clientOf = (answer) =>
  new OpenAI({ apiKey: "k", baseURL: "http://127.0.0.1/v1", maxRetries: 0, fetch: fetchOf(answer) }).chat
    .completions;
const respond = (answer, body) =>
  handlerOf(answer)(post("/v1/chat/completions", { model: "m", messages, ...body }));
const bodyOf = async (bytes, body) => (await respond(() => readStream(bytes), body)).json();

async function chunksOf(bytes, body) {
  const text = await (await respond(() => readStream(bytes), { stream: true, ...body })).text();
  assert.ok(text.endsWith("data: [DONE]\n\n"));
  return text.match(/(?<=^data: )\{.*/gm).map(JSON.parse);
}

test("the SDK reads every fixture as a whole body, or gets its error as a status", async () => {
  for (const { name, bytes, status, headers, options } of fixtures().filter(hasOneTurn)) {
    const final = parseResponse(bytes, { status, headers, ...options });
    const asked = clientOf(() => readStream(bytes, { status, headers, ...options })).create({ messages });
    if (final.error) {
      await assert.rejects(asked, (error) => error.status >= 400, name);
      continue;
    }
    const { choices, usage } = await asked;
    const { content, reasoning_content, refusal, tool_calls = [] } = choices[0].message;
    const thinking = reasoning_content?.replace(/\n\[The model made audio.*\]$/, "") || undefined;
    assert.deepEqual(
      [name, content, thinking, refusal, tool_calls.map(({ id }) => id), usage?.total_tokens],
      [
        name,
        (final.text ?? "") + (final.transcript ?? "") || null,
        final.thinking || undefined,
        final.refusal ?? null,
        runnableCalls(final).map(({ id }) => id),
        final.tokenUsage?.totalTokenCount,
      ],
    );
  }
});

const usage = {
  prompt_tokens: 9,
  completion_tokens: 5,
  total_tokens: 14,
  prompt_tokens_details: { cached_tokens: 4, cache_write_tokens: 1 },
  completion_tokens_details: { reasoning_tokens: 2 },
};

test("a whole body has all that a Chat provider's has", async (t) => {
  t.mock.method(Date, "now", () => 1_700_000_000_000);
  const span = { url: "https://a.test", title: "A", start_index: 2, end_index: 5 };
  const message = {
    role: "assistant",
    content: "🌳 Ash 🌳",
    refusal: null,
    tool_calls: [{ id: "a", type: "function", function: { name: "f", arguments: "{}" } }],
    images: [{ type: "image_url", image_url: { url: "data:image/png;base64,QUJD" } }],
    annotations: [{ type: "url_citation", url_citation: span }],
  };
  const logprobs = { content: [{ token: "Ash", logprob: -0.5 }] };
  const second = { role: "assistant", content: null, refusal: "No." };
  const body = {
    id: "c",
    object: "chat.completion",
    created: 1_700_000_000,
    model: "x",
    choices: [
      { index: 0, message, logprobs, finish_reason: "tool_calls", native_finish_reason: "tool_calls" },
      { index: 1, message: second, finish_reason: "length", native_finish_reason: "length" },
    ],
    usage,
  };
  assert.deepEqual(await bodyOf(JSON.stringify(body)), body);
});

test("usage has a chunk of its own only for a client that asks for one", async () => {
  const bytes = sse(chatEvent({ content: "Hi" }, "stop"), { choices: [], usage });
  const last = async (body) => (await chunksOf(bytes, body)).at(-1);
  const [asked, other] = [await last({ stream_options: { include_usage: true } }), await last()];
  assert.deepEqual([asked.choices, asked.usage], [[], usage]);
  assert.deepEqual([other.choices[0].finish_reason, other.usage], ["stop", usage]);
});

test("a free-text tool with a long name is called as it was declared", async () => {
  const name = "patch.".repeat(20);
  function fetch(_, { body }) {
    const [tool] = JSON.parse(typeof body === "string" ? body : Buffer.from(body)).tools;
    return new Response(
      sse(callEvent(0, "a", tool.function.name, '{"input":"+x"}'), chatEvent({}, "tool_calls")),
    );
  }
  const model = createModel({ dialect: "openai-chat", modelName: "m", apiKey: "k", fetch });
  const client = clientOf(({ request }) => model(request));
  const body = { messages, tools: [{ type: "custom", custom: { name } }] };
  const call = { id: "a", type: "custom", custom: { name, input: "+x" } };
  assert.deepEqual((await client.create(body)).choices[0].message.tool_calls, [call]);
  const streamed = [];
  for await (const { choices } of await client.create({ ...body, stream: true }))
    streamed.push(...(choices[0].delta.tool_calls ?? []));
  assert.deepEqual(streamed, [{ index: 0, ...call }]);
});

test("a client of the first form of tools gets one function_call", async () => {
  const bytes = sse(callEvent(0, "a", "f", "{}"), callEvent(1, "b", "f", "[]"), chatEvent({}, "tool_calls"));
  const client = clientOf(() => readStream(bytes));
  const body = { messages, functions: [{ name: "f" }] };
  for (const { choices } of [await client.create(body), await client.stream(body).finalChatCompletion()]) {
    const [{ message, finish_reason }] = choices;
    assert.deepEqual(
      [message.function_call, message.tool_calls, finish_reason],
      [{ name: "f", arguments: "{}" }, undefined, "function_call"],
    );
  }
});

test("speech is audio for a client that asked for it, and else its transcript is text", async () => {
  const bytes = sse(
    chatEvent({ audio: { id: "audio_1", expires_at: 9, transcript: "A", data: "QQ==" } }),
    chatEvent({ audio: { transcript: "sh", data: "Qg==" } }, "stop"),
  );
  const audio = { voice: "ash", format: "pcm16" };
  const { message } = (await bodyOf(bytes, { audio })).choices[0];
  assert.deepEqual(message.audio, { id: "audio_1", expires_at: 9, transcript: "Ash", data: "QUI=" });
  assert.deepEqual(
    (await chunksOf(bytes, { audio })).map(({ choices }) => choices[0].delta.audio),
    [
      { transcript: "A" },
      { data: "QQ==" },
      { transcript: "sh" },
      { data: "Qg==" },
      { id: "audio_1", expires_at: 9 },
    ],
  );
  const plain = (await bodyOf(bytes)).choices[0].message;
  assert.deepEqual([plain.content, plain.audio], ["Ash", undefined]);
});

/** The provider's second request, once the SDK has sent the first answer back, as `keep` leaves it. */
async function followUp(dialect, bytes, stream, { keep = (message) => message, next = dialect } = {}) {
  const bodies = [];
  async function fetch(_, { body }) {
    bodies.push(await new Response(body).text());
    return new Response(bytes);
  }
  const modelName = parseResponse(bytes).model ?? "m";
  const modelOf = (dialect) => createModel({ dialect, modelName, baseUrl: "http://127.0.0.1", fetch });
  const client = clientOf(({ request }) => modelOf(bodies.length ? next : dialect)(request));
  const tools = parseResponse(bytes).toolCalls.map(({ name }) => name);
  const body = {
    messages,
    tools: [...new Set(tools)].map((name) => ({ type: "function", function: { name } })),
  };
  const { choices } = await (stream ? client.stream(body).finalChatCompletion() : client.create(body));
  const { message } = choices[0];
  const results = message.tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "ash" }));
  await client.create({ ...body, messages: [...messages, keep(message), ...results] }).catch(() => {});
  return bodies[1];
}

const SIGNED = {
  anthropic: "anthropic/thinking-and-tools.sse",
  bedrock: "bedrock/reasoning-and-tools.bin",
  "openai-responses": "openai-responses/reasoning-and-tools.sse",
  "gemini-interactions": "gemini-interactions/thought-and-calls.sse",
};
const signedByGemini = sse({
  candidates: [
    {
      content: { parts: [{ functionCall: { name: "f", args: {} }, thoughtSignature: "SIGNED" }] },
      finishReason: "STOP",
    },
  ],
});
const signedAnswers = Object.entries(SIGNED).map(([dialect, name]) => [dialect, fixture(name).bytes]);

for (const [dialect, bytes] of [...signedAnswers, ["gemini", signedByGemini]]) {
  test(`${dialect} gets its signatures back through the SDK's history, and no other API does`, async () => {
    const signatures = parseResponse(bytes).content.parts.flatMap((part) => part.thoughtSignature ?? []);
    assert.ok(signatures.length > 0);
    for (const stream of [true, false]) {
      const own = await followUp(dialect, bytes, stream);
      const other = await followUp(dialect, bytes, stream, { next: "openai-chat" });
      for (const signature of signatures) {
        assert.deepEqual([own.includes(`"${signature}"`), other.includes(`"${signature}"`)], [true, false]);
      }
      assert.doesNotMatch(own + other, /eyJsbG13ZWF2ZSI6/);
    }
  });
}

test("unsigned thinking comes back whole from a client that keeps only its end, or only the details", async () => {
  const thoughts = ["One. ", "Two."].map((reasoning_content) => chatEvent({ reasoning_content }));
  const bytes = sse(...thoughts, callEvent(0, "a", "f", "{}"), chatEvent({}, "tool_calls"));
  for (const keep of [undefined, ({ reasoning_content, ...message }) => message]) {
    const sent = JSON.parse(await followUp("openai-chat", bytes, true, { keep }));
    assert.equal(sent.messages[1].reasoning_content, "One. Two.");
  }
});

test("a client that drops the envelope still gets Gemini to take its call", async () => {
  const keep = ({ reasoning_details, ...message }) => message;
  assert.match(await followUp("gemini", signedByGemini, true, { keep }), /skip_thought_signature_validator/);
});

test("the AI SDK reads thinking, text and usage, streamed and whole", async () => {
  const bytes = sse(chatEvent({ reasoning: "Hm." }), chatEvent({ content: "Ash." }, "stop"), {
    choices: [],
    usage,
  });
  const fetch = fetchOf(() => readStream(bytes));
  const model = createOpenAICompatible({ name: "x", baseURL: "http://127.0.0.1/v1", fetch })("m");
  for (const result of [await generateText({ model, messages }), streamText({ model, messages })]) {
    assert.deepEqual(
      [
        await result.text,
        await result.reasoningText,
        await result.finishReason,
        (await result.usage).totalTokens,
      ],
      ["Ash.", "Hm.", "stop", 14],
    );
  }
});

const ERRORS = [
  [429, "rate_limit_error", 429, "rate_limit_error", "rate_limit_exceeded"],
  [429, "insufficient_quota", 429, "insufficient_quota", "insufficient_quota"],
  [529, "overloaded_error", 503, "server_error", "server_is_overloaded"],
  [401, "invalid_api_key", 502, "server_error", "server_error"],
  [400, "unsupported_value", 400, "invalid_request_error", "unsupported_value"],
  [400, "exceed_context_size_error", 400, "invalid_request_error", "context_length_exceeded"],
];

test("an error has OpenAI's status, type and code, and none of the provider's words", async () => {
  for (const [given, providerCode, status, type, code] of ERRORS) {
    const body = JSON.stringify({ error: { code: providerCode, message: "SECRET" } });
    const response = await respond(() => readStream(body, { status: given }), { stream: true });
    const { message, ...error } = (await response.json()).error;
    assert.deepEqual([response.status, error], [status, { type, param: null, code }]);
    assert.doesNotMatch(message, /SECRET/);
    assert.equal(/exceeds the context window/.test(message), code === "context_length_exceeded");
  }
});

test("the application's own refusal goes out as it is", async () => {
  const response = await respond(() => Promise.reject(new LlmError("Sign in.", { kind: "authentication" })));
  assert.deepEqual(
    [response.status, await response.json()],
    [
      401,
      { error: { message: "Sign in.", type: "invalid_request_error", param: null, code: "invalid_api_key" } },
    ],
  );
});
