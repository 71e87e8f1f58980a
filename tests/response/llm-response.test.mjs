import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, CacheMetadata, LlmError, LlmResponse, parseResponse, TokenUsage } from "llmweave";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { stored } from "../support/reading.mjs";
import { chat, gemini, overloaded, sse } from "../support/wire.mjs";

const usageMetadata = {
  promptTokenCount: 3,
  totalTokenCount: 3,
  promptTokensDetails: [{ modality: "TEXT" }],
};
const NO_ERROR = { errorCode: null, errorMessage: null, error: null };
const UNKNOWN = { errorCode: "UNKNOWN_ERROR", errorMessage: "Unknown error." };

test("the constructor copies what it is given and derives nothing; all fields are writable", () => {
  assert.deepEqual({ ...new LlmResponse() }, {});
  const data = { content: { role: "model", parts: [{ text: "a" }] }, partial: false, candidateIndex: 0 };
  const response = new LlmResponse(data);
  assert.deepEqual({ ...response }, data);
  Object.assign(response, { text: "b", id: "c", usageMetadata });
  assertMatches(response, { text: "b", id: "c", usageMetadata });
});

const groundingMetadata = {
  groundingChunks: [{ web: { uri: "u" } }],
  searchEntryPoint: { renderedContent: "<p>" },
};
const CREATED = {
  "parts and STOP": [
    {
      candidates: [
        {
          ...gemini([{ text: "Hm", thought: true }, { text: "a" }], "STOP").candidates[0],
          groundingMetadata,
        },
      ],
    },
    {
      text: "a",
      content: { role: "model", parts: [{ thought: true }, { text: "a" }] },
      groundingMetadata,
      finishReason: "STOP",
      ...NO_ERROR,
    },
  ],
  "parts and another reason": [
    gemini([{ text: "a" }], "MAX_TOKENS"),
    { text: "a", finishReason: "MAX_TOKENS", ...NO_ERROR },
  ],
  "a call": [
    gemini([{ functionCall: { name: "f", args: { a: 1 } } }], "STOP"),
    {
      content: { parts: [{ functionCall: { name: "f", args: { a: 1 } } }] },
      finishReason: "STOP",
      ...NO_ERROR,
    },
  ],
  "a lone chunk": [
    gemini([{ text: "a" }]),
    { text: "a", finishReason: null, turnComplete: null, ...NO_ERROR },
  ],
  "a lone chunk with a call": [
    gemini([{ functionCall: { name: "f" } }]),
    { toolCalls: [{ invalid: null }], ...NO_ERROR },
  ],
  "a lone chunk of empty text": [gemini([{ text: "" }]), { content: { parts: [{ text: "" }] }, ...NO_ERROR }],
  "empty text and another reason": [
    gemini([{ text: "" }], "MAX_TOKENS"),
    { finishReason: "MAX_TOKENS", ...NO_ERROR },
  ],
  "STOP without parts": [{ candidates: [{ finishReason: "STOP" }] }, { finishReason: "STOP", ...NO_ERROR }],
  "another reason without parts": [
    { candidates: [{ content: { parts: [] }, finishReason: "SAFETY", finishMessage: "No." }] },
    { errorCode: "SAFETY", errorMessage: "No." },
  ],
  "a rare reason without parts": [
    { candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL", finishMessage: "No." }] },
    { errorCode: "MALFORMED_FUNCTION_CALL", errorMessage: "No." },
  ],
  "a blocked prompt": [
    { promptFeedback: { blockReason: "PROHIBITED_CONTENT", blockReasonMessage: "No." } },
    { errorCode: "PROHIBITED_CONTENT", errorMessage: "No." },
  ],
  "feedback without a reason": [{ candidates: [], promptFeedback: {} }, UNKNOWN],
  "an empty candidate": [{ candidates: [{}] }, UNKNOWN],
  "nothing but usage": [{}, UNKNOWN],
};

for (const [name, [body, expected]] of Object.entries(CREATED)) {
  test(`create: ${name}`, () => {
    assertMatches(LlmResponse.create(body), expected);
    const response = LlmResponse.create({ ...body, usageMetadata });
    assert.ok(response instanceof LlmResponse);
    assertMatches(response, { ...expected, usageMetadata });
  });
}

test("fromError", () => {
  const error = new RangeError("No.");
  const response = LlmResponse.fromError(error, { errorCode: "DOWN", model: "m" });
  assert.deepEqual(
    { ...response },
    {
      errorCode: "DOWN",
      errorMessage: "LLM call failed for model m: No.",
      content: { role: "model", parts: [{ text: "Error: No." }] },
      finishReason: "STOP",
      error,
    },
  );
  assert.equal(response.error, error);
  const plain = LlmResponse.fromError(404);
  assert.ok(plain.error instanceof Error);
  assertMatches(plain, {
    errorCode: "UNKNOWN_ERROR",
    errorMessage: "LLM call failed for model unknown: 404",
    error: { message: "404" },
  });
});

test("the stored form reopens with its classes", () => {
  const response = parseResponse(chat.texts("a") + sse(chat.usage(1, 2), overloaded));
  response.cacheMetadata = new CacheMetadata({ fingerprint: "f", contentsCount: 1 });
  const reopened = LlmResponse.fromJSON(JSON.stringify(response));
  assert.ok(reopened.error instanceof LlmError);
  assert.ok(reopened.tokenUsage instanceof TokenUsage);
  assert.deepEqual(reopened.cacheMetadata, response.cacheMetadata);
  assert.equal(reopened.error.response.text, "a");
  const { candidates } = LlmResponse.fromJSON(parseResponse(fixture("gemini/candidates.sse").bytes).toJSON());
  assert.ok(candidates[1] instanceof LlmResponse);
});

test("the stored form leaves out an error's response, stack and cause", () => {
  const error = new LlmError("No.", { kind: "server", retryable: true, status: 500, cause: "secret" });
  error.response = new LlmResponse({ error });
  assert.deepEqual(stored(error.response), {
    llmweave: 1,
    error: { kind: "server", retryable: true, status: 500, message: "No." },
  });
  const foreign = LlmResponse.fromJSON(
    stored(LlmResponse.fromError(new RangeError("No.", { cause: "secret" }))),
  );
  assertMatches(foreign.error, { name: "RangeError", message: "No.", cause: null });
});

test("unknown keys survive, and none replaces a prototype or a method", () => {
  const text = '{"llmweave":1,"novelty":[1],"__proto__":{"x":1},"content":{"parts":[{"novelty":2}]}}';
  assert.equal(JSON.stringify(LlmResponse.fromJSON(text)), text);
  assert.equal(LlmResponse.fromJSON(text).x, undefined);
  const relayed = parseResponse(sse({ llmweave: 1, turnComplete: true, toJSON: 1, novelty: 2 }));
  assert.equal(relayed.toJSON().novelty, 2);
  assert.deepEqual(LlmResponse.fromJSON({ llmweave: 1, toJSON: 1 }).toJSON(), { llmweave: 1 });
});

test("a newer version, or other JSON, is refused", () => {
  assert.throws(() => LlmResponse.fromJSON({ llmweave: 2 }), /upgrade/);
  for (const json of [{ text: "a" }, null, "[]"]) assert.throws(() => LlmResponse.fromJSON(json), /toJSON/);
});

test("fromError's text is never the model's, however the response has travelled", () => {
  const marked = Object.assign(LlmResponse.fromError("No."), { errorMessage: "Reworded." });
  const { synthetic: _, ...unmarked } = LlmResponse.fromError("No.").toJSON();
  const forms = [marked, LlmResponse.fromJSON(JSON.stringify(marked)), aggregate([marked])];
  for (const response of [...forms, LlmResponse.fromJSON(unmarked)])
    assert.equal(response.toChatResponse().aiMessage.text, undefined);
});
