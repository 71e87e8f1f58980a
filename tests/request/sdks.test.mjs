// One conversation, written by hand for each official SDK, must reach the wire as ours does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { AiMessage, encodeRequest, SystemMessage, ToolExecutionResultMessage, UserMessage } from "llmweave";
import { anthropic, bedrock, cohere, google, ollama, openai, sentBy, vertex } from "./sdk-clients.mjs";

const [model, system, prompt, said, result] = [
  "model-1.5",
  "Be brief.",
  'Where is "this"?\n',
  "Let me see.",
  "18 °C",
];
const [id, name, description, args] = ["call_1", "weather", "The weather now.", { city: "Zürich" }];
const schema = {
  type: "object",
  properties: { city: { type: "string" } },
  required: ["city"],
  additionalProperties: false,
};
const picture = Uint8Array.of(137, 80, 78, 71);
const data = Buffer.from(picture).toString("base64");
const dataUrl = `data:image/png;base64,${data}`;
const stop = ["END"];

const request = {
  modelName: model,
  messages: [
    new SystemMessage(system),
    new UserMessage([prompt, { inlineData: { mimeType: "image/png", data: picture } }]),
    new AiMessage({ text: said, toolCalls: [{ id, name, arguments: JSON.stringify(args) }] }),
    new ToolExecutionResultMessage({ id, text: result }),
  ],
  temperature: 0.5,
  topP: 0.9,
  topK: 40,
  frequencyPenalty: 0.1,
  presencePenalty: -0.2,
  maxOutputTokens: 100,
  stopSequences: stop,
  toolSpecifications: [{ name, description, parameters: schema }],
  toolChoice: "REQUIRED",
  responseFormat: { type: "JSON", jsonSchema: { name: "place", schema } },
};

const tools = [{ type: "function", function: { name, description, parameters: schema } }];
const calls = [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }];

