// Members that only one provider has: counts, and what has to reach the next request.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { encode, png, result, user } from "../request/support.mjs";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, sse } from "../support/wire.mjs";

const timings = { cache_n: 90, prompt_n: 10, predicted_n: 5, predicted_per_second: 12.5 };
const thinking = (text, signature) =>
  chat.delta({ content: [{ type: "thinking", thinking: text ? [{ type: "text", text }] : [], signature }] });
const signedThinking =
  sse(thinking("A"), thinking("B"), thinking("", "S1"), thinking("C", "S2")) + chat.answer("Hi");
const sketch = { ...png, thought: true, thoughtSignature: "S" };
const linkedSketch = { fileData: { mimeType: "image/png", fileUri: "https://example.com/a" }, thought: true };
const drawing = sse(gemini([sketch, linkedSketch, png], "STOP"));
const nextRequest = (server, body, reply = user) =>
  encode(server, { messages: [user, parseResponse(body), reply] }).body;

testBodies({
  "Ollama: the cached count is a share of the prompt's": [
    lines({ model: "m", response: "Hi", done: true, prompt_eval_count: 60, prompt_eval_cached_count: 50 }),
    { tokenUsage: { inputTokenCount: 60, cachedInputTokenCount: 50 } },
  ],
  "llama.cpp: timings are kept, and give the counts": [
    sse(chat.text("Hi"), chat.delta({}, "stop", { timings })),
    {
      tokenUsage: {
        inputTokenCount: 100,
        cachedInputTokenCount: 90,
        outputTokenCount: 5,
        totalTokenCount: 105,
      },
      customMetadata: { timings, providerUsage: null },
    },
  ],
  "llama.cpp: earlier usage outweighs timings": [
    sse(chat.text("Hi"), chat.usage(101, 6), chat.delta({}, "stop", { timings })),
    { tokenUsage: { inputTokenCount: 101, outputTokenCount: 6 }, customMetadata: { timings } },
  ],
  "llama.cpp: so does later usage": [
    sse(chat.text("Hi"), chat.delta({}, "stop", { timings }), chat.usage(101, 6)),
    { tokenUsage: { inputTokenCount: 101, outputTokenCount: 6, totalTokenCount: 107 } },
  ],
  "Mistral: a signature ends its thinking": [
    signedThinking,
    {
      content: {
        parts: [
          { text: "AB", thoughtSignature: "S1" },
          { text: "C", thoughtSignature: "S2" },
          { text: "Hi" },
        ],
      },
    },
  ],
  "Gemini: a thought's images are marked": [
    drawing,
    {
      content: {
        parts: [
          { ...sketch, providerFields: null },
          { ...linkedSketch, providerFields: null },
          { ...png, thought: null },
        ],
      },
    },
  ],
});

test("Mistral: each signature goes back on its thinking", () => {
  assert.deepEqual(nextRequest("openai-chat mistral", signedThinking).messages[1].content, [
    { type: "thinking", thinking: [{ type: "text", text: "AB" }], signature: "S1" },
    { type: "thinking", thinking: [{ type: "text", text: "C" }], signature: "S2" },
    { type: "text", text: "Hi" },
  ]);
});

test("Gemini: a thought's images go back as they came", () => {
  assert.deepEqual(nextRequest("gemini", drawing).contents[1].parts, [sketch, linkedSketch, png]);
});

test("Anthropic: a call's toolset_name goes back on the call and on its result", () => {
  const call = { type: "tool_use", id: "a", name: "click", input: {}, toolset_name: "computer" };
  const body = sse(
    claude.start,
    claude.open(0, call),
    claude.close(0),
    claude.finish("tool_use"),
    claude.stop,
  );
  const [, answer, results] = nextRequest("anthropic", body, result("a")).messages;
  assert.deepEqual([answer.content, results.content[0].toolset_name], [[call], "computer"]);
});
