import assert from "node:assert/strict";
import { test } from "node:test";
import { AiMessage, encodeRequest, ResponseFormat, ToolExecutionResultMessage, UserMessage } from "llmweave";
import { DIALECTS } from "./rules.mjs";

const hi = new UserMessage("Hi");

function encode(dialect, parameters = {}, options = {}) {
  const request = encodeRequest({ modelName: "m", messages: [hi], ...parameters }, { dialect, ...options });
  return { ...request, body: JSON.parse(request.body) };
}

test("the least request says nothing that was not asked for", () => {
  const messages = [{ role: "user", content: "Hi" }];
  assert.deepEqual(
    DIALECTS.map(
      (dialect) =>
        encode(dialect, {
          stopSequences: [],
          toolSpecifications: [],
          toolChoice: "AUTO",
          responseFormat: ResponseFormat.TEXT,
        }).body,
    ),
    [
      { model: "m", messages },
      { model: "m", input: messages },
      { model: "m", max_tokens: 4096, messages: [{ role: "user", content: [{ type: "text", text: "Hi" }] }] },
      { contents: [{ role: "user", parts: [{ text: "Hi" }] }] },
      { messages: [{ role: "user", content: [{ text: "Hi" }] }] },
      { model: "m", messages, truncate: false, shift: false, stream: false },
      { model: "m", messages, stream: false },
      { model: "m", input: [{ type: "user_input", content: [{ type: "text", text: "Hi" }] }] },
    ],
  );
});

test("any text survives, at any size", () => {
  const text = `$text '"\\ (a|b) #c \0 \u2028 😀`.repeat(5000);
  assert.equal(encode("openai-chat", { messages: [new UserMessage(text)] }).body.messages[0].content, text);
});

test("the model's name is escaped in the path", () => {
  const path = (dialect, modelName) => encode(dialect, { modelName }).path;
  assert.equal(
    path("bedrock", "arn:aws:bedrock:p/é?#"),
    "/model/arn%3Aaws%3Abedrock%3Ap%2F%C3%A9%3F%23/converse",
  );
  assert.equal(path("gemini", "../files"), "/v1beta/models/..%2Ffiles:generateContent");
  assert.equal(path("gemini", "models/gemini-3"), "/v1beta/models/gemini-3:generateContent");
  assert.equal(path("gemini", "tunedModels/mine"), "/v1beta/tunedModels/mine:generateContent");
  assert.throws(() => path("bedrock", ".."), /needs a modelName/);
});

test("Anthropic: sampling picks the API version that has it, and max_tokens leaves room to think", () => {
  const { headers, body, warnings } = encode("anthropic", { temperature: 0, topP: 1, topK: 5 });
  assert.deepEqual(
    [headers["anthropic-version"], body.temperature, body.top_p, body.top_k, warnings],
    ["2023-06-01", 0, 1, 5, []],
  );
  assert.equal(
    encode("anthropic", {}, { extraBody: { thinking: { type: "enabled", budget_tokens: 10000 } } }).body
      .max_tokens,
    14096,
  );
});

test("extraBody merges objects, adds to lists and removes with null", () => {
  const extraBody =
    JSON.parse(`{"generationConfig":{"topK":null,"topP":1,"thinkingConfig":{"thinkingBudget":0}},
    "tools":[{"googleSearch":{}}],"__proto__":{"a":1}}`);
  const { body } = encode(
    "gemini",
    { temperature: 0, topP: 0.5, topK: 5, toolSpecifications: [{ name: "f" }] },
    { extraBody },
  );
  assert.deepEqual(body.generationConfig, { temperature: 0, topP: 1, thinkingConfig: { thinkingBudget: 0 } });
  assert.deepEqual(body.tools.flatMap(Object.keys), ["functionDeclarations", "googleSearch"]);
  assert.ok(Object.hasOwn(body, "__proto__"));
});

test("toolChoice AUTO and NONE", () => {
  const choice = (dialect, toolChoice) => {
    const { body, warnings } = encode(dialect, { toolChoice, toolSpecifications: [{ name: "f" }] });
    if (!body.tools && !body.toolConfig) return `no tools, ${warnings.length} warning`;
    return (
      body.tool_choice ??
      body.generation_config?.tool_choice ??
      body.toolConfig?.toolChoice ??
      body.toolConfig?.functionCallingConfig.mode
    );
  };
  assert.deepEqual(
    DIALECTS.map((dialect) => choice(dialect, "AUTO")),
    ["auto", "auto", { type: "auto" }, "AUTO", { auto: {} }, undefined, undefined, "auto"],
  );
  const none = "no tools, 1 warning";
  assert.deepEqual(
    DIALECTS.map((dialect) => choice(dialect, "NONE")),
    ["none", "none", { type: "none" }, "NONE", none, none, "NONE", "none"],
  );
});

test("Bedrock declares the tools that the history calls, if there are no others", () => {
  const toolCalls = ["a", "b"].map((id) => ({ id, name: "f", arguments: "{}" }));
  const messages = [
    hi,
    new AiMessage({ toolCalls }),
    ...toolCalls.map(({ id }) => new ToolExecutionResultMessage({ id, text: "ok" })),
  ];
  const { body, warnings } = encode("bedrock", { messages });
  assert.deepEqual([body.toolConfig.tools.map(({ toolSpec }) => toolSpec.name), warnings.length], [["f"], 1]);
});

