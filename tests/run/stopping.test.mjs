// Stop, at every point of a run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream, streamRun, toResponse } from "llmweave";
import { activeTimers, channel, fakeTime, settle } from "../support/channel.mjs";
import { collect, stored } from "../support/reading.mjs";
import { chat, overloaded, sse } from "../support/wire.mjs";
import {
  aborted,
  calls,
  claudeBegins,
  comparable,
  outline,
  resultFor,
  runOf,
  STATUS,
  says,
  TOOL_RUN,
} from "./support.mjs";

const TIMEOUT = new DOMException("Too slow.", "TimeoutError");

/** Takes one turn from `source`, and logs what its generator sees. */
function watchedRun(source, options, turnOptions = () => ({})) {
  const log = [];
  const run = streamRun(async function* ({ signal }) {
    try {
      yield readStream(source, turnOptions(signal));
      log.push("went on");
    } catch {
      log.push("caught");
    } finally {
      log.push(`finally, aborted: ${signal.aborted}`);
    }
  }, options);
  return { run, log };
}

const STOPS = {
  "cancel()": ({ run }) => run.cancel(),
  "the signal": ({ aborter }) => aborter.abort(),
  "the client's leaving": ({ far }) => far.cancel(),
};

for (const [name, stop] of Object.entries(STOPS)) {
  test(`${name} cancels the turn, aborts the signal and runs only the generator's finally`, async () => {
    for (const turnOptions of [() => ({}), (signal) => ({ signal })]) {
      const source = channel(claudeBegins("Half"));
      const aborter = new AbortController();
      const { run, log } = watchedRun(source.body, { signal: aborter.signal }, turnOptions);
      const far = readStream(toResponse(run));
      const turns = collect(far.turns());
      await settle();
      stop({ run, aborter, far });
      const final = await run.final();
      assert.deepEqual([final.text, final.interrupted, source.isCancelled], ["Half", true, true]);
      assert.deepEqual(log, ["finally, aborted: true"]);
      assert.deepEqual(
        (await turns).map(({ text, interrupted }) => [text, interrupted]),
        [["Half", true]],
      );
      assert.deepEqual(outline(run.messages()), ["assistant: Half (stopped)"]);
      assert.deepEqual(
        comparable([far.messages(), far.totalUsage]),
        comparable([run.messages(), run.totalUsage]),
      );
    }
  });
}

test("break after any chunk ends the run there", async () => {
  const count = (await collect(runOf(TOOL_RUN))).length;
  const timers = activeTimers();
  for (let stopAt = 1; stopAt <= count; stopAt++) {
    const log = [];
    const run = streamRun(async function* ({ signal }) {
      try {
        for (const step of TOOL_RUN) {
          yield typeof step === "string" ? readStream(step.split(/(?<=\n\n)/)) : step;
          log.push("went on");
        }
      } finally {
        log.push(`finally, aborted: ${signal.aborted}`);
      }
    });
    let seen = 0;
    for await (const _ of run) {
      log.length = 0;
      if (++seen === stopAt) break;
    }
    const { interrupted, error } = await run.final();
    assert.deepEqual(
      [interrupted, error, log],
      [true, undefined, ["finally, aborted: true"]],
      `at ${stopAt}`,
    );
  }
  assert.equal(activeTimers(), timers);
});

test("after a Stop at any moment, the far end has the server's messages, counts and ending", async () => {
  const endings = new Set();
  for (const inPieces of [false, true]) {
    for (let ticks = 0, isOver = false; !isOver; ticks++) {
      const steps = TOOL_RUN.map((step) =>
        inPieces && typeof step === "string" ? channel(...step.split(/(?<=\n\n)/)).body : step,
      );
      const run = runOf(steps);
      const far = readStream(toResponse(run));
      const final = far.final();
      for (let tick = 0; tick < ticks; tick++) await null;
      run.cancel();
      isOver = !(await final).interrupted;
      assert.deepEqual(
        comparable([await final, far.messages(), far.totalUsage]),
        comparable([await run.final(), run.messages(), run.totalUsage]),
        `after ${ticks} ticks`,
      );
      endings.add(outline(run.messages()).at(-1));
    }
  }
  for (const ending of [
    undefined,
    "assistant: Wait. (stopped)",
    "tool: Sunny",
    "assistant: It is  (stopped)",
  ])
    assert.ok(endings.has(ending), ending);
});

