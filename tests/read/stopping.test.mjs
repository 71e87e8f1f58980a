// Stop is no failure, and the first ending wins.
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { aggregate, readStream } from "llmweave";
import { activeTimers, channel, fakeTime, settle } from "../support/channel.mjs";
import { assertMatches } from "../support/matches.mjs";
import { collect, readAll, stored } from "../support/reading.mjs";
import { chat, claude, overloaded, sse } from "../support/wire.mjs";

const START = sse(claude.start, claude.text(0, "Hel"));
const STOPPED = { interrupted: true, turnComplete: true, error: null, errorCode: null, finishKind: null };
const KEPT = { text: "Hel", tokenUsage: { inputTokenCount: 12 } };
const TIMED_OUT = { interrupted: true, errorCode: "TIMEOUT", error: { kind: "timeout", retryable: true } };

const WAYS = {
  "cancel()": ({ stream }) => stream.cancel(),
  "the signal": ({ aborter }) => aborter.abort(),
  "the signal with its own reason": ({ aborter }) => aborter.abort("The user left."),
  "an AbortError from the source": ({ source }) => source.fail(new DOMException("Gone.", "AbortError")),
};

for (const [name, stop] of Object.entries(WAYS)) {
  for (const when of ["inside the loop", "during a read"]) {
    test(`${name} ${when}`, async () => {
      const source = channel(START);
      const aborter = new AbortController();
      const stream = readStream(source.body, { signal: aborter.signal, idleTimeoutMs: 60_000 });
      const timers = activeTimers();
      const chunks = [];
      for await (const chunk of stream) {
        chunks.push(chunk);
        if (chunk.text && when === "inside the loop") stop({ stream, aborter, source });
        else if (chunk.text) setImmediate(stop, { stream, aborter, source });
      }
      assertMatches(chunks.at(-1), STOPPED);
      assertMatches(await stream.final(), { ...STOPPED, ...KEPT });
      assert.deepEqual(stored(aggregate(chunks)), stored(await stream.final()));
      assert.equal(source.isCancelled, !name.includes("source"));
      assert.deepEqual(getEventListeners(aborter.signal, "abort"), []);
      assert.equal(activeTimers(), timers);
    });
  }
}

test("break, or a throw in the loop, cancels the source", async () => {
  for (const throws of [false, true]) {
    const source = channel(START);
    const stream = readStream(source.body);
    const loop = async () => {
      for await (const chunk of stream) {
        if (chunk.text && throws) throw new RangeError();
        if (chunk.text) break;
      }
    };
    await (throws ? assert.rejects(loop, RangeError) : loop());
    assert.ok(source.isCancelled);
    assertMatches(await stream.final(), { ...STOPPED, ...KEPT });
  }
});

test("return() on turns() cancels the source, even before the first read", async () => {
  const source = channel(START);
  await readStream(source.body).turns().return();
  assert.ok(source.isCancelled);
});

test("return() during a read ends that read", async () => {
  const chunks = readStream(channel().body)[Symbol.asyncIterator]();
  const pending = chunks.next();
  await chunks.return();
  assertMatches((await pending).value, STOPPED);
});

test("a break on the last chunk, or a later Stop, changes nothing", async () => {
  const aborter = new AbortController();
  const stream = readStream(chat.answer("a"), { signal: aborter.signal });
  for await (const chunk of stream) if (chunk.turnComplete) break;
  stream.cancel();
  aborter.abort();
  assertMatches(await stream.final(), { interrupted: null, finishKind: "STOP" });
});

test("a break before the last chunk is an interruption, even if the rest had arrived", async () => {
  const stream = readStream(chat.answer("a", "b"));
  for await (const _ of stream) break;
  assertMatches(await stream.final(), { interrupted: true, error: null });
});

test("Stop does not hide an error that the consumer has seen", async () => {
  const stream = readStream(START + sse(overloaded));
  await assert.rejects(
    async () => {
      for await (const chunk of stream) if (chunk.error) stream.cancel();
    },
    { kind: "overloaded" },
  );
});

test("Stop in the middle of an event or a call leaves nothing runnable", async () => {
  const stream = readStream(channel(sse(chat.call(0, "a", "f", '{"a":')), 'data: {"choi').body);
  const final = stream.final();
  await settle();
  stream.cancel();
  assertMatches(await final, { ...STOPPED, toolCalls: [{ invalid: true, argsText: '{"a":' }] });
});