test("JSON without a schema", () => {
  const formats = DIALECTS.map((dialect) => {
    const { body, warnings } = encode(dialect, { responseFormat: ResponseFormat.JSON });
    return (
      body.response_format ?? body.text?.format ?? body.generationConfig ?? body.format ?? warnings.length
    );
  });
  const object = { type: "json_object" };
  assert.deepEqual(formats, [
    object,
    object,
    1,
    { responseMimeType: "application/json" },
    1,
    "json",
    object,
    { type: "text", mime_type: "application/json" },
  ]);
});

const inline = (mimeType, displayName) => ({ inlineData: { mimeType, data: "SGk=", displayName } });
const linked = (mimeType, fileUri) => ({ fileData: { mimeType, fileUri } });
const WEB = "https://example.com/a";
const PDF = "data:application/pdf;base64,SGk=";

/** What each dialect but Gemini's makes of a file; the others warn. Gemini takes them all as they are. */
const FILES = [
  [
    inline("application/pdf", "a b.pdf"),
    {
      "openai-chat": { type: "file", file: { filename: "a b.pdf", file_data: PDF } },
      "openai-responses": { type: "input_file", filename: "a b.pdf", file_data: PDF },
      anthropic: {
        type: "document",
        title: "a b.pdf",
        source: { type: "base64", media_type: "application/pdf", data: "SGk=" },
      },
      bedrock: { document: { name: "a-b-pdf-1", format: "pdf", source: { bytes: "SGk=" } } },
    },
  ],
  [
    inline("text/markdown"),
    {
      "openai-chat": { type: "text", text: "Hi" },
      "openai-responses": {
        type: "input_file",
        filename: "file-1.md",
        file_data: "data:text/markdown;base64,SGk=",
      },
      anthropic: { type: "document", source: { type: "text", media_type: "text/plain", data: "Hi" } },
      bedrock: { document: { name: "file-1", format: "md", source: { bytes: "SGk=" } } },
      ollama: "Look\n\nHi",
      cohere: { type: "text", text: "Hi" },
    },
  ],
  [
    inline("audio/mpeg", "named"),
    {
      "openai-chat": { type: "input_audio", input_audio: { data: "SGk=", format: "mp3" } },
      bedrock: { audio: { format: "mp3", source: { bytes: "SGk=" } } },
    },
  ],
  [
    linked("image/jpeg", WEB),
    {
      "openai-chat": { type: "image_url", image_url: { url: WEB } },
      "openai-responses": { type: "input_image", detail: "auto", image_url: WEB },
      anthropic: { type: "image", source: { type: "url", url: WEB } },
      cohere: { type: "image_url", image_url: { url: WEB } },
    },
  ],
  [
    linked("application/pdf", WEB),
    {
      "openai-responses": { type: "input_file", file_url: WEB },
      anthropic: { type: "document", source: { type: "url", url: WEB } },
    },
  ],
  [
    linked("application/pdf", "file-1"),
    {
      "openai-chat": { type: "file", file: { file_id: "file-1" } },
      "openai-responses": { type: "input_file", file_id: "file-1" },
      anthropic: { type: "document", source: { type: "file", file_id: "file-1" } },
    },
  ],
  [
    linked("video/quicktime", "s3://b/k"),
    { bedrock: { video: { format: "mov", source: { s3Location: { uri: "s3://b/k" } } } } },
  ],
];

for (const [part, expected] of FILES) {
  const { displayName: _, ...file } = part.inlineData ?? part.fileData;
  test(`a file: ${file.mimeType} ${file.fileUri ?? "inline"}`, () => {
    const messages = [new UserMessage(["Look", part])];
    assert.deepEqual(encode("gemini", { messages }).body.contents[0].parts[1], {
      [Object.keys(part)[0]]: file,
    });
    for (const dialect of DIALECTS.filter((name) => !name.startsWith("gemini"))) {
      if (!expected[dialect]) {
        assert.throws(() => encode(dialect, { messages }), { name: "TypeError", message: /cannot take/ });
        continue;
      }
      const { body, warnings } = encode(dialect, { messages });
      const { content } = (body.messages ?? body.input)[0];
      assert.deepEqual(
        [Array.isArray(content) ? content[1] : content, warnings],
        [expected[dialect], []],
        dialect,
      );
    }
  });
}

test("misuse is a TypeError that names the fix, and harms no later request", () => {
  for (const [call, message] of [
    [() => encodeRequest({ messages: [hi], modelName: "m" }), /takes its options as an object/],
    [() => encode("openai"), /must be openai-chat, openai-responses/],
    [() => encode("gemini-live"), /must be openai-chat/],
    [() => encode("ollama", { modelName: null }), /needs a modelName/],
    [() => encode("ollama", {}, { extraBody: [] }), /extraBody must be an object/],
  ]) {
    assert.throws(call, { name: "TypeError", message });
  }
  assert.equal(encode("ollama").path, "/api/chat");
});
