// Chunks as the source of readStream and of aggregate.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, LlmResponse, readStream, toResponse } from "llmweave";
import { channel, fakeTime } from "../support/channel.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { collect, readAll, stored } from "../support/reading.mjs";
import { chat } from "../support/wire.mjs";
import { says } from "./support.mjs";

const first = await collect(readStream(says("One")));
const second = await collect(readStream(says("Two").replaceAll('"c1"', '"c2"')));
const namesStreamRun = { name: "TypeError", message: /streamRun/ };

test("chunks of two answers are a TypeError that names streamRun", async () => {
  const generated = (async function* () {
    yield* readStream(says("One"));
    yield* readStream(says("Two"));
  })();
  for (const source of [
    generated,
    [...first, ...second],
    stored([...first, ...second]),
    [first[0], ...second],
  ]) {
    const chunks = [];
    const reading = (async () => {
      for await (const chunk of readStream(source, { throwOnError: false })) chunks.push(chunk);
    })();
    await assert.rejects(reading, namesStreamRun);
    assert.ok(
      chunks.every(({ partial }) => partial),
      "the first answer does not pass for a success",
    );
  }
  await assert.rejects(toResponse(readStream([...first, ...second])).text(), namesStreamRun);
});

test("the chunks of one answer, or of one socket, are not taken for two", async () => {
  for (const { name, bytes, status, headers, options } of fixtures()) {
    const { chunks, final } = await readAll(bytes, { status, headers, ...options });
    assert.deepEqual(stored((await readAll(chunks)).final), stored(final), name);
  }
});

test("stored chunks from a subscription that stays open still end", async (t) => {
  const pass = fakeTime(t);
  const subscription = new ReadableStream({
    start(controller) {
      for (const chunk of stored(first)) controller.enqueue(chunk);
    },
  });
  const final = readStream(subscription).final();
  await pass(250);
  assert.deepEqual(stored(await final), stored(aggregate(first)));
});

test("a provider's body is not waited for after its end", async () => {
  assert.equal((await readStream(channel(chat.answer("Hi")).body).final()).text, "Hi");
});

test("a chunk with only customMetadata arrives, and the answer has its members", async () => {
  const notes = [{ step: 1, source: "cache" }, { step: 2 }];
  const [before, within] = notes.map((customMetadata) => new LlmResponse({ partial: true, customMetadata }));
  const source = [before, first[0], within, ...first.slice(1)];
  for (const given of [source, toResponse(readStream(source))]) {
    const { chunks, final } = await readAll(given);
    assert.deepEqual(
      chunks.flatMap((chunk) => (chunk.partial && chunk.customMetadata) || []),
      notes,
    );
    assert.deepEqual(final.customMetadata, { ...first.at(-1).customMetadata, step: 2, source: "cache" });
    assert.deepEqual(stored(aggregate(chunks)), stored(final));
  }
});

test("aggregate gives a socket's latest turn, though an earlier one failed", async () => {
  const turn = (id, status, status_details) => [
    { type: "response.created", response: { id } },
    { type: "response.output_text.delta", item_id: id, delta: id },
    { type: "response.done", response: { id, status, status_details } },
  ];
  const error = { type: "server_error", message: "Oops." };
  const { chunks, final } = await readAll([
    { type: "session.created", session: {} },
    ...turn("one", "failed", { error }),
    ...turn("two", "completed"),
  ]);
  assert.ok(chunks.some((chunk) => chunk.error));
  assert.equal(final.text, "two");
  assert.deepEqual(stored(aggregate(chunks)), stored(final));
});
