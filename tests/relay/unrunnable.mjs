// Bodies with one tool call, which no client may run.
import { callEvent, chatEvent, sse } from "./support.mjs";

const WHOLE = callEvent(0, "call_a", "delete_file", '{"path":"/tmp/a"}');
const HALF = callEvent(0, "call_a", "delete_file", '{"path":"/tmp');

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
  "a call that the server cancels": [
    { toolCall: { functionCalls: [{ id: "call_a", name: "f", args: {} }] } },
    { toolCallCancellation: { ids: ["call_a"] } },
    { serverContent: { turnComplete: true } },
  ],
};
