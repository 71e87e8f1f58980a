import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeRequest } from "llmweave";
import { gemini, sse } from "../support/wire.mjs";
import { gateway, translate } from "./anthropic-gemini-support.mjs";

const format = "gemini";
const to = (dialect, request) => translate(format, { contents: [hi], ...request }, dialect);
const user = (...parts) => ({ role: "user", parts });
const model = (...parts) => ({ role: "model", parts });
const call = (args = {}, id) => ({ functionCall: { ...(id && { id }), name: "f", args } });
const result = (response, id) => ({ functionResponse: { ...(id && { id }), name: "f", response } });
const declare = (members) => ({ tools: [{ functionDeclarations: [{ name: "f", ...members }] }] });
const schemaFor = (members) => to("openai-chat", declare(members)).body.tools[0].function.parameters;
const hi = user({ text: "Hi" });
const image = { inlineData: { mimeType: "image/png", data: "QUJD" } };

for (const [path, modelName, stream] of [
  ["/v1beta/models/m:generateContent", "m", false],
  ["/v1beta/models/m:countTokens", "m", false],
  ["/v1/projects/p/locations/l/publishers/google/models/m:streamGenerateContent?alt=sse", "m", true],
  ["/v1beta/models/org/qwen3%3A8b:streamGenerateContent", "org/qwen3:8b", true],
  ["/v1beta/tunedModels/t:generateContent", "tunedModels/t", false],
]) {
  test(`the model and streaming are read from ${path}`, () => {
    const decoded = decodeRequest({ contents: [hi] }, { format, path });
    assert.deepEqual([decoded.request.modelName, decoded.stream], [modelName, stream]);
  });
}

for (const [name, members] of Object.entries({
  settings: {
    generationConfig: {
      temperature: 1,
      topK: 64,
      seed: 7,
      candidateCount: 2,
      stopSequences: ["END"],
      thinkingConfig: { thinkingBudget: -1, includeThoughts: true },
    },
    safetySettings: [{ category: "HARM_CATEGORY_HARASSMENT", threshold: "OFF" }],
  },
  "an enum as the answer": {
    generationConfig: { responseMimeType: "text/x.enum", responseSchema: { type: "STRING", enum: ["a"] } },
  },
  "a nullable schema": declare({
    parameters: { type: "OBJECT", properties: { a: { type: "STRING", nullable: true } } },
  }),
  "a server's tool": { tools: [{ googleSearch: {} }] },
  "a video": {
    contents: [user({ fileData: { mimeType: "video/mp4", fileUri: "gs://b/v" }, videoMetadata: { fps: 2 } })],
  },
  "signatures and a result's own keys": {
    contents: [hi, model({ ...call(), thoughtSignature: "U0lH" }), user(result({ degrees: 4 }))],
  },
})) {
  test(`its own dialect gets ${name} back unchanged`, () => {
    assert.deepEqual(to(format, members).body, { contents: [hi], ...members });
  });
}

test("snake case is read, but the user's own keys stay", () => {
  const { body } = to("anthropic", {
    system_instruction: { parts: { text: "Be brief." } },
    contents: [
      hi,
      model({ function_call: { name: "f", args: { file_path: "a" } } }),
      user({ function_response: { name: "f", response: { line_count: 1 } } }),
    ],
    generation_config: { max_output_tokens: 9 },
  });
  assert.deepEqual(
    [
      body.system[0].text,
      body.max_tokens,
      body.messages[1].content[0].input,
      body.messages[2].content[0].content,
    ],
    ["Be brief.", 9, { file_path: "a" }, '{"line_count":1}'],
  );
});

test("a stream's chunks, kept as turns, are one answer, and a turn may have no parts", () => {
  const chunks = ["It", " ", "is.", ""].map((text) => model({ text }));
  const { messages } = to("anthropic", { contents: [hi, ...chunks, { role: "model" }, hi] }).body;
  assert.deepEqual(messages[1], { role: "assistant", content: [{ type: "text", text: "It is." }] });
});

test("results without ids, or with made-up ones, are paired by order", () => {
  for (const ids of [[], ["f-1", "f-2"]]) {
    const results = user(
      result({ output: "ONE" }, ids[0]),
      image,
      result({ name: "f", content: "TWO" }, ids[1]),
    );
    const { messages } = to("openai-chat", {
      contents: [hi, model(call({ n: 1 }), call({ n: 2 })), results],
    }).body;
    const [first, second] = messages[1].tool_calls;
    assert.deepEqual(
      messages.slice(2, 4).map(({ tool_call_id, content }) => [tool_call_id, content]),
      [
        [first.id, "ONE"],
        [second.id, "TWO"],
      ],
    );
    assert.equal(messages[4].content[0].type, "image_url");
  }
});

test("a result under `error` has failed", () => {
  const { messages } = to("anthropic", {
    contents: [hi, model(call({}, "a")), user(result({ error: "No." }, "a"))],
  }).body;
  assert.deepEqual(messages[2].content, [
    { type: "tool_result", tool_use_id: "a", content: "No.", is_error: true },
  ]);
});