test("Stop reaches the far end even if the turn's end had arrived unread", async () => {
  for (const wrap of [(step) => step, (step) => runOf([step, says("Never")])]) {
    const source = channel(chat.texts("Hi"));
    const stream = wrap(readStream(source.body, { coalesceMs: 60_000 }));
    const far = readStream(toResponse(stream));
    const final = far.final();
    await settle();
    source.send(chat.end());
    await settle();
    stream.cancel();
    assert.equal((await final).interrupted, true);
    assert.deepEqual(comparable(far.messages()), comparable(stream.messages()));
  }
});

test("a run that is stopped before it is read never starts", async () => {
  const run = streamRun(
    async function* () {
      yield assert.fail("started");
    },
    { signal: AbortSignal.abort() },
  );
  assert.deepEqual(stored(await collect(run)), [
    { llmweave: 1, partial: false, turnComplete: true, interrupted: true },
  ]);
});

test("Stop while a tool runs is no failure, though the tool throws", async () => {
  const run = streamRun(async function* ({ signal }) {
    yield readStream(calls("a"));
    await aborted(signal);
    signal.throwIfAborted();
  });
  const turns = collect(run.turns());
  await settle();
  run.cancel();
  assert.deepEqual(
    (await turns).map(({ text, interrupted }) => [text, interrupted]),
    [
      ["Wait.", undefined],
      [undefined, true],
    ],
  );
  assert.deepEqual(outline(run.messages()), ["assistant: Wait. (stopped)"]);
});

test("what a generator yields after Stop is dropped, and a stream is cancelled", async () => {
  const source = channel();
  for (const late of [resultFor("a"), readStream(source.body)]) {
    const run = streamRun(async function* ({ signal }) {
      await aborted(signal);
      yield late;
    });
    const chunks = collect(run);
    await settle();
    run.cancel();
    assert.deepEqual([(await chunks).length, run.messages()], [1, []]);
  }
  assert.equal(source.isCancelled, true);
});

test("a generator that heeds no signal delays the end only briefly", async (t) => {
  const pass = fakeTime(t);
  const run = streamRun(async function* () {
    yield await new Promise(() => {});
  });
  const final = run.final();
  await settle();
  run.cancel();
  await pass(250);
  assert.equal((await final).interrupted, true);
});

test("a generator may stop its own run, and its finally may throw", async () => {
  const log = [];
  const run = streamRun(function* () {
    try {
      run.cancel();
      yield STATUS;
    } finally {
      log.push("finally");
      assert.fail("ignored");
    }
  });
  assert.deepEqual([(await run.final()).interrupted, log], [true, ["finally"]]);
});

test("the generator's finally can store messages(), after Stop and after an error", async () => {
  for (const [end, expected] of [
    [(run) => run.cancel(), "assistant: Half (stopped)"],
    [(_, source) => source.send(sse(overloaded)), "assistant: Half (error)"],
  ]) {
    const source = channel(claudeBegins("Half"));
    let saved;
    const run = streamRun(function* () {
      try {
        yield readStream(source.body);
      } finally {
        saved = run.messages();
      }
    });
    const body = toResponse(run).text();
    await settle();
    end(run, source);
    await body;
    assert.deepEqual(outline(saved), [expected]);
  }
});

test("a signal's timeout is kind timeout wherever it falls, and no fallback follows", async () => {
  const sources = {
    "before content": "",
    "in content": chat.texts("Hi"),
    "in an answer that has arrived": says("a", "b"),
  };
  for (const [name, sent] of Object.entries(sources)) {
    const aborter = new AbortController();
    const { run, log } = watchedRun(channel(sent).body, { signal: aborter.signal, throwOnError: false });
    run[Symbol.asyncIterator]().next();
    await settle();
    aborter.abort(TIMEOUT);
    const { error, interrupted } = await run.final();
    assert.deepEqual([error?.kind, interrupted, log], ["timeout", true, ["finally, aborted: true"]], name);
  }
  await assert.rejects(runOf([], { signal: AbortSignal.abort(TIMEOUT) }).final(), {
    kind: "timeout",
    retryable: true,
  });
});

test("Stop after the end changes nothing", async () => {
  const { run, log } = watchedRun(says("Hi"));
  const final = await run.final();
  run.cancel();
  assert.deepEqual([final.interrupted, log], [undefined, ["went on", "finally, aborted: false"]]);
});
