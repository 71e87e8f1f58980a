// Postgres's jsonb puts shorter keys first, which must not change what a stored part is.
import { testBodies } from "../support/table.mjs";
import { lines } from "../support/wire.mjs";

const stored = (part) => lines({ content: { parts: [part] }, llmweave: 1, turnComplete: true });
const isBlock = (type) => ({ content: { parts: [{ thought: true, text: null, providerBlock: { type } }] } });

testBodies({
  "a block in thinking": [stored({ thought: true, providerBlock: { json: "{}", type: "x" } }), isBlock("x")],
  "Gemini's own part in thinking": [
    stored({ thought: true, executableCode: { code: "1" } }),
    isBlock("executableCode"),
  ],
  "a signed call that is invalid": [
    stored({ thoughtSignature: "S", invalidFunctionCall: { id: "t", name: "f", argsText: "{" } }),
    { toolCalls: [{ id: "t", invalid: true }] },
  ],
  "redacted thinking": [
    stored({ thought: true, redacted: true, thoughtSignature: "S" }),
    { content: { parts: [{ text: "", redacted: true }] } },
  ],
});
