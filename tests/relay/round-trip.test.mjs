import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, createParser, LlmError, parseResponse, readStream } from "llmweave";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { publicView } from "./public-view.mjs";
import { callEvent, chatEvent, chunksOf, plain, relay, sse, TWO_TURNS } from "./support.mjs";

async function assertSameFinal(item) {
  const { response, stream } = relay(item);
  const far = await readStream(response, { throwOnError: false }).final();
  assert.deepEqual(plain(far), publicView(await stream.final()), item.name);
  assert.equal(far.error instanceof LlmError, (await stream.final()).error !== undefined);
}

async function assertSameSnapshots(item) {
  const { response, stream } = relay(item);
  const far = createParser();
  for await (const frame of response.body) {
    far.push(frame);
    assert.deepEqual(plain(far.snapshot()), publicView(stream.snapshot()), item.name);
  }
  far.close();
}

const TWO_CANDIDATES = {
  name: "two candidates",
  bytes: sse(
    chatEvent({ reasoning_content: "Hm." }),
    chatEvent({ content: "a\u0000😀" }),
    chatEvent({ content: "other" }, null, 1),
    callEvent(0, "call_a", "f", '{"n":90071992'),
    callEvent(0, null, null, "54740993}"),
    callEvent(1, "call_b", "g", '{"cut'),
    chatEvent({}, "length"),
    chatEvent({}, "stop", 1),
    { choices: [], usage: { prompt_tokens: 3, completion_tokens: 5 } },
  ),
};

test("the far end has the server's final response, and its snapshot after every frame", async () => {
  await assertSameFinal(TWO_CANDIDATES);
  await assertSameSnapshots(TWO_CANDIDATES);
  const far = await readStream(relay(TWO_CANDIDATES).response).final();
  assert.equal(far.toolCalls[0].argsText, '{"n":9007199254740993}');
  assert.equal(far.candidates[1].text, "other");
});

test("the far end agrees with the server throughout every fixture", async () => {
  for (const item of fixtures()) {
    await assertSameFinal(item);
    await assertSameSnapshots(item);
  }
});

test("the far end has the server's final response on every recorded case", needsCorpus, async () => {
  for (const item of corpusCases()) await assertSameFinal(item);
});

test("snapshots agree after every frame of every short recorded case", needsCorpus, async () => {
  const short = corpusCases().filter(({ bytes }) => bytes.length < 8000);
  assert.ok(short.length > 100);
  for (const item of short) await assertSameSnapshots(item);
});

test("coalesced chunks and a validated object cross the relay", async () => {
  const schema = { "~standard": { validate: (value) => ({ value: { ...value, checked: true } }) } };
  const bytes = sse(
    ...['{"a":', "[1,", "2]}"].map((content) => chatEvent({ content })),
    chatEvent({}, "stop"),
  );
  const item = { bytes, options: { schema, coalesceMs: 5 } };
  await assertSameFinal(item);
  assert.deepEqual((await readStream(relay(item).response).final()).object, { a: [1, 2], checked: true });
});

test("each turn of a socket crosses with its own id", async () => {
  const turns = [];
  for await (const { id, model, dialect, text } of readStream(relay({ bytes: TWO_TURNS }).response).turns()) {
    turns.push([id, model, dialect, text]);
  }
  assert.deepEqual(turns, [
    ["r1", "m", "openai-realtime", "one"],
    ["r2", "m", "openai-realtime", "two"],
  ]);
});

test("a socket that closes after news between turns has not failed", async () => {
  const turn = { serverContent: { modelTurn: { parts: [{ text: "a" }] }, turnComplete: true } };
  for (const news of [
    { usageMetadata: { promptTokenCount: 3 } },
    { toolCallCancellation: { ids: ["x"] } },
    { serverContent: { inputTranscription: { text: "Hi" } } },
  ]) {
    await assertSameFinal({ bytes: [turn, news] });
    for (const format of ["openai-chat", "ai-sdk-ui"]) {
      assert.doesNotMatch(await relay({ bytes: [turn, news] }, format).response.text(), /error/);
    }
  }
});

test("a call that is too deep to parse crosses as invalid, and the server's error follows it", async () => {
  const bytes = sse(
    callEvent(0, "a", "f", `{"a":${"[".repeat(5000)}${"]".repeat(5000)}}`),
    chatEvent({}, "stop"),
  );
  await assertSameSnapshots({ bytes });
  await assertSameFinal({ bytes });
});

test("a chunk larger than the wasm input area crosses whole", async () => {
  const content = "é😀".repeat(40_000);
  const far = await readStream(relay({ bytes: sse(chatEvent({ content }, "stop")) }).response).final();
  assert.equal(far.text, content);
});

test("a relay can be relayed", async () => {
  const { response } = relay({ bytes: relay(TWO_CANDIDATES).response });
  assert.deepEqual(plain(await readStream(response).final()), plain(aggregate(chunksOf(TWO_CANDIDATES))));
});

// Frames are kept in stores, so these must open in every later release.
const VERSION_1 = `id: 1
data: {"llmweave":1,"id":"c1","model":"m","dialect":"openai-chat","partial":true,"candidateIndex":0,"partIndex":0,"text":"Hel","content":{"role":"model","parts":[{"text":"Hel"}]}}

id: 2
data: {"llmweave":1,"partial":true,"candidateIndex":0,"partIndex":0,"text":"lo","content":{"role":"model","parts":[{"text":"lo"}]}}

id: 3
data: {"llmweave":1,"id":"c1","model":"m","dialect":"openai-chat","partial":false,"turnComplete":true,"providerFinishReason":"stop","finishReason":"STOP","finishKind":"STOP"}

id: 4
data: [DONE]

`;

test("version 1 frames are written and read as documented", async () => {
  const bytes = sse(chatEvent({ content: "Hel" }), chatEvent({ content: "lo" }, "stop"));
  const written = await relay({ bytes }).response.text();
  const [named] = written.match(/"streamId":"\w+",/);
  assert.equal(written, VERSION_1.replaceAll('"llmweave":1,', `$&${named}`));
  assert.deepEqual(plain(parseResponse(VERSION_1)), plain(parseResponse(bytes)));
});
