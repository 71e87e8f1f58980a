// Bodies with one tool call, which no client may run.
import { claude, gemini, responses } from "../support/wire.mjs";
import { callEvent, chatEvent, sse } from "./support.mjs";

const WHOLE = callEvent(0, "call_a", "delete_file", '{"path":"/tmp/a"}');
const HALF = callEvent(0, "call_a", "delete_file", '{"path":"/tmp');
const CLAUDE_CALL = [claude.open(0, { type: "tool_use", id: "a", name: "f" }), claude.input(0, '{"a":1}')];
const CLAUDE_END = [claude.finish("end_turn"), claude.stop];

export const UNRUNNABLE = {
  "arguments that are not JSON": sse(callEvent(0, "call_a", "f", "{path: 1}"), chatEvent({}, "tool_calls")),
  "arguments that parse halfway": sse(WHOLE, callEvent(0, null, null, "oops"), chatEvent({}, "tool_calls")),
  "a call cut by the token limit": sse(HALF, chatEvent({}, "length")),
  "a call cut before its arguments": sse(callEvent(0, "call_a", "f", ""), chatEvent({}, "length")),
  "a body that ends inside a call": sse(HALF),
  "an error after a whole call": sse(WHOLE, chatEvent({}, "tool_calls"), {
    error: { message: "Overloaded" },
  }),
  "a call that a later finish reason voids": sse(
    WHOLE,
    chatEvent({}, "tool_calls"),
    chatEvent({}, "schema_enforcement_failed"),
  ),
  "a call in a filtered turn": sse(WHOLE, chatEvent({}, "content_filter")),
  "a call that the limit may have emptied": sse(callEvent(0, "call_a", "f", "{}"), chatEvent({}, "length")),
  "a call that is closed as incomplete": sse(
    ...CLAUDE_CALL,
    { ...claude.close(0), incomplete: true },
    ...CLAUDE_END,
  ),
  "a call that Gemini rejects": sse(
    gemini([{ functionCall: { name: "f", args: { a: 1 } } }], "UNEXPECTED_TOOL_CALL"),
  ),
  "a whole call in a turn that reached the limit": sse(
    ...CLAUDE_CALL,
    claude.close(0),
    claude.finish("max_tokens"),
    claude.stop,
  ),
  "a call before a fallback": sse(
    ...CLAUDE_CALL,
    claude.close(0),
    claude.open(1, { type: "fallback" }),
    ...CLAUDE_END,
  ),
  "a call that is still in progress": sse(
    responses.body("in_progress", [
      { type: "function_call", call_id: "a", name: "f", arguments: "{}", status: "in_progress" },
    ]),
  ),
  "a call that the server cancels": [
    { toolCall: { functionCalls: [{ id: "call_a", name: "f", args: {} }] } },
    { toolCallCancellation: { ids: ["call_a"] } },
    { serverContent: { turnComplete: true } },
  ],
};
