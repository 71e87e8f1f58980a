import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeRequest, readStream } from "llmweave";
import { activeTimers, channel, fakeTime, settle } from "../support/channel.mjs";
import { checkChunks } from "../support/invariants.mjs";
import { assertMatches } from "../support/matches.mjs";
import { joined, readAll } from "../support/reading.mjs";
import { chat, claude, overloaded, sse } from "../support/wire.mjs";

const LONGEST_BACKOFF_MS = 8000;
const answer = () => chat.answer("Hi");
const refusal = (status, headers) => () => new Response("", { status, headers });

/** A source function that goes through `attempts`, and repeats the last. */
function scripted(...attempts) {
  const source = (context) => {
    source.calls.push(context);
    return (attempts[context.attempt] ?? attempts.at(-1))(context);
  };
  source.calls = [];
  return source;
}

async function readPatiently(t, source, options) {
  const pass = fakeTime(t);
  const result = readAll(source, options);
  for (let i = 0; i < 8; i++) await pass(LONGEST_BACKOFF_MS);
  return result;
}

const RETRIED = {
  "a 429": refusal(429),
  "a 400 with x-should-retry": refusal(400, { "x-should-retry": "true" }),
  "a rejected fetch": () => Promise.reject(new TypeError("fetch failed")),
  "a throw": () => assert.fail("No route."),
  "an empty body": () => "",
  "a stall": () => channel().body,
  "an error after usage alone": () => sse(claude.start, overloaded),
  "a cut after the role": () => sse(chat.delta({ role: "assistant", content: "" })),
};

for (const [name, failure] of Object.entries(RETRIED)) {
  test(`${name} is retried, and leaves no trace`, async (t) => {
    const source = scripted(failure, failure, answer);
    const { chunks, final } = await readPatiently(t, source, { retries: 2, idleTimeoutMs: 100 });
    assertMatches(chunks, [{ text: "Hi" }, { turnComplete: true, error: null }]);
    assertMatches(final, { text: "Hi", id: "c1", tokenUsage: null, interrupted: null, error: null });
    assertMatches(
      source.calls,
      [0, 1, 2].map((attempt) => ({ attempt, lastEventId: null, signal: { aborted: attempt < 2 } })),
    );
  });
}

const FINAL = {
  "a 401": [refusal(401), { error: { kind: "authentication" } }],
  "a 503 with x-should-retry: false": [
    refusal(503, { "x-should-retry": "false" }),
    { error: { status: 503 } },
  ],
  "a cut after text": [() => chat.texts("H"), { text: "H", error: { kind: "truncated" } }],
  "an error after thinking": [() => sse(chat.delta({ reasoning: "H" }), overloaded), { thinking: "H" }],
  "an error after a call's start": [
    () => sse(chat.call(0, "a", "f", "{"), overloaded),
    { toolCalls: [{ id: "a" }] },
  ],
  "an AbortError": [
    () => Promise.reject(new DOMException("", "AbortError")),
    { interrupted: true, error: null },
  ],
  "an answer without content": [
    () => sse(chat.usage(1, 0)) + chat.end(),
    { tokenUsage: { inputTokenCount: 1 } },
  ],
};

for (const [name, [attempt, expected]] of Object.entries(FINAL)) {
  test(`${name} is not retried`, async (t) => {
    const source = scripted(attempt, answer);
    const { chunks, final } = await readPatiently(t, source, { retries: 2 });
    assertMatches(final, expected);
    assert.equal(joined(chunks), final.text ?? "");
    assert.equal(source.calls.length, 1);
  });
}

test("by default nothing is retried", async () => {
  await assert.rejects(readStream(scripted(refusal(503), answer)).final(), { kind: "overloaded" });
});

test("when the retries run out, the last failure is the result", async (t) => {
  const source = scripted(refusal(503), refusal(429), refusal(500), answer);
  const { chunks } = await readPatiently(t, Promise.resolve(source), { retries: 2 });
  assertMatches(chunks, [{ error: { status: 500 } }]);
});

test("a retry never comes before retryAfterMs", async (t) => {
  const pass = fakeTime(t);
  const source = scripted(refusal(429, { "retry-after": "20" }), answer);
  const final = readStream(source, { retries: 1, idleTimeoutMs: 100 }).final();
  await pass(19_999);
  assert.equal(source.calls.length, 1);
  await pass(2002);
  assert.equal((await final).text, "Hi");
});

test("a delay past maxRetryDelayMs, an hour by default, is reported and not slept", async (t) => {
  const pass = fakeTime(t);
  for (const [seconds, maxRetryDelayMs, expected] of [
    [3600, undefined, { text: "Hi" }],
    [3601, undefined, { error: { kind: "rate_limit", retryAfterMs: 3_601_000 } }],
    [3601, Infinity, { text: "Hi" }],
    [2, 1000, { error: { retryAfterMs: 2000 } }],
  ]) {
    const source = scripted(refusal(429, { "retry-after": seconds }), answer);
    const result = readAll(source, { retries: 1, maxRetryDelayMs });
    await pass(seconds * 1200);
    assertMatches((await result).final, expected);
  }
});

test("our own TypeError in a source is misuse, and is not retried", async () => {
  const encode = () => encodeRequest({ messages: [] }, { dialect: "anthropic" });
  async function* iterator() {
    yield encode();
  }
  for (const source of [scripted(encode), scripted(iterator)]) {
    await assert.rejects(readAll(source, { retries: 2 }), { name: "TypeError", code: "ERR_LLMWEAVE" });
    assert.equal(source.calls.length, 1);
  }
});

test("the wait doubles, with jitter", async (t) => {
  const pass = fakeTime(t);
  const sources = Array.from({ length: 40 }, () => scripted(refusal(503), refusal(503), answer));
  const finals = sources.map((source) => readStream(source, { retries: 2 }).final());
  const callCounts = () => [...new Set(sources.map(({ calls }) => calls.length))].sort();
  for (const [ms, expected] of [
    [249, [1]],
    [126, [1, 2]],
    [125, [2]],
    [374, [2]],
    [626, [3]],
  ]) {
    await pass(ms);
    assert.deepEqual(callCounts(), expected);
  }
  await Promise.all(finals);
});

test("Stop during the wait ends it, and leaves no timer", async () => {
  for (const reason of [undefined, new DOMException("", "TimeoutError")]) {
    const timers = activeTimers();
    const aborter = new AbortController();
    const source = scripted(refusal(429, { "retry-after": "600" }));
    const result = readAll(source, { retries: 5, signal: aborter.signal });
    await settle();
    aborter.abort(reason);
    assertMatches((await result).chunks, [{ interrupted: true, error: reason ? { kind: "timeout" } : null }]);
    assert.equal(source.calls.length, 1);
    assert.equal(activeTimers(), timers);
  }
});

test("Stop aborts the attempt's signal, and the usage that was held back goes out", async () => {
  const source = scripted(() => channel(sse(claude.start)).body);
  const stream = readStream(source, { retries: 1 });
  const final = stream.final();
  await settle();
  stream.cancel();
  assertMatches(await final, { interrupted: true, tokenUsage: { inputTokenCount: 12 } });
  assert.ok(source.calls[0].signal.aborted);
});

test("snapshots follow the chunks that were held back", async () => {
  const pieces = [sse(chat.usage(1, 0)), sse(chat.usage(2, 0)), sse(chat.usage(3, 0)), chat.answer("a", "b")];
  assertMatches(await checkChunks(() => pieces, { retries: 1 }), [{ text: "ab" }]);
});
