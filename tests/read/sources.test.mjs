import assert from "node:assert/strict";
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { parseResponse, readStream } from "llmweave";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { readAll, split, stored } from "../support/reading.mjs";
import { chat, overloaded } from "../support/wire.mjs";

const { bytes, path } = fixture("openai-chat/text.sse");
const text = bytes.toString();
const events = Array.from(text.matchAll(/^data: (\{.*)$/gm), ([, json]) => JSON.parse(json));
const padded = Uint8Array.from([0, 0, ...bytes, 0]);

const SOURCES = {
  "a Response": () => new Response(bytes),
  "a ReadableStream of bytes": () => new Response(bytes).body,
  "a ReadableStream of strings": () => new Response(bytes).body.pipeThrough(new TextDecoderStream()),
  "a ReadableStream of objects": () => ReadableStream.from(events),
  "a string": () => text,
  "a Buffer": () => bytes,
  "an ArrayBuffer": () => Uint8Array.from(bytes).buffer,
  "a DataView into a larger buffer": () => new DataView(padded.buffer, 2, bytes.length),
  "bytes from another realm": () => runInNewContext("Uint8Array.from(bytes)", { bytes }),
  "a Blob": () => new Blob([bytes]),
  "a list of Blobs": () => Array.from(split(bytes, 50), (piece) => new Blob([piece])),
  "strings cut inside a surrogate pair": () => text.split(""),
  "empty pieces among the others": () => ["", new Uint8Array(), text, ""],
  "parsed events": () => events,
  "a generator": () => split(bytes, 9),
  "a generator that reuses its buffer": async function* () {
    const buffer = new Uint8Array(32);
    for (const piece of split(bytes, buffer.length)) {
      buffer.set(piece);
      yield buffer.subarray(0, piece.length);
    }
  },
  "a Node stream": () => createReadStream(path, { highWaterMark: 64 }),
  "a Node stream of objects": () => Readable.from(events),
  "a Response whose body is a Node stream": () => ({
    status: 200,
    bodyUsed: false,
    body: Readable.from([bytes]),
  }),
  "another LlmStream": () => readStream(bytes),
};

for (const [name, make] of Object.entries(SOURCES)) {
  test(`${name}, as it is, promised, or from a function`, async () => {
    const expected = stored(parseResponse(bytes));
    for (const wrap of [make, async () => make(), () => make, () => async () => make()]) {
      assert.deepEqual(stored(await readStream(wrap()).final()), expected);
    }
    assert.deepEqual(stored(await readStream(make(), { coalesceMs: 5 }).final()), expected);
  });
}

test("bytes may be reused as soon as readStream returns", async () => {
  const copy = Buffer.from(bytes);
  const stream = readStream(copy);
  copy.fill(0);
  assert.equal((await stream.final()).text, "Grüße, 世界 🌍");
});

test("one parsed event is not taken for a whole body", async () => {
  assertMatches((await readAll([chat.text("a")])).final, { text: "a", error: { kind: "truncated" } });
});

test("status and headers are the Response's, unless options give them", async () => {
  const response = () => new Response(null, { status: 429, headers: { "retry-after": "1" } });
  await assert.rejects(readStream(response()).final(), { kind: "rate_limit", retryAfterMs: 1000 });
  await assert.rejects(readStream(response(), { status: 503, headers: { "retry-after": "2" } }).final(), {
    kind: "overloaded",
    retryAfterMs: 2000,
  });
});

test("what a source throws is a network error's cause, and its causes are in the message", async () => {
  const thrown = new TypeError("terminated", { cause: new Error("other side closed") });
  async function* source() {
    yield chat.texts("a");
    throw thrown;
  }
  const { final } = await readAll(source());
  assertMatches(final, { text: "a", error: { kind: "network", message: "terminated: other side closed" } });
  assert.equal(final.error.cause, thrown);
});

test("a source may throw anything", async () => {
  const looped = new Error("Loop.");
  looped.cause = looped;
  for (const thrown of [undefined, null, "No.", 7, Symbol("no"), Object.create(null), looped]) {
    assertMatches((await readAll(Promise.reject(thrown))).final.error, { kind: "network", message: /./ });
  }
});

test("a provider's error that is thrown in the middle of an event is still read", async () => {
  async function* source() {
    yield `${chat.texts("a")}data: {"choi`;
    throw Object.assign(new Error("Busy."), overloaded);
  }
  assertMatches((await readAll(source())).final, { text: "a", error: { kind: /overloaded|malformed/ } });
});

test("a rejected source that is read late, or never, is no unhandled rejection", async () => {
  readStream(Promise.reject(new Error("No.")));
  readStream(() => assert.fail("No."));
  const late = readStream(Promise.reject(new Error("No.")));
  await new Promise(setImmediate);
  await assert.rejects(late.final(), { kind: "network" });
});

test("a Node stream that fails before it is read does not bring the process down", async () => {
  const source = new Readable({ read() {} });
  const stream = readStream(source);
  source.destroy(new Error("No disk."));
  await new Promise(setImmediate);
  await assert.rejects(stream.final(), { kind: "network", message: "No disk." });
});

test("Stop destroys a Node stream that is silent", async () => {
  const source = new Readable({ read() {} });
  const stream = readStream(source);
  setImmediate(() => stream.cancel());
  assert.ok((await stream.final()).interrupted);
  assert.ok(source.destroyed);
});