/** `lacks` is what the dialect must warn of; `unset` is left out of our request. */
const SDKS = {
  "openai-chat": {
    lacks: ["topK"],
    send: (fetch, stream) =>
      openai(fetch).chat.completions.create({
        model,
        messages: [
          { role: "system", content: system },
          {
            role: "user",
            content: [
              { type: "text", text: prompt },
              { type: "image_url", image_url: { url: dataUrl } },
            ],
          },
          { role: "assistant", content: said, tool_calls: calls },
          { role: "tool", tool_call_id: id, content: result },
        ],
        temperature: 0.5,
        top_p: 0.9,
        frequency_penalty: 0.1,
        presence_penalty: -0.2,
        max_completion_tokens: 100,
        stop,
        tools,
        tool_choice: "required",
        response_format: { type: "json_schema", json_schema: { name: "place", schema } },
        ...(stream && { stream, stream_options: { include_usage: true } }),
      }),
  },
  "openai-responses": {
    lacks: ["topK", "frequencyPenalty", "presencePenalty", "stopSequences"],
    send: (fetch, stream) =>
      openai(fetch).responses.create({
        model,
        input: [
          { role: "system", content: system },
          {
            role: "user",
            content: [
              { type: "input_text", text: prompt },
              { type: "input_image", detail: "auto", image_url: dataUrl },
            ],
          },
          { type: "message", role: "assistant", content: said },
          { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) },
          { type: "function_call_output", call_id: id, output: result },
        ],
        temperature: 0.5,
        top_p: 0.9,
        max_output_tokens: 100,
        tools: [{ type: "function", name, description, parameters: schema, strict: false }],
        tool_choice: "required",
        text: { format: { type: "json_schema", name: "place", schema } },
        ...(stream && { stream }),
      }),
  },
  anthropic: {
    lacks: ["frequencyPenalty", "presencePenalty"],
    unset: { temperature: null, topP: null, topK: null }, // The SDK's version of the API has none.
    send: (fetch, stream) =>
      anthropic(fetch).messages.create({
        model,
        system: [{ type: "text", text: system }],
        messages: [
          {
            role: "user",
            content: [
              { type: "text", text: prompt },
              { type: "image", source: { type: "base64", media_type: "image/png", data } },
            ],
          },
          {
            role: "assistant",
            content: [
              { type: "text", text: said },
              { type: "tool_use", id, name, input: args },
            ],
          },
          { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result }] },
        ],
        max_tokens: 100,
        stop_sequences: stop,
        tools: [{ name, description, input_schema: schema }],
        tool_choice: { type: "any" },
        output_config: { format: { type: "json_schema", schema } },
        ...(stream && { stream }),
      }),
  },
  gemini: {
    lacks: [],
    send(fetch, stream) {
      const { models } = google(fetch);
      const thoughtSignature = "skip_thought_signature_validator";
      return models[stream ? "generateContentStream" : "generateContent"]({
        model,
        contents: [
          { role: "user", parts: [{ text: prompt }, { inlineData: { mimeType: "image/png", data } }] },
          { role: "model", parts: [{ text: said }, { functionCall: { id, name, args }, thoughtSignature }] },
          { role: "user", parts: [{ functionResponse: { id, name, response: { output: result } } }] },
        ],
        config: {
          systemInstruction: { parts: [{ text: system }] },
          temperature: 0.5,
          topP: 0.9,
          topK: 40,
          frequencyPenalty: 0.1,
          presencePenalty: -0.2,
          maxOutputTokens: 100,
          stopSequences: stop,
          tools: [{ functionDeclarations: [{ name, description, parametersJsonSchema: schema }] }],
          toolConfig: { functionCallingConfig: { mode: "ANY" } },
          responseMimeType: "application/json",
          responseJsonSchema: schema,
        },
      });
    },
  },
  "gemini-interactions": {
    lacks: ["topK", "frequencyPenalty", "presencePenalty"],
    send: (fetch, stream) =>
      google(fetch).interactions.create({
        model,
        system_instruction: system,
        input: [
          {
            type: "user_input",
            content: [
              { type: "text", text: prompt },
              { type: "image", mime_type: "image/png", data },
            ],
          },
          { type: "model_output", content: [{ type: "text", text: said }] },
          { type: "function_call", id, name, arguments: args },
          { type: "function_result", call_id: id, name, result },
        ],
        tools: [{ type: "function", name, description, parameters: schema }],
        generation_config: {
          temperature: 0.5,
          top_p: 0.9,
          max_output_tokens: 100,
          stop_sequences: stop,
          tool_choice: "any",
        },
        response_format: { type: "text", mime_type: "application/json", schema },
        ...(stream && { stream }),
      }),
  },
  bedrock: {
    lacks: ["topK", "frequencyPenalty", "presencePenalty"],
    send: (fetch, stream) =>
      bedrock(fetch).send(
        new (stream ? ConverseStreamCommand : ConverseCommand)({
          modelId: model,
          system: [{ text: system }],
          messages: [
            {
              role: "user",
              content: [{ text: prompt }, { image: { format: "png", source: { bytes: picture } } }],
            },
            {
              role: "assistant",
              content: [{ text: said }, { toolUse: { toolUseId: id, name, input: args } }],
            },
            { role: "user", content: [{ toolResult: { toolUseId: id, content: [{ text: result }] } }] },
          ],
          inferenceConfig: { temperature: 0.5, topP: 0.9, maxTokens: 100, stopSequences: stop },
          toolConfig: {
            tools: [{ toolSpec: { name, description, inputSchema: { json: schema } } }],
            toolChoice: { any: {} },
          },
          outputConfig: {
            textFormat: {
              type: "json_schema",
              structure: { jsonSchema: { name: "place", schema: JSON.stringify(schema) } },
            },
          },
        }),
      ),
  },
  ollama: {
    lacks: ["REQUIRED"],
    send: (fetch, stream) =>
      ollama(fetch).chat({
        model,
        messages: [
          { role: "system", content: system },
          { role: "user", content: prompt, images: [picture] },
          { role: "assistant", content: said, tool_calls: [{ id, function: { name, arguments: args } }] },
          { role: "tool", tool_name: name, tool_call_id: id, content: result },
        ],
        options: {
          temperature: 0.5,
          top_p: 0.9,
          top_k: 40,
          frequency_penalty: 0.1,
          presence_penalty: -0.2,
          num_predict: 100,
          stop,
        },
        tools,
        format: schema,
        truncate: false,
        shift: false,
        stream,
      }),
  },
  cohere: {
    lacks: [],
    send: (fetch, stream) =>
      cohere(fetch)[stream ? "chatStream" : "chat"]({
        model,
        messages: [
          { role: "system", content: system },
          {
            role: "user",
            content: [
              { type: "text", text: prompt },
              { type: "image_url", imageUrl: { url: dataUrl } },
            ],
          },
          { role: "assistant", content: said, toolCalls: calls },
          { role: "tool", toolCallId: id, content: result },
        ],
        temperature: 0.5,
        p: 0.9,
        k: 40,
        frequencyPenalty: 0.1,
        presencePenalty: -0.2,
        maxTokens: 100,
        stopSequences: stop,
        tools,
        toolChoice: "REQUIRED",
        responseFormat: { type: "json_object", jsonSchema: schema },
      }),
  },
};