test("Stop before the response has come cancels it when it does", async () => {
  const source = channel();
  let respond;
  const stream = readStream(new Promise((resolve) => (respond = resolve)));
  stream.cancel();
  stream.cancel();
  assertMatches(await collect(stream), [STOPPED]);
  respond(new Response(source.body));
  await settle();
  assert.ok(source.isCancelled);
});

test("with a signal that has aborted, a source function is not called", async (t) => {
  const source = t.mock.fn(() => chat.answer("a"));
  const signal = AbortSignal.abort();
  assertMatches(await readStream(source, { signal }).final(), STOPPED);
  assertMatches(await readStream(Promise.resolve(source), { signal }).final(), STOPPED);
  assertMatches(await readStream(Promise.reject(signal.reason), { signal }).final(), STOPPED);
  assert.equal(source.mock.callCount(), 0);
});

test("Stop does not wait for a source that hangs, or fails, in its own cancelling", async () => {
  const never = () => new Promise(() => {});
  for (const source of [
    new ReadableStream({ cancel: never }),
    new ReadableStream({ cancel: () => Promise.reject(new Error("No.")) }),
    { [Symbol.asyncIterator]: () => ({ next: never, return: () => assert.fail("No.") }) },
  ]) {
    const stream = readStream(source);
    setImmediate(() => stream.cancel());
    assertMatches(await stream.final(), STOPPED);
  }
});

test("a source may stop its own stream", async () => {
  for (const wrap of [
    (pieces) => pieces,
    async function* (pieces) {
      for (const piece of pieces) yield piece;
    },
  ]) {
    let isClosed = false;
    function* source() {
      try {
        yield START;
        stream.cancel();
        yield sse(claude.text(0, "lo"));
        assert.fail("It was read after Stop.");
      } finally {
        isClosed = true;
      }
    }
    const timers = activeTimers();
    const stream = readStream(wrap(source()), { idleTimeoutMs: 60_000 });
    assertMatches((await collect(stream)).at(-1), STOPPED);
    assertMatches(await stream.final(), KEPT);
    await settle();
    assert.ok(isClosed);
    assert.equal(activeTimers(), timers);
  }
});

test("a TimeoutError, from the signal or the source, is a timeout", async () => {
  const timeout = new DOMException("Too slow.", "TimeoutError");
  const aborter = new AbortController();
  const source = channel(START);
  const results = [readAll(channel(START).body, { signal: aborter.signal }), readAll(source.body)];
  await settle();
  aborter.abort(timeout);
  source.fail(timeout);
  for (const { chunks, final } of await Promise.all(results)) {
    assertMatches(chunks.at(-1), TIMED_OUT);
    assertMatches(final, { ...TIMED_OUT, ...KEPT });
    assert.equal(final.error.cause, timeout);
  }
});

test("idleTimeoutMs counts silence, and a comment breaks it", async (t) => {
  const pass = fakeTime(t);
  const source = channel(START);
  const result = readAll(source.body, { idleTimeoutMs: 100 });
  for (let i = 0; i < 3; i++) {
    await pass(99);
    source.send(": still here\n\n");
  }
  await pass(99);
  assert.equal(source.isCancelled, false);
  await pass(1);
  assert.ok(source.isCancelled);
  assertMatches((await result).final, { ...TIMED_OUT, ...KEPT, errorMessage: /100 ms/ });
});

test("idleTimeoutMs covers the wait for the response", async () => {
  assertMatches((await readAll(new Promise(() => {}), { idleTimeoutMs: 1 })).final, TIMED_OUT);
});

test("idleTimeoutMs does not count the consumer's time", async (t) => {
  const pass = fakeTime(t);
  const stream = readStream(channel(chat.texts("a"), chat.answer("b")).body, { idleTimeoutMs: 100 });
  await pass(1000);
  for await (const _ of stream) await pass(1000);
  assertMatches(await stream.final(), { text: "ab", interrupted: null });
});

test("a stream that ends normally lets go of its signal", async () => {
  const { signal } = new AbortController();
  await readStream(chat.answer("a"), { signal }).final();
  await collect(readStream(chat.answer("a"), { signal }));
  await assert.rejects(readStream([1], { signal }).final(), TypeError);
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});
