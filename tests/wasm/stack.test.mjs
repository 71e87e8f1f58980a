// Every recursion of the core fits its stack, with half to spare, at the deepest input that it takes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeRequest, parseResponse, readStream, toResponse } from "llmweave";
import { chat, sse } from "../support/wire.mjs";
import { instances } from "./support.mjs";

const DEPTH = 985;
const limits = { maxDepth: 1000 };
const nest = (depth, wrap, value) => (depth ? nest(depth - 1, wrap, wrap(value)) : value);
const deepObject = (value, depth = DEPTH) => nest(depth, (a) => ({ a }), value);
const object = (a) => ({ type: "object", properties: { a } });
const list = (length, item) => Array.from({ length }, (_, index) => item(index));
const messages = [{ role: "user", text: "Hi" }];

/** The stack starts as zeros, and grows down towards address 0. */
function assertSpare(t) {
  for (const core of instances) {
    const size = core.stackSave();
    const unused = new Uint8Array(core.memory.buffer, 0, size).findIndex((byte) => byte);
    t.diagnostic(`${size - unused} of ${size} bytes`);
    assert.ok(unused > size / 2);
  }
}

test("deep responses", async (t) => {
  const event = (content) => chat.delta({ content, extra_content: deepObject(content) });
  const args = JSON.stringify(deepObject(null));
  const body =
    sse(event("a"), event("bc"), event("d"), chat.call(0, "c", "f", args)) + chat.end("tool_calls");
  const tools = [{ name: "f", strict: true, parameters: object({ $ref: "#" }) }];
  assert.equal(parseResponse(body, { limits, tools, partialJson: true }).text, "abcd");
  for (const format of ["llmweave", "openai-chat", "ai-sdk-ui"])
    assert.match(await toResponse(readStream(body, { limits }), { format }).text(), /"bc"|"abcd"/);
  assertSpare(t);
});

test("deep schemas, also at the end of a chain of references, and a deep extraBody", (t) => {
  const arrays = (depth) => nest(depth, (items) => ({ type: "array", items }), { type: "object" });
  const link = (i) => ({ $ref: `#/anyOf/${i}` });
  const schemas = [
    object(arrays(DEPTH)),
    nest(DEPTH >> 1, object, { type: "object" }),
    nest(DEPTH >> 1, (part) => ({ allOf: [part, object(true)] }), { type: "object" }),
    { ...object(link(0)), anyOf: [...list(60, (i) => link(i + 1)), arrays(930)] },
  ];
  for (const dialect of ["openai-chat", "anthropic"]) {
    for (const strict of [false, true]) {
      for (const parameters of schemas) {
        const request = { modelName: "m", messages, toolSpecifications: [{ name: "f", parameters, strict }] };
        assert.match(encodeRequest(request, { dialect }).body, /"name":"f"/);
      }
    }
    const { body } = encodeRequest({ modelName: "m", messages }, { dialect, extraBody: deepObject("end") });
    assert.match(body, /"end"/);
  }
  assertSpare(t);
});
