// Strings become valid Unicode once, before anything compares them.
import { testBodies } from "../support/table.mjs";
import { chat, sse } from "../support/wire.mjs";

testBodies({
  "a repeated name that is not valid Unicode is the same name": [
    sse(chat.call(0, "a", "f\ud800", '{"a"'), chat.call(0, "a", "f\ud800", ":1}")) + chat.end("tool_calls"),
    { toolCalls: [{ id: "a", name: "f\ufffd", args: { a: 1 } }] },
  ],
  "ids that differ only in what is invalid stay distinct": [
    sse(chat.call(0, "\ud800", "f", "{}"), chat.call(1, "\ud801", "g", "{}")) + chat.end("tool_calls"),
    { toolCalls: [{ id: "\ufffd" }, { id: "\ufffd_2" }] },
  ],
  "a finish reason and a model are valid too": [
    sse(chat.delta({ content: "a" }, "x\udc00", { model: "m\udc00" })),
    { providerFinishReason: "x\ufffd", model: "m\ufffd" },
  ],
});
