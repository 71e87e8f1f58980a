// One line of a batch result reads as its response.
import { testBodies } from "../support/table.mjs";
import { gemini, lines, responses } from "../support/wire.mjs";

const HI = { text: "Hi", finishKind: "STOP" };
const message = { type: "message", content: [{ type: "text", text: "Hi" }], stop_reason: "end_turn" };
const openai = (status_code, body) => lines({ custom_id: "1", response: { status_code, body }, error: null });
const anthropic = (result) => lines({ custom_id: "1", result });
const google = (key, text) => lines({ key, response: gemini([{ text }], "STOP") });

testBodies({
  "Chat Completions": [openai(200, { choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] }), HI],
  Responses: [openai(200, responses.body("completed", [responses.message("Hi")])), HI],
  "Claude on Vertex": [lines({ custom_id: "1", response: message, status: "" }), HI],
  "Gemini's blocked prompt": [
    lines({ key: "1", response: { promptFeedback: { blockReason: "SAFETY" } } }),
    { finishKind: "CONTENT_FILTER" },
  ],
  "OpenAI's refusal": [
    openai(429, { error: { message: "Slow down." } }),
    { error: { kind: "rate_limit", status: 429, message: "Slow down." } },
  ],
  "OpenAI's own error": [
    lines({ custom_id: "1", response: null, error: { code: "batch_expired", message: "Too late." } }),
    { error: { providerCode: "batch_expired", message: "Too late." } },
  ],
  Anthropic: [anthropic({ type: "succeeded", message }), HI],
  "Anthropic's refusal": [
    anthropic({
      type: "errored",
      error: { type: "error", error: { type: "not_found_error", message: "No." } },
    }),
    { error: { kind: "not_found", message: "No." } },
  ],
  "a request that has expired": [anthropic({ type: "expired" }), { error: { message: /expired/ } }],
  Bedrock: [lines({ recordId: "1", modelInput: {}, modelOutput: message }), HI],
  "Gemini, whose next line is left out": [google("1", "Hi") + google("2", "Bye"), HI],
});
