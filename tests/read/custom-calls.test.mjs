// The option `tools` holds for free text and namespaces too.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { z } from "zod";
import { responses } from "../support/wire.mjs";

const pay = { name: "pay", parameters: z.object({ eur: z.number() }) };
const custom = (name, input) => ({ type: "custom_tool_call", name, input });
const inNamespace = (namespace) => ({
  type: "function_call",
  namespace,
  name: "pay",
  arguments: '{"eur":1}',
});

const CASES = {
  "JSON that does not fit": [pay, custom("pay", '{"eur":"all"}'), true],
  "JSON that fits": [pay, custom("pay", '{"eur":1}'), false],
  "free text for a schema": [pay, custom("pay", "all"), true],
  "free text for a plain JSON Schema": [
    { name: "pay", parameters: { type: "object" } },
    custom("pay", "all"),
    true,
  ],
  "free text for a tool that takes it": [{ name: "pay", kind: "custom" }, custom("pay", "all"), false],
  "free text for no tool": [pay, custom("steal", "all"), true],
  "a built-in tool need not be listed": [pay, { type: "shell_call", action: { commands: ["ls"] } }, false],
  "a built-in tool under a listed name": [
    { ...pay, name: "shell" },
    { type: "shell_call", action: {} },
    true,
  ],
  "the tool's namespace": [{ ...pay, namespace: "billing" }, inNamespace("billing"), false],
  "another namespace": [{ ...pay, namespace: "billing" }, inNamespace("drafts"), true],
};

for (const [name, [tool, item, isInvalid]] of Object.entries(CASES)) {
  test(name, () => {
    const body = responses.body("completed", [{ call_id: "c", ...item }]);
    assert.equal(Boolean(parseResponse(body, { tools: [tool] }).toolCalls[0].invalid), isInvalid);
  });
}
