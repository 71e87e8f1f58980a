import assert from "node:assert/strict";
import { test } from "node:test";
import { LlmResponse } from "llmweave";
import { answer, call, encode, result, thought } from "./support.mjs";

const said = (role, text, cache) => ({ role, text, cache });

/** The last capital letter before each mark. */
const marked = (json) =>
  Array.from(
    json.matchAll(/"([A-Z])"(?:(?!"[A-Z]").)*?"cache(?:_control|Point)"/g),
    ([, letter]) => letter,
  ).join("");

for (const server of ["anthropic", "bedrock", "openai-chat openrouter"]) {
  test(`${server}: auto marks the system prompt and the end`, () => {
    const messages = [
      said("system", "A"),
      said("system", "B"),
      said("user", "C"),
      said("assistant", "D"),
      said("user", "E"),
    ];
    const { json, warnings } = encode(server, { messages, cache: "auto" });
    assert.deepEqual([marked(json), warnings], ["BE", []]);
  });

  test(`${server}: a mark ends its message, and only the last four are sent`, () => {
    const messages = [
      said("system", "A", true),
      { role: "user", parts: ["B", "C"], cache: true },
      answer(undefined, call("a"), call("b")),
      result("b", { text: "E" }),
      result("a", { text: "D", cache: true }),
    ];
    assert.equal(marked(encode(server, { messages }).json), "ACD");
    const { json, warnings } = encode(server, {
      messages: [...messages, said("user", "F", true), said("user", "G", true)],
      toolSpecifications: [{ name: "f" }],
    });
    assert.deepEqual([marked(json), warnings], ["CDFG", ["Only the last four cache marks were sent."]]);
  });
}

test("thinking never carries a mark", () => {
  const signed = answer("anthropic", { text: "B" }, thought("C", { thoughtSignature: "s" }));
  assert.equal(
    marked(
      encode("anthropic", { messages: [said("user", "A"), { ...signed, cache: true }, said("user", "D")] })
        .json,
    ),
    "B",
  );
});

test("an API that caches by itself gets no mark and no warning", () => {
  for (const dialect of [
    "openai-chat",
    "openai-responses",
    "gemini",
    "gemini-interactions",
    "ollama",
    "cohere",
  ]) {
    assert.deepEqual(
      encode(dialect, { messages: [said("user", "Hi", true)], cache: "auto" }),
      encode(dialect),
    );
  }
});

test("a model on Bedrock that has no cache points gets a warning", () => {
  const { json, warnings } = encode("bedrock", { modelName: "meta.llama3-70b-instruct-v1:0", cache: "auto" });
  assert.deepEqual([/cachePoint/.test(json), warnings.length], [false, 1]);
  assert.match(encode("bedrock", { modelName: "us.amazon.nova-pro-v1:0", cache: "auto" }).json, /cachePoint/);
});

test("auto marks the history although a system message ends it", () => {
  const messages = [said("system", "A"), said("user", "B"), said("system", "C")];
  for (const dialect of ["anthropic", "bedrock"])
    assert.equal(marked(encode(dialect, { messages, cache: "auto" }).json), "AB");
});

test("a stored response can have a mark", () => {
  const stored = new LlmResponse({ text: "B" }).toJSON();
  const messages = [said("user", "A"), { ...stored, cache: true }, said("user", "C")];
  assert.equal(marked(encode("anthropic", { messages }).json), "B");
});
