// Fallback, the errors that end a run, and misuse.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AiMessage, LlmError, LlmResponse, readStream, streamRun, toResponse } from "llmweave";
import { channel } from "../support/channel.mjs";
import { collect, readAll, stored } from "../support/reading.mjs";
import { claude, overloaded, sse } from "../support/wire.mjs";
import { calls, claudeBegins, outline, refusal, resultFor, runOf, says } from "./support.mjs";

function withFallback(first, options) {
  const seen = {};
  const run = streamRun(async function* ({ signal }) {
    seen.signal = signal;
    try {
      yield first;
    } catch (error) {
      seen.caught = error;
      yield readStream(says("Second"));
    } finally {
      seen.isClosed = true;
    }
  }, options);
  return { run, seen };
}

for (const [name, [first, kind]] of Object.entries({
  "an HTTP error": [() => readStream(refusal(429)), "rate_limit"],
  "an error after only usage": [() => readStream(sse(claude.start, overloaded)), "overloaded"],
  "a failed connection": [() => readStream(() => Promise.reject(new Error("refused"))), "network"],
  "an empty body, with throwOnError off": [() => readStream("", { throwOnError: false }), "truncated"],
  silence: [() => readStream(channel().body, { idleTimeoutMs: 1 }), "timeout"],
  "a response from fromError": [() => LlmResponse.fromError(new Error("refused")), "unknown"],
})) {
  test(`a turn that fails before any content emits nothing, and is thrown at its yield: ${name}`, async () => {
    const { run, seen } = withFallback(first());
    assert.deepEqual(stored(await collect(run)), stored(await collect(readStream(says("Second")))));
    assert.ok(seen.caught instanceof LlmError);
    assert.deepEqual(
      [seen.caught.kind, seen.signal.aborted, run.totalUsage.totalTokenCount],
      [kind, false, 12],
    );
  });
}

test("a turn that fails after content ends the run, and keeps what had arrived", async () => {
  const { run, seen } = withFallback(readStream(claudeBegins("Half") + sse(overloaded)), {
    throwOnError: false,
  });
  const { error, text } = await run.final();
  assert.deepEqual([error.kind, text, error.response.text], ["overloaded", "Half", "Half"]);
  assert.deepEqual([seen.caught, seen.isClosed, seen.signal.aborted], [undefined, true, true]);
  assert.deepEqual(outline(run.messages()), ["assistant: Half (error)"]);
});

test("an uncaught failure is the last chunk's error, and is thrown past it", async () => {
  const steps = () => [calls("a"), resultFor("a"), refusal(429, "Slow down.")];
  const onError = ({ message }) => message;
  for (const run of [runOf(steps()), readStream(toResponse(runOf(steps()), { onError }))]) {
    let last;
    const reading = (async () => {
      for await (last of run);
    })();
    await assert.rejects(reading, (error) => error === last.error);
    await assert.rejects(run.final(), {
      name: "LlmError",
      kind: "rate_limit",
      status: 429,
      retryable: true,
      message: "Slow down.",
    });
    assert.deepEqual([last.partial, last.turnComplete, last.errorCode], [false, true, "RATE_LIMIT"]);
    assert.deepEqual(outline(run.messages()), ["assistant: Wait.", "tool: Sunny"]);
  }
});

test("handle() gives a run's failure to onError alone", async () => {
  const log = [];
  await runOf([says("Hi"), new Error("disk full")]).handle({
    onCompleteResponse: () => log.push("complete"),
    onError: ({ kind }) => log.push(kind),
  });
  assert.deepEqual(log, ["unknown"]);
});

test("the server has the application's exception, whatever was thrown", async () => {
  for (const cause of [new RangeError("disk full"), "disk full", { message: "disk full" }]) {
    const run = streamRun(async function* () {
      yield await Promise.reject(cause);
    });
    await assert.rejects(run.final(), {
      name: "LlmError",
      kind: "unknown",
      retryable: false,
      message: "disk full",
      cause,
    });
  }
});

for (const format of ["llmweave", "openai-chat", "ai-sdk-ui"]) {
  test(`the message of the application's exception stays on the server: ${format}`, async () => {
    const secret = new Error("postgres://user:hunter2", { cause: new Error("hunter2") });
    for (const steps of [
      [secret],
      [says("Hi"), secret],
      [LlmResponse.fromError(secret)],
      [new LlmResponse({ error: secret })],
    ]) {
      const body = await toResponse(runOf(steps), { format }).text();
      assert.doesNotMatch(body, /hunter2/);
      assert.match(body, /The server failed; the details stay there\./);
    }
    assert.doesNotMatch(
      await toResponse(runOf([refusal(401, "Bad key hunter2")]), { format }).text(),
      /hunter2/,
    );
  });
}

test("an LlmError of the application's own reaches the far end", async () => {
  const run = runOf([new LlmError("You are out of credit.", { kind: "quota" })]);
  const { error } = (await readAll(toResponse(run))).final;
  assert.deepEqual([error.kind, error.message], ["quota", "You are out of credit."]);
});

test("streamRun names the fix for what is no generator function", () => {
  const generator = (async function* () {})();
  assert.throws(() => streamRun(generator), { name: "TypeError", message: /not what calling it gives/ });
  assert.throws(() => streamRun(async () => {}), { name: "TypeError", message: /async function\* / });
  assert.throws(() => streamRun(function* () {}, { signal: new AbortController() }), /AbortSignal/);
});

test("a step of the wrong kind is a TypeError, and closes the generator", async () => {
  const taken = readStream(says("Hi"));
  taken.turns();
  for (const [step, message] of [
    ["Hi", /A run yields .*; got String/],
    [undefined, /got Undefined/],
    [new Response(""), /got Response/],
    [new AiMessage("Hi"), /A run yields an LlmStream/],
    [{ event: " " }, /\{ event, data \}/],
    [{ event: "count", data: 1n }, /BigInt/],
    [new LlmResponse({ partial: true, text: "Hi" }), /write `yield stream`/],
    [taken, /one consumer/],
    [readStream([5]), /pieces are bytes/],
  ]) {
    const { run, seen } = withFallback(step, { throwOnError: false });
    await assert.rejects(run.final(), { name: "TypeError", message });
    await new Promise(setImmediate);
    assert.deepEqual([seen.caught, seen.isClosed, seen.signal.aborted], [undefined, true, true]);
  }
});

test("a run has one consumer", () => {
  const run = runOf([]);
  toResponse(run);
  assert.throws(() => run.turns(), { name: "TypeError", message: /one consumer/ });
});
