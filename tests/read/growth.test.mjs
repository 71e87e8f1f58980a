// What keeps work in proportion to its input. The benchmark has the times.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AiMessage,
  createParser,
  encodeRequest,
  LlmResponse,
  parseResponse,
  readStream,
  UserMessage,
} from "llmweave";
import { collect, stored } from "../support/reading.mjs";
import { chat, claude, gemini, sse } from "../support/wire.mjs";

test("snapshots share the parts that have not changed, and an earlier one stays as it was", () => {
  const parser = createParser();
  parser.push(
    sse(
      gemini([
        { inlineData: { data: "QUJD" } },
        { functionCall: { name: "f", args: { a: 1 } } },
        { text: "a" },
      ]),
    ),
  );
  const before = parser.snapshot();
  parser.push(sse(gemini([{ text: "b" }])));
  const after = parser.snapshot();
  parser.close();
  assert.deepEqual(
    after.content.parts.map((part, index) => part === before.content.parts[index]),
    [true, true, false],
  );
  assert.equal(after.toolCalls[0], before.toolCalls[0]);
  assert.deepEqual([before.text, before.content.parts[2].text, after.text], ["a", "a", "ab"]);
});

test("changing a chunk does not change the response", async () => {
  const body = chat.texts("a") + sse(chat.call(0, "a", "f", '{"n":1}'), chat.usage(1, 2)) + chat.end();
  const stream = readStream(body);
  for await (const chunk of stream) {
    for (const part of chunk.content?.parts ?? []) part.text = "changed";
    for (const call of chunk.toolCalls ?? []) call.args.n = 2;
    if (chunk.usageMetadata) chunk.usageMetadata.promptTokenCount = 9;
    if (chunk.customMetadata) chunk.customMetadata.added = true;
  }
  assert.deepEqual(stored(await stream.final()), stored(parseResponse(body)));
});

test("a wide live object is a plain object, whatever its keys", async () => {
  const text = `{${Array.from({ length: 40 }, (_, i) => `"k${i}":${i},`).join("")}"__proto__":1,"z":"end"}`;
  const chunks = await collect(readStream(chat.answer(...text.match(/.{1,9}/g)), { partialJson: true }));
  assert.deepEqual(chunks.at(-2).object, JSON.parse(text));
  assert.deepEqual(chunks[10].object, JSON.parse(`${text.slice(0, text.lastIndexOf(",", 98))}}`));
});

const passage = (letter) => letter.repeat(4000);
const grounded = gemini([{ text: "word ".repeat(40) }], "STOP");
grounded.candidates[0].groundingMetadata = {
  groundingChunks: [..."ab"].map((letter) => ({ retrievedContext: { uri: letter, text: passage(letter) } })),
  groundingSupports: Array.from({ length: 40 }, (_, i) => ({
    segment: { startIndex: i * 5, endIndex: i * 5 + 4 },
    groundingChunkIndices: [0, 1],
  })),
};

test("a passage that many citations have is stored once, and opens whole", () => {
  const response = parseResponse(grounded);
  const json = JSON.stringify(response);
  assert.equal(JSON.parse(json).llmweave, 2);
  assert.equal(json.split(passage("a")).length - 1, 2, "once more in groundingMetadata");
  for (const opened of [LlmResponse.fromJSON(json), parseResponse(json)]) {
    assert.equal(JSON.parse(opened.citations[79].json).retrievedContext.text, passage("b"));
    assert.deepEqual([opened.citations, opened.content], [response.citations, response.content]);
  }
  const message = response.toChatResponse().aiMessage;
  assert.equal(JSON.stringify(message).split(passage("a")).length - 1, 1);
  assert.deepEqual(AiMessage.fromJSON(JSON.stringify(message)), message);
});

test("shared passages go back to the provider in full", () => {
  const citation = { type: "char_location", cited_text: passage("a"), document_index: 0 };
  const content = Array.from({ length: 8 }, () => ({ type: "text", text: "So.", citations: [citation] }));
  const answer = parseResponse({
    ...claude.start.message,
    type: "message",
    content,
    stop_reason: "end_turn",
  });
  assert.equal(answer.toJSON().llmweave, 2);
  const { body } = encodeRequest(
    { modelName: "m", messages: [new UserMessage("?"), answer] },
    { dialect: "anthropic" },
  );
  assert.deepEqual(JSON.parse(body).messages[1].content, content);
});
