// Events as an SDK hands them over, with their keys in its own language's style.
import { testBodies } from "../support/table.mjs";
import { lines, sse } from "../support/wire.mjs";

const mistral = (choice, more) => ({
  id: "a",
  object: "chat.completion",
  choices: [{ index: 0, ...choice }],
  ...more,
});
const toolCalls = [{ id: "t", function: { name: "f", arguments: { cityName: "Oslo", note: null } } }];
const CALLED = {
  toolCalls: [{ id: "t", args: { cityName: "Oslo", note: null } }],
  finishKind: "TOOL_EXECUTION",
};
const usage = { promptTokens: 5, completionTokens: 7, totalTokens: 12 };
const COUNTED = { tokenUsage: { inputTokenCount: 5, outputTokenCount: 7 } };
const python = (part, finish_reason, more) => ({
  candidates: [{ content: { parts: [{ text: null, video_metadata: null, ...part }] }, finish_reason }],
  ...more,
});

testBodies({
  "Mistral: a token limit": [
    lines(mistral({ message: { content: "Half" }, finishReason: "length" }, { usage })),
    { text: "Half", finishKind: "LENGTH", ...COUNTED },
  ],
  "Mistral: a call keeps its own keys": [
    lines(mistral({ message: { toolCalls }, finishReason: "tool_calls" })),
    CALLED,
  ],
  "Mistral: a stream": [
    sse(
      { data: mistral({ delta: { content: "Hi" }, finishReason: null }) },
      { data: mistral({ delta: { toolCalls }, finishReason: "tool_calls" }, { usage }) },
    ),
    { text: "Hi", ...CALLED, ...COUNTED },
  ],
  "OpenRouter: Responses": [
    lines({
      object: "response",
      status: "incomplete",
      incompleteDetails: { reason: "content_filter" },
      output: [{ type: "function_call", id: "i", callId: "t", name: "f", arguments: "{}" }],
      usage: { inputTokens: 5, outputTokens: 7 },
    }),
    { finishKind: "CONTENT_FILTER", toolCalls: [{ id: "t", invalid: true }], ...COUNTED },
  ],
  "Google's Python SDK: a token limit": [
    lines(
      python({ text: "Half" }, "MAX_TOKENS", {
        response_id: "r",
        usage_metadata: { prompt_token_count: 5, candidates_token_count: 7 },
      }),
    ),
    {
      id: "r",
      finishKind: "LENGTH",
      content: { parts: [{ text: "Half", providerFields: null }] },
      ...COUNTED,
    },
  ],
  "Google's Python SDK: a signed call": [
    lines(
      python({ function_call: { name: "f", args: { city_name: null } }, thought_signature: "a-b_" }, "STOP"),
    ),
    { toolCalls: [{ args: { city_name: null } }], content: { parts: [{ thoughtSignature: "a+b/" }] } },
  ],
  "Google's Python SDK: a blocked prompt": [
    lines({ candidates: null, prompt_feedback: { block_reason: "SAFETY" } }),
    { finishKind: "CONTENT_FILTER" },
  ],
  "Google's older SDK: a block reason as a number": [
    lines({ prompt_feedback: { block_reason: 1 } }),
    { finishKind: "CONTENT_FILTER" },
  ],
  "Google's Python SDK: Live": [
    lines(
      { setup_complete: {} },
      { server_content: { model_turn: { parts: [{ text: "Hi" }] } } },
      { server_content: { turn_complete: true } },
    ),
    { dialect: "gemini-live", text: "Hi", finishKind: "STOP" },
  ],
});

const half = { message: { content: "Half" } };
const LIMITS = {
  "Anthropic in camel case": {
    type: "message",
    content: [{ type: "text", text: "Half" }],
    stopReason: "maxTokens",
  },
  "Bedrock in snake case": {
    output: { message: { content: [{ text: "Half" }] } },
    stop_reason: "max_tokens",
  },
  "Ollama in camel case": { ...half, done: true, doneReason: "length" },
  "Chat in both cases": mistral({ ...half, finish_reason: null, finishReason: "length" }),
  "Chat with finish_details": mistral({ ...half, finish_details: { type: "max_tokens" } }),
  "Chat with Anthropic's word": mistral({ ...half, stop_reason: "max_tokens" }),
  "Python's name of an enum": python({ text: "Half" }, "FinishReason.MAX_TOKENS"),
};
for (const [name, body] of Object.entries(LIMITS))
  testBodies({ [`${name}: a token limit`]: [lines(body), { text: "Half", finishKind: "LENGTH" }] });