test("an envelope still opens after Python's SDK has spelt it for URLs", () => {
  const parts = [
    { thought: true, text: "???>>>~~~", thoughtSignature: "SIG" },
    { call: { id: "a", name: "f" } },
  ];
  const thoughtSignature = Buffer.from(JSON.stringify({ llmweave: 1, dialect: "anthropic", parts })).toString(
    "base64url",
  );
  assert.match(thoughtSignature, /[-_]/);
  const { messages } = to("anthropic", {
    contents: [hi, model({ ...call(), thoughtSignature }), user(result({}))],
  }).body;
  assert.deepEqual(messages[1].content[0], { type: "thinking", thinking: "???>>>~~~", signature: "SIG" });
});

test("Gemini's schema becomes JSON Schema", () => {
  const properties = {
    type: { type: "STRING", enum: ["STRING"], format: "enum", nullable: true },
    list: { type: "ARRAY", items: { type: 3, enum: ["1"] }, minItems: "2" },
    other: { ref: "#/defs/a" },
  };
  assert.deepEqual(
    schemaFor({ parameters: { type: "OBJECT", properties, defs: { a: { type: "BOOLEAN" } } } }),
    {
      type: "object",
      properties: {
        type: { type: ["string", "null"], enum: ["STRING", null] },
        list: { type: "array", items: { type: "integer", enum: [1] }, minItems: 2 },
        other: { $ref: "#/$defs/a" },
      },
      $defs: { a: { type: "boolean" } },
    },
  );
});

test("upper-case types in JSON Schema are lowered, and values that look like them are not", () => {
  const schema = (as) => ({
    type: as("OBJECT"),
    properties: {
      default: { anyOf: [{ type: [as("INTEGER"), as("NULL")] }] },
      type: { const: { type: "STRING" }, default: { type: "STRING" } },
    },
  });
  const [upper, lower] = [schema(String), schema((type) => type.toLowerCase())];
  assert.deepEqual(schemaFor({ parametersJsonSchema: upper }), lower);
  const { body } = to("openai-chat", {
    generationConfig: { responseMimeType: "application/json", responseJsonSchema: upper },
  });
  assert.deepEqual(body.response_format.json_schema.schema, lower);
});

test("the mode of calling is read as a word or a number", () => {
  for (const [functionCallingConfig, choice] of [
    [{ mode: "ANY" }, "required"],
    [
      { mode: 2, allowedFunctionNames: ["f"] },
      { type: "function", function: { name: "f" } },
    ],
    [{ mode: "auto" }, "auto"],
    [{ mode: 3 }, "none"],
  ]) {
    assert.deepEqual(
      to("openai-chat", { ...declare(), toolConfig: { functionCallingConfig } }).body.tool_choice,
      choice,
    );
  }
});

test("a warning names what is left out", () => {
  const { warnings } = to("anthropic", {
    tools: [{ functionDeclarations: [{ name: "f" }, { name: "g" }] }, { googleSearch: {} }],
    toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["f", "g"] } },
    generationConfig: { thinkingConfig: { includeThoughts: true } },
  });
  assert.deepEqual(
    warnings.map((line) => /"(.*)"/.exec(line)[1]),
    ["googleSearch"],
  );
});

test("Gemini is asked for thoughts even without passThrough", async () => {
  const generationConfig = {
    thinkingConfig: { thinkingLevel: "low", includeThoughts: true },
    candidateCount: 2,
  };
  const { post, sent } = gateway(format, [sse(gemini([{ text: "A" }], "STOP"))]);
  await post("/v1beta/models/m:generateContent", { contents: [hi], generationConfig });
  assert.deepEqual(sent[0].generationConfig, {
    thinkingConfig: { thinkingLevel: "LOW", includeThoughts: true },
  });
});

test("content that only Gemini has stored is refused elsewhere", () => {
  assert.throws(
    () => to("anthropic", { cachedContent: "cachedContents/1" }),
    /"cachedContent".*whole history/,
  );
});

for (const [request, message] of [
  [{}, /needs "contents"/],
  [{ contents: [{ role: "user" }] }, /contents\[0\] needs "parts"/],
  [{ contents: [{ role: "system", parts: [{ text: "A" }] }] }, /contents\[0\]\.role must be user or model/],
  [{ contents: [user("Hi")] }, /contents\[0\]\.parts\[0\] must be an object/],
  [{ contents: [user(call())] }, /parts\[0\] is a call or a result/],
  [{ contents: [hi, model({ functionCall: {} })] }, /functionCall needs "name"/],
  [{ contents: [hi], generationConfig: { topP: 2 } }, /generationConfig\.topP must be a number from 0 to 1/],
]) {
  test(`a bad request is refused with ${message}`, () => {
    assert.throws(() => decodeRequest(request, { format }), { kind: "invalid_request", message });
  });
}