for (const [dialect, { send, lacks, unset }] of Object.entries(SDKS)) {
  for (const stream of [false, true]) {
    test(`${dialect}, ${stream ? "streamed" : "whole"}`, async () => {
      const theirs = await sentBy(send, stream);
      const ours = encodeRequest({ ...request, ...unset }, { dialect, stream });
      const { pathname, search } = new URL(theirs.url);
      assert.equal(ours.path, pathname + search);
      assert.deepEqual(JSON.parse(ours.body), await theirs.json());
      for (const header of ["content-type", "anthropic-version"])
        assert.equal(ours.headers[header], theirs.headers.get(header) ?? undefined);
      assert.deepEqual(
        ours.warnings.map((warning) => warning.match(/"(\w+)"/)[1]),
        lacks,
      );
    });
  }
}

const screenshot = { inlineData: { mimeType: "image/png", data } };
const ephemeral = { cache_control: { type: "ephemeral" } };
const cachePoint = { cachePoint: { type: "default" } };
const strictTool = { name, description, parameters: schema, strict: true };

/** The options that are set once for every dialect. */
const withOptions = {
  modelName: "m",
  messages: [
    { role: "system", text: system },
    { role: "user", text: prompt },
    { role: "assistant", toolCalls: [{ id, name, arguments: JSON.stringify(args) }] },
    { role: "tool", id, text: result, parts: [screenshot] },
  ],
  toolSpecifications: [strictTool],
  toolChoice: { name },
  responseFormat: { type: "JSON", jsonSchema: { name: "place", schema }, strict: true },
  reasoning: { effort: "low" },
  cache: "auto",
};

const chatHistory = [
  { role: "system", content: system },
  { role: "user", content: prompt },
];

const geminiWithOptions = (client, ids) =>
  client.models.generateContent({
    model: "m",
    contents: [
      { role: "user", parts: [{ text: prompt }] },
      {
        role: "model",
        parts: [
          { functionCall: { ...ids, name, args }, thoughtSignature: "skip_thought_signature_validator" },
        ],
      },
      {
        role: "user",
        parts: [{ functionResponse: { ...ids, name, response: { output: result }, parts: [screenshot] } }],
      },
    ],
    config: {
      systemInstruction: { parts: [{ text: system }] },
      tools: [{ functionDeclarations: [{ name, description, parametersJsonSchema: schema }] }],
      toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: [name] } },
      responseMimeType: "application/json",
      responseJsonSchema: schema,
      thinkingConfig: { thinkingLevel: "LOW" },
    },
  });

const interactionsWithOptions = (client) =>
  client.interactions.create({
    model: "m",
    system_instruction: system,
    input: [
      { type: "user_input", content: [{ type: "text", text: prompt }] },
      { type: "function_call", id, name, arguments: args },
      {
        type: "function_result",
        call_id: id,
        name,
        result: [
          { type: "text", text: result },
          { type: "image", mime_type: "image/png", data },
        ],
      },
    ],
    tools: [{ type: "function", name, description, parameters: schema }],
    generation_config: {
      thinking_level: "low",
      tool_choice: { allowed_tools: { mode: "any", tools: [name] } },
    },
    response_format: { type: "text", mime_type: "application/json", schema },
  });

