// A stack overflow traps, and an instance that has trapped is never used again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createParser, encodeRequest, parseResponse, readStream, toResponse } from "llmweave";
import { chat } from "../support/wire.mjs";
import { instances } from "./support.mjs";

const BODY = chat.texts("a", "b") + chat.end();
const encode = () =>
  encodeRequest({ modelName: "m", messages: [{ role: "user", text: "Hi" }] }, { dialect: "anthropic" }).body;

/** Leaves the latest reader, or writer, so little stack that its next call overflows. */
function exhaustStack(isReader) {
  instances.findLast((core) => "stream_read" in core === isReader).stackRestore(16);
}

async function* inTwoHalves(between) {
  yield chat.texts("kept");
  await between();
  yield BODY;
}

test("streams on a trapped instance fail with what they had, and new ones work", async () => {
  const bystander = createParser();
  bystander.push(chat.texts("other"));
  const stream = readStream(
    inTwoHalves(() => exhaustStack(true)),
    { throwOnError: false },
  );
  const { text, error } = await stream.final();
  assert.equal(text, "kept");
  assert.match(error.message, /core crashed/);
  assert.ok(error.cause instanceof WebAssembly.RuntimeError);

  assert.match(bystander.push(BODY).at(-1).error.message, /core crashed/);
  assert.equal(bystander.snapshot().text, "other");
  assert.equal(parseResponse(BODY).text, "ab");
});

test("a request that traps throws, fails the relays of its instance, and spoils no later one", async () => {
  const before = encode();
  const { promise, resolve } = deferred();
  const frames = toResponse(readStream(inTwoHalves(() => promise))).body.getReader();
  await frames.read();
  exhaustStack(false);
  assert.throws(
    encode,
    (error) => /core crashed/.test(error.message) && error.cause instanceof WebAssembly.RuntimeError,
  );
  resolve();
  await assert.rejects(async () => {
    while (!(await frames.read()).done);
  }, /core crashed/);
  assert.equal(encode(), before);
  assert.equal((await readStream(toResponse(readStream(BODY))).final()).text, "ab");
});

function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
