// A handler over time: the held status, keep-alives, backpressure and clients that leave.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { createHandler, readStream } from "llmweave";
import { serve } from "../support/serve.mjs";
import { chat } from "../support/wire.mjs";
import { API_FORMATS, askOf, modelOn, PAGE_FORMATS, post, responseTo } from "./handler-support.mjs";
import { manualSource } from "./support.mjs";

const FORMATS = [...API_FORMATS, ...PAGE_FORMATS];
const KEEP_ALIVES = {
  "openai-responses": /^event: response.in_progress$/m,
  anthropic: /^(event: ping|: keep-alive)$/m,
  gemini: /"text":""/,
};

async function settle() {
  for (let i = 0; i < 5; i++) await new Promise(setImmediate);
}

const isPending = (promise) => Promise.race([promise.then(() => false), settle().then(() => true)]);

/** An `answer` whose provider the test writes to. `called` gives its context. */
function manualAnswer() {
  const source = manualSource();
  const called = new Promise((resolve) => {
    source.answer = (context) => {
      resolve(context);
      return readStream(source.body);
    };
  });
  return Object.assign(source, { called });
}

for (const format of API_FORMATS) {
  test(`${format}: a stream's status waits for its first event, and a whole body's for its end`, async () => {
    for (const stream of [true, false]) {
      const source = manualAnswer();
      const response = responseTo(format, source.answer, { stream, keepAliveMs: stream ? 0 : 1 });
      await source.called;
      source.send(chat.delta({ role: "assistant", content: "" }));
      assert.equal(await isPending(response), true);
      source.send(chat.text("Ash."));
      assert.equal(await isPending(response), !stream);
      source.send(chat.delta({}, "stop"));
      source.end();
      assert.equal((await readStream(response).final()).text, "Ash.");
    }
  });

  test(`${format}: after keepAliveMs the status is 200, and a failure is an event`, async () => {
    let fail;
    const answer = () => new Promise((_, reject) => (fail = reject));
    const response = await responseTo(format, answer, { keepAliveMs: 5 });
    fail(new Error("SECRET"));
    const text = await response.text();
    assert.equal(response.status, 200);
    assert.match(text, KEEP_ALIVES[format] ?? /^: keep-alive$/m);
    assert.match(
      (await readStream(text, { throwOnError: false }).final()).error.message,
      /details stay there/,
    );
  });

  test(`${format}: an answer that comes after keep-alives is whole`, async () => {
    let give;
    const response = await responseTo(format, () => new Promise((resolve) => (give = resolve)), {
      keepAliveMs: 5,
    });
    give(readStream(chat.answer("As", "h.")));
    const { text, finishKind } = await readStream(response).final();
    assert.deepEqual([text, finishKind], ["Ash.", "STOP"]);
  });
}

for (const format of FORMATS) {
  test(`${format}: a cancelled body or an aborted request cancels the answer`, async () => {
    for (const how of ["cancel", "abort"]) {
      const source = manualAnswer();
      const aborter = new AbortController();
      source.send(chat.text("Half"));
      const reader = (await responseTo(format, source.answer, { signal: aborter.signal })).body.getReader();
      await reader.read();
      await (how === "cancel" ? reader.cancel() : aborter.abort());
      await settle();
      assert.deepEqual([source.isCancelled, (await source.called).signal.aborted], [true, true], how);
    }
  });

  test(`${format}: an answer that is given after the client left is cancelled`, async () => {
    const source = manualAnswer();
    const aborter = new AbortController();
    async function answer(context) {
      aborter.abort();
      await settle();
      return source.answer(context);
    }
    await (await responseTo(format, answer, { signal: aborter.signal })).text();
    await source.called;
    await settle();
    assert.equal(source.isCancelled, true);
  });
}

test("a request that is aborted already asks no model", async () => {
  let calls = 0;
  await (await responseTo("openai-chat", () => calls++, { signal: AbortSignal.abort() })).text();
  assert.equal(calls, 0);
});

test("the signal stays quiet once the answer has ended, well or not", async () => {
  for (const body of [chat.answer("Ash."), ""]) {
    for (const stream of [true, false]) {
      const aborter = new AbortController();
      const signals = [];
      const answer = ({ signal }) => signals.push(signal) && readStream(body);
      await (await responseTo("openai-chat", answer, { stream, signal: aborter.signal })).text();
      aborter.abort();
      assert.equal(signals[0].aborted, false);
    }
  }
});

test("the provider is read only as fast as the body", async () => {
  let pulls = 0;
  const pull = (controller) => controller.enqueue(chat.texts(`${++pulls}`));
  const answer = () => readStream(new ReadableStream({ pull }, { highWaterMark: 0 }));
  const { body } = await responseTo("openai-chat", answer);
  await settle();
  assert.ok(pulls <= 2, `${pulls} pulls`);
  await body.cancel();
});

async function underHono(t, options) {
  const handler = createHandler({ format: [...API_FORMATS, "llmweave"], ...options });
  const app = new Hono().all("*", (c) => handler(c.req.raw));
  return (await serve(t, getRequestListener(app.fetch, { overrideGlobalObjects: false }))).url;
}

test("under Hono, each format answers over a socket, and refuses a large body", async (t) => {
  const answer = () => readStream(chat.answer("Grüße ", "🌍"));
  const origin = await underHono(t, { answer, maxRequestBytes: 1000 });
  for (const format of [...API_FORMATS, "llmweave"]) {
    for (const stream of [true, false])
      assert.equal((await readStream(fetch(askOf(format, { origin, stream }))).final()).text, "Grüße 🌍");
  }
  const large = "x".repeat(20_000);
  for (const body of [large, ReadableStream.from([Buffer.from(large)])])
    assert.equal((await fetch(post("/v1/messages", body, { origin }))).status, 413);
});

test("under Hono, a client that hangs up closes the provider's socket, at any stage", async (t) => {
  const provider = await serve(t, () => {});
  const model = modelOn(undefined, { baseUrl: provider.url });
  const origin = await underHono(t, { answer: ({ request }) => model(request) });
  for (const [stream, hasBegun] of [
    [true, false],
    [true, true],
    [false, false],
  ]) {
    const aborter = new AbortController();
    const response = fetch(askOf("anthropic", { origin, stream, signal: aborter.signal }));
    response.catch(() => {});
    const [, outgoing] = await once(provider.server, "request");
    if (hasBegun) {
      outgoing.write(chat.texts("Half"));
      await (await response).body.getReader().read();
    }
    aborter.abort();
    await once(outgoing, "close");
    assert.equal(outgoing.writableFinished, false);
  }
});
