import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AiMessage,
  ChatRequest,
  ChatResponse,
  LlmResponse,
  ModelResponse,
  messageFromJSON,
  parseResponse,
  SystemMessage,
  TokenUsage,
  ToolExecutionResultMessage,
  UserMessage,
} from "llmweave";

const call = { id: "toolu_1", name: "find", arguments: '{"id":1234567890123456789}' };
const answer = parseResponse(`{"type":"message","id":"msg_1","model":"claude","stop_reason":"tool_use",
  "usage":{"input_tokens":3,"output_tokens":4},"content":[
  {"type":"thinking","thinking":"Hm.","signature":"SIG"},{"type":"text","text":"One "},{"type":"text","text":"moment."},
  {"type":"tool_use","id":"toolu_1","name":"find","input":${call.arguments}}]}`);

// Format 1, as written by the first release. These must open forever.
const STORED = [
  [new SystemMessage("Be brief."), '{"llmweave":1,"role":"system","text":"Be brief."}'],
  [
    new UserMessage(["Look", { inlineData: { mimeType: "image/png", data: Uint8Array.of(1, 2, 255) } }]),
    '{"llmweave":1,"role":"user","parts":[{"text":"Look"},{"inlineData":{"mimeType":"image/png","data":"AQL/"}}]}',
  ],
  [
    new AiMessage({ text: "Hi", toolCalls: [{ id: "c", name: "f", arguments: "{}" }], dialect: "gemini" }),
    '{"llmweave":1,"role":"assistant","parts":[{"text":"Hi"},{"functionCall":{"id":"c","name":"f"},"argsText":"{}"}],"dialect":"gemini"}',
  ],
  [
    new ToolExecutionResultMessage({ id: "c", toolName: "f", text: "", isError: true }),
    '{"llmweave":1,"role":"tool","id":"c","toolName":"f","text":"","isError":true}',
  ],
];

const png = { inlineData: { mimeType: "image/png", data: "AQL/" } };
const MARKED = [
  new SystemMessage({ text: "Be brief.", cache: true }),
  new UserMessage({ text: "Look", parts: [png], cache: true }),
  new AiMessage({ text: "Hi", cache: true }),
  new ToolExecutionResultMessage({ id: "c", parts: ["Now:", png], approved: true, cache: true }),
];

test("a mark, a result's parts and an approval survive storage and a builder", () => {
  for (const message of MARKED) {
    assert.equal(message.cache, true);
    assert.deepEqual(messageFromJSON(JSON.stringify(message)), message);
    assert.deepEqual(message.toBuilder().build(), message);
  }
});

test("a message may be a plain object, or a plain copy of one", () => {
  const { aiMessage } = answer.toChatResponse();
  const messages = [...MARKED, aiMessage];
  assert.deepEqual(new ChatRequest({ messages: structuredClone(messages) }).messages, messages);
  const bytes = { inlineData: { mimeType: "image/png", data: Uint8Array.of(1, 2, 255) } };
  const [user, edited] = new ChatRequest({
    messages: [
      { role: "user", text: "Look", parts: [bytes], cache: true },
      { ...aiMessage, text: "Wait." },
    ],
  }).messages;
  assert.deepEqual([user, edited], [MARKED[1], aiMessage.toBuilder().text("Wait.").build()]);
});

for (const [message, json] of STORED) {
  test(`the stored form of ${message.constructor.name}`, () => {
    assert.equal(JSON.stringify(message), json);
    assert.deepEqual(messageFromJSON(json), message);
    assert.deepEqual(message.constructor.fromJSON(JSON.parse(json)), message);
    assert.deepEqual(message.toBuilder().build(), message);
    const later = JSON.parse(`{"__proto__":{"a":1},"pinned":true,${json.slice(1)}`);
    assert.deepEqual(messageFromJSON(later).toJSON(), later);
    assert.throws(() => messageFromJSON({ ...later, llmweave: 2 }), /format 2; upgrade/);
  });
}

