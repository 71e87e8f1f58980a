// What an API would refuse is put right, or else reported.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AiMessage, encodeRequest, LlmResponse, SystemMessage, UserMessage } from "llmweave";

const hi = new UserMessage("Hi");
const file = (mimeType) => new UserMessage([{ inlineData: { mimeType, data: "AAAA" } }]);

function encode(dialect, messages, parameters = {}, extraBody = undefined) {
  const { body, warnings } = encodeRequest(
    { modelName: "m", messages, ...parameters },
    { dialect, extraBody },
  );
  return { body: JSON.parse(body), warnings: warnings.join("\n") };
}

test("chunks folded by hand keep their white space", () => {
  const parts = ["\n", "Hello", " ", "world", "\n\n", "Bye"].map((text) => ({ text }));
  const { body } = encode("anthropic", [
    hi,
    new LlmResponse({ dialect: "anthropic", content: { parts } }),
    hi,
  ]);
  assert.deepEqual(
    body.messages[1].content.map(({ text }) => text),
    ["\nHello ", "world\n\n", "Bye"],
  );
});

test("a history that the API refuses has a warning", () => {
  for (const dialect of ["anthropic", "gemini", "bedrock"]) {
    assert.match(encode(dialect, [new SystemMessage("Be brief.")]).warnings, /no message but the system's/);
  }
  assert.match(encode("bedrock", [new AiMessage("Hello"), hi]).warnings, /opens with an answer/);
  assert.match(encode("bedrock", [file("application/pdf")]).warnings, /document has no text/);
  assert.equal(encode("bedrock", [file("application/pdf"), hi]).warnings, "");
});

test("a limit within the thinking budget has a warning", () => {
  const thinking = { type: "enabled", budget_tokens: 2048 };
  assert.match(
    encode("anthropic", [hi], { maxOutputTokens: 1000 }, { thinking }).warnings,
    /thinking budget/,
  );
  assert.equal(encode("anthropic", [hi], { maxOutputTokens: 3000 }, { thinking }).warnings, "");
});

test("image/jpg is put right, and an image type that the API lacks is refused", () => {
  const { body, warnings } = encode("anthropic", [file("image/jpg")]);
  assert.deepEqual([body.messages[0].content[0].source.media_type, warnings], ["image/jpeg", ""]);
  assert.throws(() => encode("anthropic", [file("image/svg+xml")]), /image\/svg\+xml/);
});

test("Gemini gets a stand-in signature however a gateway spells its name", () => {
  const answer = new LlmResponse({
    content: { parts: [{ functionCall: { id: "a", name: "f", args: {} } }] },
  });
  const { body } = encode("openai-chat", [hi, answer], { modelName: "google/gemini-3-pro" });
  assert.equal(
    body.messages[1].tool_calls[0].extra_content.google.thought_signature,
    "skip_thought_signature_validator",
  );
});

test("a schema under the wrong name is not dropped", () => {
  const schema = { type: "object" };
  assert.throws(
    () => encode("gemini", [hi], { toolSpecifications: [{ name: "f", inputSchema: schema }] }),
    /inputSchema must be called "parameters"/,
  );
  assert.throws(
    () => encode("gemini", [hi], { responseFormat: { type: "JSON", schema } }),
    /jsonSchema: { name, schema }/,
  );
});

test("Bedrock gets only the formats in its enums", () => {
  const formatOf = (mimeType) =>
    Object.values(encode("bedrock", [hi, file(mimeType)]).body.messages[0].content[1] ?? {})[0]?.format;
  assert.deepEqual(["video/3gpp", "video/x-flv", "video/x-ms-wmv", "audio/x-m4a"].map(formatOf), [
    "three_gp",
    "flv",
    "wmv",
    "m4a",
  ]);
  for (const type of ["video/x-msvideo", "application/zip"])
    assert.throws(() => formatOf(type), /cannot take/);
});

test("a member that is not read has a warning, wherever it is", () => {
  const extra = { cache_control: { type: "ephemeral" } };
  const call = new AiMessage({ toolCalls: [{ id: "a", name: "f", arguments: "{}" }] });
  const format = { type: "JSON", jsonSchema: { name: "s", schema: { type: "string" } } };
  for (const [messages, parameters] of [
    [[new SystemMessage({ text: "A", ...extra }), hi]],
    [[{ role: "user", text: "A", ...extra }]],
    [[{ llmweave: 1, role: "user", text: "A", ...extra }]],
    [[new UserMessage([{ text: "A", ...extra }])]],
    [[new UserMessage([{ inlineData: { mimeType: "image/png", data: "AAAA", ...extra } }])]],
    [[hi, new AiMessage({ parts: [{ text: "A" }, { text: "B", ...extra }] })]],
    [[hi, call, { role: "tool", id: "a", text: "A", ...extra }]],
    [[hi], { toolSpecifications: [{ name: "f", ...extra }] }],
    [[hi], { responseFormat: { ...format, ...extra } }],
    [[hi], { responseFormat: { ...format, jsonSchema: { ...format.jsonSchema, ...extra } } }],
    [[hi], { llmweave: 1, ...extra }],
  ]) {
    assert.match(
      encode("anthropic", messages, parameters).warnings,
      /^(messages\[\d\]: )?"cache_control" was left out: it is unknown( or invalid)?\.$/,
    );
  }
  const odd = { role: "tool", id: "a", text: "A", parts: [{ type: "image" }] };
  assert.throws(() => encode("anthropic", [hi, call, odd]), /inlineData/);
  const stored = { ...odd, llmweave: 1, parts: [{}] };
  assert.match(encode("anthropic", [hi, call, stored]).warnings, /^messages\[2\].parts\[0\] was left out/);
});

test("what is the program's own has no warning", () => {
  const messages = [{ role: "user", text: "A", id: "1", metadata: { a: 1 } }];
  assert.equal(
    encode("anthropic", messages, { toolSpecifications: [{ name: "f", execute() {} }] }).warnings,
    "",
  );
});
