import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeRequest, encodeRequest } from "llmweave";

const user = { role: "user", content: "Hi" };
const tool = { type: "function", function: { name: "f", parameters: { type: "object" } } };
const call = { id: "a", type: "function", function: { name: "f", arguments: '{"n": 9007199254740993}' } };
const result = { role: "tool", tool_call_id: "a", content: "ash" };
const mark = { type: "ephemeral", ttl: "1h" };
const asking = (...content) => ({ messages: [{ role: "user", content }] });
const answered = (answer) => ({ messages: [user, { role: "assistant", ...answer }, user] });
const called = (answer) => ({
  messages: [user, { role: "assistant", content: null, tool_calls: [call], ...answer }, result],
});

const decoded = (body) => decodeRequest({ model: "m", messages: [user], ...body }, { format: "openai-chat" });

function sent(body, dialect = "openai-chat", options = {}) {
  const encoded = encodeRequest(decoded(body).request, { dialect, stream: false, ...options });
  return { ...JSON.parse(encoded.body), warnings: encoded.warnings };
}

const KEPT = {
  parameters: {
    max_completion_tokens: 9,
    temperature: 0.5,
    top_p: 0.9,
    frequency_penalty: 1,
    presence_penalty: -1,
    seed: 7,
    stop: ["a", "b"],
    reasoning_effort: "low",
  },
  "fields that have no counterpart": { n: 2, top_k: 40, logit_bias: { 1: -100 }, novelty: { a: [1] } },
  "tools of each kind": {
    parallel_tool_calls: false,
    tool_choice: { type: "custom", custom: { name: "patch" } },
    tools: [
      {
        type: "function",
        function: { ...tool.function, description: "D", strict: false },
        cache_control: mark,
      },
      {
        type: "custom",
        custom: { name: "patch", format: { type: "grammar", grammar: { syntax: "lark", definition: "a" } } },
      },
      { type: "web_search" },
    ],
  },
  "a choice among tools": {
    tools: [tool],
    tool_choice: { type: "allowed_tools", allowed_tools: { mode: "auto", tools: [tool] } },
  },
  "a schema": {
    response_format: {
      type: "json_schema",
      json_schema: { name: "s", description: "D", strict: true, schema: { type: "object" } },
    },
  },
  "JSON mode": { response_format: { type: "json_object" } },
  "roles, names and cache marks": {
    messages: [
      { role: "developer", content: [{ type: "text", text: "A", cache_control: mark }] },
      { ...user, name: "ann" },
      { role: "assistant", content: [{ type: "text", text: "B", cache_control: mark }] },
      { role: "system", content: "Late" },
    ],
  },
  files: asking(
    { type: "image_url", image_url: { url: "data:image/png;base64,QUJD", detail: "low" } },
    { type: "input_audio", input_audio: { data: "QUJD", format: "mp3" } },
    { type: "file", file: { filename: "a.pdf", file_data: "data:application/pdf;base64,QUJD" } },
    { type: "file", file: { file_id: "file-1" } },
  ),
  "parts that only some servers take": asking(
    { type: "video_url", video_url: { url: "https://example.com/a.mp4" } },
    { type: "file", file: { filename: "a.pdf", file_data: "https://example.com/a.pdf" } },
    { type: "novelty", a: 1 },
  ),
  "a call's digits and DeepSeek's empty thinking": called({ reasoning_content: "" }),
  "Gemini's signature": called({
    tool_calls: [{ ...call, extra_content: { vertex: { thought_signature: "S" } } }],
  }),
  "OpenRouter's details": called({
    reasoning_details: [
      { type: "reasoning.text", index: 0, text: "Hm.", signature: "S" },
      { type: "reasoning.encrypted", id: "r", data: "E" },
    ],
  }),
  "Mistral's thinking": answered({
    content: [
      { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
      { type: "text", text: "Ash." },
    ],
  }),
  "a refusal": answered({ content: "", refusal: "No.", reasoning: "Hm." }),
  "speech that the provider has stored": answered({ audio: { id: "audio_1" } }),
};

for (const [name, body] of Object.entries(KEPT)) {
  test(`its own dialect gets back ${name}`, () => {
    const { warnings, ...actual } = sent(body);
    assert.deepEqual(actual, { model: "m", messages: [user], ...body });
  });
}

test("what an SDK adds to its history reaches no provider, and raises no warning", () => {
  const echoed = { ...call, index: 0, function: { ...call.function, parsed_arguments: { n: 1 } } };
  const body = {
    ...called({ refusal: null, parsed: { a: 1 }, annotations: [], tool_calls: [echoed] }),
    n: 1,
  };
  assert.deepEqual(sent(body), { model: "m", ...called(), warnings: [] });
  assert.deepEqual(sent(body, "gemini").warnings, []);
});

test("another dialect gets settings, files and marks in its own form, and a warning for the rest", () => {
  const { warnings, ...body } = sent(
    {
      max_tokens: 9,
      stop: "END",
      top_k: 40,
      logit_bias: { 1: -100 },
      tools: [tool],
      tool_choice: "required",
      ...asking(
        { type: "file", file: { filename: "a.pdf", file_data: "QUJD" } },
        { type: "text", text: "Hi", cache_control: { type: "ephemeral" } },
      ),
    },
    "anthropic",
  );
  assert.deepEqual(
    [body.max_tokens, body.stop_sequences, body.top_k, body.tool_choice],
    [9, ["END"], 40, { type: "any" }],
  );
  const [file, text] = body.messages[0].content;
  assert.deepEqual(file.source, { type: "base64", media_type: "application/pdf", data: "QUJD" });
  assert.deepEqual(text, { type: "text", text: "Hi", cache_control: { type: "ephemeral" } });
  assert.deepEqual(warnings, ['The client\'s "logit_bias" was left out: anthropic has nothing like it.']);
});

test("a video goes to an API that takes it, and is refused for one that does not", () => {
  const body = asking({ type: "video_url", video_url: { url: "data:video/webm;base64,QUJD" } });
  const { contents, warnings } = sent(body, "gemini");
  assert.deepEqual(
    [contents[0].parts, warnings],
    [[{ inlineData: { mimeType: "video/webm", data: "QUJD" } }], []],
  );
  assert.throws(() => sent(body, "anthropic"), /cannot take a "video\/webm" part/);
});

test("the first form of tools becomes today's", () => {
  const { tools, tool_choice, parallel_tool_calls, messages } = sent({
    functions: [tool.function],
    function_call: { name: "f" },
    messages: [
      user,
      { role: "assistant", function_call: call.function },
      { role: "function", name: "f", content: "ash" },
    ],
  });
  assert.deepEqual(
    [tools, tool_choice, parallel_tool_calls],
    [[tool], { type: "function", function: { name: "f" } }, false],
  );
  assert.deepEqual(messages[2], { ...result, tool_call_id: messages[1].tool_calls[0].id });
});

test("thinking that is mirrored under several keys is read once", () => {
  const details = [{ type: "reasoning.text", text: "Hm." }];
  for (const more of [{ reasoning_content: "Hm." }, { reasoning_details: details }]) {
    const { request } = decoded(answered({ content: "Ash.", reasoning: "Hm.", ...more }));
    assert.equal(request.messages[1].thinking, "Hm.");
  }
});

test("a damaged envelope is left out with a warning, and reaches no provider", () => {
  const data = btoa('{"llmweave":1,"dialect":');
  const body = called({ reasoning_details: [{ type: "reasoning.encrypted", data }] });
  assert.match(decoded(body).warnings[0], /^messages\[1\]\.reasoning_details\[0\]\.data was left out/);
  assert.deepEqual(sent(body).messages, called().messages);
});

const REFUSED = [
  [{ messages: [{ role: "robot" }] }, /^messages\[0\]\.role must be system, .*; got "robot"/],
  [{ messages: [{ role: "user" }] }, /^messages\[0\] needs "content"/],
  [{ messages: [{ role: "user", content: 7 }] }, /^messages\[0\]\.content must be a string or a list/],
  [{ messages: [user, { role: "tool", content: "ash" }] }, /^messages\[1\] needs "tool_call_id"/],
  [{ messages: [{ role: "system", content: [{ type: "image_url" }] }] }, /content\[0\] needs "text"/],
  [asking({ type: "image_url", image_url: {} }), /content\[0\]\.image_url needs "url"/],
  [answered({ tool_calls: [{ id: "a" }] }), /^messages\[1\]\.tool_calls\[0\] needs "function"/],
  [{ tools: [{ type: "function", name: "f" }] }, /^tools\[0\] needs "function"/],
  [{ tools: [tool], tool_choice: { function: { name: "g" } } }, /^tool_choice\.function\.name is "g"/],
  [{ max_tokens: 0 }, /^max_tokens must be a positive integer/],
  [{ stream: "yes" }, /^stream must be true or false/],
];

test("a bad request is refused with its place", () => {
  for (const [body, message] of REFUSED)
    assert.throws(() => decoded(body), { kind: "invalid_request", message });
});
