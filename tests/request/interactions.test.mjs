import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, block, call, encode, png, result, thought, user } from "./support.mjs";

const dialect = "gemini-interactions";
const text = (text) => ({ type: "text", text });
const image = { type: "image", mime_type: "image/png", data: "QUJD" };

test("an answer goes back as the steps that it came as", () => {
  const search = { type: "google_search_call", id: "s", arguments: { queries: ["a"] }, signature: "S3" };
  const annotation = { type: "url_citation", url: "https://example.com", start_index: 0, end_index: 1 };
  const fileData = { mimeType: "video/mp4", fileUri: "https://example.com/a" };
  const parts = [
    thought("A"),
    { ...png, thought: true },
    thought("B", { thoughtSignature: "S1" }),
    thought("", { thoughtSignature: "S2" }),
    block(search),
    { text: "C", citations: [{ json: JSON.stringify(annotation) }] },
    png,
    { fileData, providerBlock: { type: "fileData", json: JSON.stringify(fileData) } },
    call("a", "f", { thoughtSignature: "S4" }),
  ];
  const { body, warnings } = encode(dialect, {
    messages: [user, answer(dialect, ...parts), result("a", { isError: true })],
  });
  assert.deepEqual(warnings, []);
  assert.deepEqual(body.input.slice(1), [
    { type: "thought", signature: "S1", summary: [text("A"), image, text("B")] },
    { type: "thought", signature: "S2" },
    search,
    {
      type: "model_output",
      content: [
        { ...text("C"), annotations: [annotation] },
        image,
        { type: "video", mime_type: "video/mp4", uri: fileData.fileUri },
      ],
    },
    { type: "function_call", id: "a", name: "f", arguments: {}, signature: "S4" },
    { type: "function_result", call_id: "a", name: "f", result: "ok", is_error: true },
  ]);
});

test("with previous_interaction_id, a result needs no call", () => {
  const { body, warnings } = encode(
    dialect,
    { messages: [result("a", { toolName: "f" })] },
    { extraBody: { previous_interaction_id: "i" } },
  );
  assert.deepEqual(
    [body, warnings],
    [
      {
        model: "m",
        input: [{ type: "function_result", call_id: "a", name: "f", result: "ok" }],
        previous_interaction_id: "i",
      },
      [],
    ],
  );
});

test("system messages are one text, and files are content of their kind", () => {
  const file = (mimeType) => ({ inlineData: { mimeType, data: "SGk=" } });
  const parts = ["audio/wav", "application/pdf", "text/markdown"].map(file);
  const { body } = encode(dialect, {
    messages: [
      { role: "system", text: "A" },
      { role: "system", text: "B" },
      { role: "user", parts },
    ],
  });
  assert.equal(body.system_instruction, "A\n\nB");
  assert.deepEqual(body.input[0].content, [
    { type: "audio", mime_type: "audio/wav", data: "SGk=" },
    { type: "document", mime_type: "application/pdf", data: "SGk=" },
    text("Hi"),
  ]);
});
