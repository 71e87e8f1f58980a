// coalesceMs and timing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream } from "llmweave";
import { activeTimers, channel, fakeTime, settle } from "../support/channel.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { checkChunks } from "../support/invariants.mjs";
import { assertMatches } from "../support/matches.mjs";
import { readAll, split, stored } from "../support/reading.mjs";
import { chat, lines, live, overloaded, sse } from "../support/wire.mjs";

function watch(source, options) {
  const stream = readStream(source.body, { throwOnError: false, ...options });
  const chunks = [];
  const done = (async () => {
    for await (const chunk of stream) chunks.push(chunk);
  })();
  return { stream, chunks, done };
}

test("the first delta goes out at once, and those within the window as one", async (t) => {
  const pass = fakeTime(t);
  const source = channel(chat.texts("a"));
  const { chunks, stream, done } = watch(source, { coalesceMs: 50 });
  for (const text of "bcd") {
    await pass(10);
    source.send(chat.texts(text));
  }
  await pass(19);
  assertMatches(chunks, [{ text: "a" }]);
  assert.equal(stream.snapshot().text, "a");
  await pass(1);
  assertMatches(chunks, [{ text: "a" }, { text: "bcd", content: { parts: [{ text: "bcd" }] } }]);
  await pass(50);
  source.send(chat.texts("e"));
  await settle();
  assert.equal(chunks.at(-1).text, "e");
  stream.cancel();
  await done;
});

test("no ending waits for the window, loses what it holds, or leaves its timer", async () => {
  const timers = activeTimers();
  for (const end of [
    (source) => source.close(),
    (source) => source.fail(new Error("Reset.")),
    (_, stream) => stream.cancel(),
  ]) {
    const source = channel(chat.texts("a"), chat.texts("b"), chat.texts("c"));
    const { chunks, stream, done } = watch(source, { coalesceMs: 60_000 });
    await settle();
    end(source, stream);
    await done;
    assertMatches(chunks, [{ text: "a" }, { text: "bc" }, { turnComplete: true }]);
    assert.equal(activeTimers(), timers);
  }
});

test("an answer that ended within the window is whole, whatever becomes of its connection", async () => {
  const source = channel(chat.texts("a"), chat.answer("b"));
  const { stream, done } = watch(source, { coalesceMs: 60_000, idleTimeoutMs: 5 });
  await done;
  assertMatches(await stream.final(), { text: "ab", error: null, interrupted: null });
});

test("merged fragments have the latest value, and kinds of content stay apart", async () => {
  const body =
    sse(chat.delta({ reasoning: "a" }), chat.delta({ reasoning: "b" })) +
    chat.texts("[1,", "2]") +
    sse(chat.call(0, "a", "f", '{"a"'), chat.call(0, "", "", ":1}"), overloaded);
  const { chunks } = await readAll(body, { coalesceMs: 5, partialJson: true });
  assertMatches(chunks.slice(0, 3), [
    { thinking: "ab", content: { parts: [{ text: "ab", thought: true }] } },
    { text: "[1,2]", object: [1, 2] },
    { partialToolCall: { name: "f", partialArguments: '{"a":1}', args: { a: 1 } } },
  ]);
});

test("coalescing changes no fixture's result", async (t) => {
  for (const { name, bytes, status, options } of fixtures()) {
    await t.test(name, async () => {
      const plain = await checkChunks(bytes, { ...options, status });
      for (const source of [bytes, split(bytes, 200)]) {
        assert.deepEqual(
          stored(await checkChunks(source, { ...options, status, coalesceMs: 1 })),
          stored(plain),
        );
      }
    });
  }
});

function fakeClock(t) {
  let now = 5000;
  t.mock.method(performance, "now", () => now);
  return async (ms, source, text) => {
    now += ms;
    source.send(text);
    await settle();
  };
}

test("timing counts to the first content, and tokens from there", async (t) => {
  const after = fakeClock(t);
  const source = channel();
  const { stream } = watch(source);
  await after(100, source, sse(chat.delta({ role: "assistant", content: "" }), chat.usage(9, 0)));
  assert.deepEqual(stream.timing, {});
  await after(200, source, sse(chat.delta({ reasoning: "Hm" })));
  assert.deepEqual(stream.timing, { timeToFirstTokenMs: 300 });
  await after(2000, source, sse(chat.usage(9, 50)) + chat.answer("a"));
  assert.deepEqual(stream.timing, { timeToFirstTokenMs: 300, durationMs: 2300, tokensPerSecond: 25 });
});

test("an answer in one piece was generated during the wait", async (t) => {
  const after = fakeClock(t);
  const source = channel();
  const { stream } = watch(source);
  await after(500, source, sse(chat.usage(9, 50)) + chat.answer("a"));
  assert.deepEqual(stream.timing, { timeToFirstTokenMs: 500, durationMs: 500, tokensPerSecond: 100 });
});

test("a whole body's rate is not that of reading it", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const body = { ...chat.usage(9, 50), choices: [{ message: { content: "a" }, finish_reason: "stop" }] };
  const stream = readStream(
    (function* () {
      now = 499;
      yield JSON.stringify(body);
      now = 500;
    })(),
  );
  await stream.final();
  assert.equal(Math.round(stream.timing.tokensPerSecond), 100);
});

test("a turn without usage has no rate, whatever the turn before had", async (t) => {
  const after = fakeClock(t);
  const source = channel();
  const { stream } = watch(source);
  await after(100, source, lines(live.text("a")));
  await after(100, source, lines({ ...live.end, usageMetadata: { responseTokenCount: 5 } }));
  assert.equal(stream.timing.tokensPerSecond, 50);
  await after(100, source, lines(live.text("b"), live.end));
  assert.deepEqual(stream.timing, { timeToFirstTokenMs: 100, durationMs: 300 });
  stream.cancel();
});
