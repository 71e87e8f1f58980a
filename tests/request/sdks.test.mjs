// One conversation, written by hand for each official SDK, must reach the wire as ours does.
import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { CohereClientV2 } from "cohere-ai";
import { AiMessage, encodeRequest, SystemMessage, ToolExecutionResultMessage, UserMessage } from "llmweave";
import { Ollama } from "ollama";
import OpenAI from "openai";

const base = "http://127.0.0.1"; // Never contacted: each SDK is given `fetch`.
const [model, system, prompt, said, result] = [
  "model-1.5",
  "Be brief.",
  'Where is "this"?\n',
  "Let me see.",
  "18 °C",
];
const [id, name, description, args] = ["call_1", "weather", "The weather now.", { city: "Zürich" }];
const schema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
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
const openai = (fetch) => new OpenAI({ apiKey: "unused", baseURL: base, fetch, maxRetries: 0 });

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
          { role: "assistant", content: said },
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
      new Anthropic({ apiKey: "unused", baseURL: base, fetch, maxRetries: 0 }).messages.create({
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
      const { models } = new GoogleGenAI({
        apiKey: "unused",
        vertexai: false,
        httpOptions: { baseUrl: base, fetch },
      });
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
  bedrock: {
    lacks: ["topK", "frequencyPenalty", "presencePenalty"],
    send: (fetch, stream) =>
      new BedrockRuntimeClient({
        region: "us-east-1",
        endpoint: base,
        maxAttempts: 1,
        credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
        requestHandler: {
          handle: ({ path, method, headers, body }) => fetch(base + path, { method, headers, body }),
        },
      }).send(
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
      new Ollama({ host: base, fetch }).chat({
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
        stream,
      }),
  },
  cohere: {
    lacks: [],
    send: (fetch, stream) =>
      new CohereClientV2({ token: "unused", baseUrl: base, fetch, maxRetries: 0 })[
        stream ? "chatStream" : "chat"
      ]({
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

async function sentBy(send, stream) {
  let sent;
  const fetch = async (url, init) => {
    sent = new Request(url, init);
    return Response.json({}, { status: 400 }); // After a throw, an SDK leaves its timer running.
  };
  const error = await send(fetch, stream).catch((thrown) => thrown);
  if (!sent) throw error;
  return sent;
}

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
