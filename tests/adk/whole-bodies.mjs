// How each HTTP dialect answers without streaming: with a call, and with text.
import { gemini } from "../support/wire.mjs";

const chatCall = (id, name, args) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});
const choice = (message, finish_reason) => ({ choices: [{ message, finish_reason }] });
const response = (item) => ({ object: "response", status: "completed", output: [item] });
const claude = (content, stop_reason) => ({ type: "message", content, stop_reason });
const interaction = (status, ...steps) => ({ object: "interaction", status, steps });
const converse = (block, stopReason) => ({
  output: { message: { role: "assistant", content: [block] } },
  stopReason,
});
const ollama = (message) => ({ model: "m", message, done: true, done_reason: "stop" });

export const WHOLE_BODIES = {
  "openai-chat": {
    call: (...call) => choice({ tool_calls: [chatCall(...call)] }, "tool_calls"),
    text: (content) => choice({ content }, "stop"),
  },
  "openai-responses": {
    call: (call_id, name, args) =>
      response({ type: "function_call", call_id, name, arguments: JSON.stringify(args) }),
    text: (text) =>
      response({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }),
  },
  anthropic: {
    call: (id, name, input) =>
      claude(
        [
          { type: "thinking", thinking: "Hm.", signature: "signed" },
          { type: "tool_use", id, name, input },
        ],
        "tool_use",
      ),
    text: (text) => claude([{ type: "text", text }], "end_turn"),
  },
  gemini: {
    call: (_, name, args) => gemini([{ functionCall: { name, args }, thoughtSignature: "signed" }], "STOP"),
    text: (text) => gemini([{ text }], "STOP"),
  },
  "gemini-interactions": {
    call: (id, name, args) =>
      interaction(
        "requires_action",
        { type: "thought", signature: "signed" },
        { type: "function_call", id, name, arguments: args },
      ),
    text: (text) => interaction("completed", { type: "model_output", content: [{ type: "text", text }] }),
  },
  bedrock: {
    call: (toolUseId, name, input) => converse({ toolUse: { toolUseId, name, input } }, "tool_use"),
    text: (text) => converse({ text }, "end_turn"),
  },
  ollama: {
    call: (_, name, args) => ollama({ tool_calls: [{ function: { name, arguments: args } }] }),
    text: (content) => ollama({ content }),
  },
  cohere: {
    call: (...call) => ({ message: { tool_calls: [chatCall(...call)] }, finish_reason: "TOOL_CALL" }),
    text: (text) => ({ message: { content: [{ type: "text", text }] }, finish_reason: "COMPLETE" }),
  },
};
