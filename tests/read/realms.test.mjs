// Values from another realm: Jest's sandbox, an iframe or a worker.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { aggregate, readStream, UserMessage } from "llmweave";
import { fixtures } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { readAll, stored } from "../support/reading.mjs";
import { chat, sse } from "../support/wire.mjs";

test("under Jest with jsdom, Node's bytes are no instance of the global Uint8Array", async (t) => {
  const own = Uint8Array;
  t.after(() => Object.assign(globalThis, { Uint8Array: own }));
  globalThis.Uint8Array = runInNewContext("Uint8Array");
  const body = chat.answer("Hi");
  for (const source of [body, Buffer.from(body), [Buffer.from(body)]])
    assert.equal((await readStream(source).final()).text, "Hi");
  const message = new UserMessage([{ inlineData: { mimeType: "image/png", data: Buffer.from("abc") } }]);
  assert.match(JSON.stringify(message), /"YWJj"/);
});

test("another realm's SyntaxError is malformed", async () => {
  const thrown = runInNewContext('new SyntaxError("Bad JSON")');
  await assert.rejects(readStream(Promise.reject(thrown)).final(), { kind: "malformed" });
});

test("cloned chunks add up to the same answer, with their error's kind and message", async () => {
  const essence = ({ error, ...members }) => [members, error?.kind, error?.message];
  for (const { name, bytes, status, options } of fixtures()) {
    const { chunks, final } = await readAll(bytes, { ...options, status });
    assert.deepEqual(
      essence(stored(aggregate(structuredClone(chunks)))),
      essence(stored(aggregate(chunks))),
      name,
    );
    assert.equal(aggregate(structuredClone(chunks)).error?.kind, final.error?.kind, name);
  }
});

test("clones of the stored form keep all of an error, and are a source", async () => {
  const { chunks } = await readAll(chat.texts("Hi") + sse({ error: { code: 429, message: "Retry in 2s." } }));
  const { final } = await readAll(structuredClone(chunks.map((chunk) => chunk.toJSON())));
  assertMatches(final, { text: "Hi", error: { kind: "rate_limit", status: 429, retryAfterMs: 2000 } });
});
