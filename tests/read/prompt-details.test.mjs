import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, createParser, parseResponse, readStream, streamRun, toResponse } from "llmweave";
import { readStream as readInClient } from "llmweave/client";
import { gemini, lines, live, sse } from "../support/wire.mjs";

const promptTokensDetails = [
  { modality: "TEXT", tokenCount: 3 },
  { modality: "AUDIO", tokenCount: 4 },
];
const counts = { promptTokenCount: 7, candidatesTokenCount: 2, totalTokenCount: 9 };
const expected = { ...counts, promptTokensDetails };
const body = sse(
  gemini([{ text: "a" }], undefined, { usageMetadata: { promptTokenCount: 7, promptTokensDetails } }),
  gemini([{ text: "b" }], "STOP", { usageMetadata: counts }),
);

test("the last chunk and the final response have promptTokensDetails, from whichever event", () => {
  const parser = createParser();
  const chunks = [...parser.push(body), ...parser.end()];
  for (const response of [chunks.at(-1), parser.snapshot(), aggregate(chunks)])
    assert.deepEqual(response.usageMetadata, expected);
});

test("it crosses a relay, of one call or of a run", async () => {
  const run = () =>
    streamRun(function* () {
      yield readStream(body);
    });
  for (const read of [readStream, readInClient]) {
    for (const stream of [readStream(body), run()])
      assert.deepEqual((await read(toResponse(stream)).final()).usageMetadata, expected);
  }
});

test("on a socket it belongs to its turn", async () => {
  const events = [live.text("a"), { ...live.end, usageMetadata: expected }];
  events.push(live.text("b"), { ...live.end, usageMetadata: counts });
  const usages = [];
  for await (const turn of readStream(lines(...events)).turns()) usages.push(turn.usageMetadata);
  assert.deepEqual(usages, [expected, counts]);
});

test("it is left out if it is no list, or comes with no count", () => {
  const usageOf = (usageMetadata) =>
    parseResponse(gemini([{ text: "a" }], "STOP", { usageMetadata })).usageMetadata;
  assert.deepEqual(usageOf({ ...counts, promptTokensDetails: "TEXT" }), counts);
  assert.equal(usageOf({ promptTokensDetails }), undefined);
});

test("other APIs' counts by modality get the same form", () => {
  const details = { cached_tokens: 2, text_tokens: 3, image_tokens: 0, audio_tokens: 4 };
  const chat = (prompt_tokens_details) => ({
    choices: [{ message: { content: "a" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 7, prompt_tokens_details },
  });
  const input_tokens_by_modality = [
    { modality: "text", tokens: 3 },
    { modality: "audio", tokens: 4 },
  ];
  const usage = { input_tokens: 7, input_token_details: details };
  for (const whole of [
    chat(details),
    {
      object: "interaction",
      status: "completed",
      steps: [],
      usage: { total_input_tokens: 7, input_tokens_by_modality },
    },
    lines({ type: "response.done", response: { status: "completed", output: [], usage } }),
  ])
    assert.deepEqual(parseResponse(whole).usageMetadata.promptTokensDetails, promptTokensDetails);
  for (const none of [{ cached_tokens: 2, audio_tokens: 0 }, "text", [1]])
    assert.equal(parseResponse(chat(none)).usageMetadata.promptTokensDetails, undefined);
});
