// The generator advances only as fast as the run is read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream, streamRun, toResponse } from "llmweave";
import { channel, fakeTime, settle } from "../support/channel.mjs";
import { chat } from "../support/wire.mjs";
import { runOf, STATUS } from "./support.mjs";

function endlessRun() {
  const progress = { steps: 0 };
  const run = streamRun(async function* () {
    for (;;) yield { event: "step", data: ++progress.steps };
  });
  return { run, progress };
}

test("an iterator takes one step at a time, and none before it asks", async () => {
  const { run, progress } = endlessRun();
  const chunks = run[Symbol.asyncIterator]();
  for (let taken = 0; taken < 3; taken++) {
    await settle();
    assert.equal(progress.steps, taken);
    await chunks.next();
  }
  await chunks.return();
});

test("a relay's body sets the pace, even beside final()", async () => {
  const { run, progress } = endlessRun();
  const reader = toResponse(run).body.getReader();
  const final = run.final();
  for (let taken = 0; taken < 3; taken++) {
    await settle();
    assert.equal(progress.steps, taken);
    await reader.read();
  }
  await reader.cancel();
  assert.equal((await final).interrupted, true);
});

test("a turn's source is read as the run is, even if its final() is awaited", async () => {
  let pieces = 0;
  const step = readStream(
    (function* () {
      for (;;) yield chat.texts(`${++pieces}`);
    })(),
  );
  const chunks = runOf([step])[Symbol.asyncIterator]();
  await chunks.next();
  const final = step.final();
  await settle();
  assert.equal(pieces, 1);
  await chunks.return();
  assert.equal((await final).text, "1");
});

test("the generator goes on when its turn has ended", async () => {
  const source = channel(chat.texts("Hi"));
  const log = [];
  const final = streamRun(async function* () {
    const step = readStream(source.body);
    yield step;
    log.push((await step.final()).text);
  }).final();
  await settle();
  assert.deepEqual(log, []);
  source.send(chat.answer("!"));
  await final;
  assert.deepEqual(log, ["Hi!"]);
});

test("a relay keeps the connection alive while a tool runs", async (t) => {
  const pass = fakeTime(t);
  for (const format of ["llmweave", "openai-chat", "ai-sdk-ui"]) {
    const run = streamRun(async function* () {
      yield STATUS;
      await new Promise(() => {});
    });
    const reader = toResponse(run, { format, keepAliveMs: 1000 }).body.getReader();
    if (format !== "openai-chat") await reader.read();
    const next = reader.read();
    await pass(1000);
    assert.equal(Buffer.from((await next).value).toString(), ": keep-alive\n\n", format);
    await reader.cancel();
  }
});

test("many steps that write no frame do not fill the stack", async () => {
  const response = toResponse(runOf([...Array(20_000).fill(STATUS), chat.answer("Hi")]), {
    format: "openai-chat",
  });
  assert.equal((await readStream(response).final()).text, "Hi");
});