test("an invalid message is a TypeError", () => {
  for (const [make, message] of [
    [() => new SystemMessage(" "), /not blank/],
    [() => new UserMessage([]), /not blank/],
    [() => new UserMessage([{ type: "image_url" }]), /inlineData/],
    [
      () => new UserMessage([{ inlineData: { mimeType: "image/png", data: "data:image/png;base64,AA" } }]),
      /no data: prefix/,
    ],
    [() => new AiMessage({ toolCalls: [{ id: "c", name: "f", arguments: {} }] }), /JSON text/],
    [() => new ToolExecutionResultMessage({ id: "c", text: { a: 1 } }), /as output/],
    [() => new ToolExecutionResultMessage({ text: "" }), /id of its call/],
    [() => UserMessage.fromJSON(STORED[0][1]), /role "system"/],
    [() => messageFromJSON({ role: "user" }), /no "llmweave" version/],
    [() => new ChatResponse({}), /needs an AiMessage/],
    [() => new ModelResponse("a", null, "stop"), /FinishReason/],
  ]) {
    assert.throws(make, { name: "TypeError", message });
  }
});

test("toChatResponse is a view of the response", () => {
  const response = answer.toChatResponse();
  const { text, thinking, toolExecutionRequests, toolCalls, parts } = response.aiMessage;
  assert.deepEqual(
    [text, thinking, toolExecutionRequests, toolCalls],
    ["One moment.", "Hm.", [call], [call]],
  );
  assert.deepEqual(parts, answer.content.parts);
  const shared = {
    id: "msg_1",
    modelName: "claude",
    tokenUsage: new TokenUsage(3, 4),
    finishReason: "TOOL_EXECUTION",
  };
  assert.deepEqual(
    { ...response.metadata },
    { ...shared, providerFinishReason: "tool_use", interrupted: false },
  );
  assert.deepEqual(
    { ...response },
    { ...shared, aiMessage: response.aiMessage, metadata: response.metadata },
  );
  const changed = response.toBuilder().id("other").tokenUsage(null).build();
  assert.deepEqual(
    [changed.metadata.id, changed.tokenUsage, changed.modelName],
    ["other", undefined, "claude"],
  );
});

test("an LlmResponse, or its stored form, is a message", () => {
  const { aiMessage } = answer.toChatResponse();
  assert.deepEqual(new ChatRequest({ messages: [answer, answer.toJSON()] }).messages, [aiMessage, aiMessage]);
  assert.equal(new LlmResponse({ text: "Hi" }).toChatResponse().aiMessage.text, "Hi");
  assert.deepEqual(LlmResponse.fromError(new Error("down")).toChatResponse().aiMessage.parts, []);
});

test("editing an AiMessage keeps its other parts and their order", () => {
  const { aiMessage } = answer.toChatResponse();
  const [thought, , , toolUse] = aiMessage.parts;
  assert.deepEqual(aiMessage.toBuilder().text("Wait.").toolCalls(call).build().parts, [
    thought,
    { text: "Wait." },
    toolUse,
  ]);
  assert.deepEqual(aiMessage.toBuilder().text(null).toolExecutionRequests(null).build().parts, [thought]);
});

test("ModelResponse", () => {
  const usage = new TokenUsage(1, 2);
  const response = ModelResponse.from("Hi", usage, "STOP", { a: 1 });
  assert.deepEqual(
    { ...response },
    { content: "Hi", tokenUsage: usage, finishReason: "STOP", metadata: { a: 1 } },
  );
  assert.deepEqual(new ModelResponse({ ...response }), response);
  assert.deepEqual(
    response.toBuilder().content("Ho").build(),
    new ModelResponse("Ho", usage, "STOP", { a: 1 }),
  );
  assert.deepEqual(ModelResponse.from({ content: 1 }).content, { content: 1 });
});

test("a tool's output is any JSON value, and its JSON is the text unless that is given", () => {
  for (const output of [{ degrees: [4] }, null, 0, "", false]) {
    const result = new ToolExecutionResultMessage({ id: "a", output });
    assert.deepEqual([result.output, result.text], [output, JSON.stringify(output)]);
    assert.deepEqual(ToolExecutionResultMessage.fromJSON(JSON.stringify(result)), result);
  }
  assert.equal(new ToolExecutionResultMessage({ id: "a", output: 4, text: "Four" }).text, "Four");
  assert.throws(() => new ToolExecutionResultMessage({ id: "a", output: 1n }), /must be JSON/);
});