/** By dialect, and then provider: how many warnings are due, and the SDK's call. */
const WITH_OPTIONS = {
  "openai-chat": [
    1,
    (fetch) =>
      openai(fetch).chat.completions.create({
        model: "m",
        messages: [
          ...chatHistory,
          { role: "assistant", content: null, tool_calls: calls },
          { role: "tool", tool_call_id: id, content: result },
          { role: "user", content: [{ type: "image_url", image_url: { url: dataUrl } }] },
        ],
        tools: [{ type: "function", function: strictTool }],
        tool_choice: { type: "function", function: { name } },
        response_format: { type: "json_schema", json_schema: { name: "place", schema, strict: true } },
        reasoning_effort: "low",
      }),
  ],
  "openai-responses": [
    0,
    (fetch) =>
      openai(fetch).responses.create({
        model: "m",
        input: [
          ...chatHistory,
          { type: "function_call", call_id: id, name, arguments: JSON.stringify(args) },
          {
            type: "function_call_output",
            call_id: id,
            output: [
              { type: "input_text", text: result },
              { type: "input_image", detail: "auto", image_url: dataUrl },
            ],
          },
        ],
        tools: [{ type: "function", ...strictTool }],
        tool_choice: { type: "function", name },
        text: { format: { type: "json_schema", name: "place", schema, strict: true } },
        reasoning: { effort: "low" },
      }),
  ],
  anthropic: [
    0,
    (fetch) =>
      anthropic(fetch).messages.create({
        model: "m",
        max_tokens: 20480,
        system: [{ type: "text", text: system, ...ephemeral }],
        messages: [
          { role: "user", content: [{ type: "text", text: prompt }] },
          { role: "assistant", content: [{ type: "tool_use", id, name, input: args }] },
          {
            role: "user",
            content: [
              {
                type: "tool_result",
                tool_use_id: id,
                content: [
                  { type: "text", text: result },
                  { type: "image", source: { type: "base64", media_type: "image/png", data } },
                ],
                ...ephemeral,
              },
            ],
          },
        ],
        tools: [{ name, description, input_schema: schema, strict: true }],
        tool_choice: { type: "tool", name },
        thinking: { type: "adaptive" },
        output_config: { format: { type: "json_schema", schema }, effort: "low" },
      }),
  ],
  gemini: [0, (fetch) => geminiWithOptions(google(fetch), { id })],
  "gemini vertex": [0, (fetch) => geminiWithOptions(vertex(fetch), {})],
  "gemini-interactions": [0, (fetch) => interactionsWithOptions(google(fetch))],
  "gemini-interactions vertex": [0, (fetch) => interactionsWithOptions(vertex(fetch))],
  bedrock: [
    0,
    (fetch) =>
      bedrock(fetch).send(
        new ConverseCommand({
          modelId: "m",
          system: [{ text: system }, cachePoint],
          messages: [
            { role: "user", content: [{ text: prompt }] },
            { role: "assistant", content: [{ toolUse: { toolUseId: id, name, input: args } }] },
            {
              role: "user",
              content: [
                {
                  toolResult: {
                    toolUseId: id,
                    content: [{ text: result }, { image: { format: "png", source: { bytes: picture } } }],
                  },
                },
                cachePoint,
              ],
            },
          ],
          toolConfig: {
            tools: [{ toolSpec: { name, description, inputSchema: { json: schema }, strict: true } }],
            toolChoice: { tool: { name } },
          },
          additionalModelRequestFields: { thinking: { type: "adaptive" } },
          outputConfig: {
            textFormat: {
              type: "json_schema",
              structure: { jsonSchema: { name: "place", schema: JSON.stringify(schema) } },
            },
            effort: "low",
          },
        }),
      ),
  ],
  ollama: [
    4,
    (fetch) =>
      ollama(fetch).chat({
        model: "m",
        messages: [
          ...chatHistory,
          { role: "assistant", content: "", tool_calls: [{ id, function: { name, arguments: args } }] },
          { role: "tool", tool_name: name, tool_call_id: id, content: result },
          { role: "user", content: "", images: [picture] },
        ],
        tools,
        format: schema,
        think: "low",
        truncate: false,
        shift: false,
        stream: false,
      }),
  ],
  cohere: [
    2,
    (fetch) =>
      cohere(fetch).chat({
        model: "m",
        messages: [
          ...chatHistory,
          { role: "assistant", toolCalls: calls },
          { role: "tool", toolCallId: id, content: result },
          { role: "user", content: [{ type: "image_url", imageUrl: { url: dataUrl } }] },
        ],
        tools,
        strictTools: true,
        toolChoice: "REQUIRED",
        responseFormat: { type: "json_object", jsonSchema: schema },
        thinking: { type: "enabled", tokenBudget: 2048 },
      }),
  ],
};

for (const [server, [warningCount, send]] of Object.entries(WITH_OPTIONS)) {
  test(`${server}, with reasoning, caching, a strict named tool and a screenshot`, async () => {
    const [dialect, provider] = server.split(" ");
    const theirs = await sentBy(send);
    const ours = encodeRequest(withOptions, { dialect, provider });
    assert.equal(
      (provider ? "/v1beta1/projects/p/locations/l" : "") + ours.path,
      new URL(theirs.url).pathname,
    );
    assert.deepEqual(JSON.parse(ours.body), await theirs.json());
    assert.equal(ours.warnings.length, warningCount, ours.warnings.join("\n"));
  });
}
