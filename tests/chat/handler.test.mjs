import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { readStream } from "llmweave";

const event = (delta, finish_reason, index = 0) =>
  `data: ${JSON.stringify({ choices: [{ index, delta, finish_reason }] })}\n\n`;
const fragment = (index, id, text) =>
  event({ tool_calls: [{ index, id, function: { name: id && "f", arguments: text } }] });
const words = ["a", "b", "c"].map((content) => event({ content }));
const END = event({}, "stop");

/** Logs each callback. `overrides` run after their entry. */
function recorder(overrides = {}) {
  const log = [];
  const summaries = {
    onPartialResponse: (text) => text,
    onPartialThinking: ({ text }) => `think ${text}`,
    onPartialToolCall: ({ index, id, partialArguments }) => `part ${index} ${id} ${partialArguments}`,
    onCompleteToolCall: ({ index, toolExecutionRequest: call }) =>
      `call ${index} ${call.id} ${call.arguments}`,
    onCompleteResponse: ({ metadata }) => (metadata.interrupted ? "stopped" : metadata.finishReason),
    onError: (error) => `error ${error.kind ?? error.message}`,
  };
  const entries = Object.entries(summaries).map(([name, summarise]) => [
    name,
    (value, context) => {
      log.push(summarise(value));
      return overrides[name]?.(value, context);
    },
  ]);
  return { log, handler: Object.fromEntries(entries) };
}

test("callbacks come in order; an invalid call and other candidates are left out", async () => {
  const { log, handler } = recorder();
  await readStream([
    event({ reasoning_content: "hm" }),
    words[0],
    event({ content: "other" }, "stop", 1),
    fragment(3, "x", "{bad"),
    words[1],
    fragment(7, "y", '{"a"'),
    fragment(7, undefined, ":1}"),
    END,
  ]).handle(handler);
  assert.deepEqual(log, [
    "think hm",
    "a",
    "part 0 x {bad",
    "b",
    'part 1 y {"a"',
    "part 1 y :1}",
    'call 1 y {"a":1}',
    "TOOL_EXECUTION",
  ]);
});

test("calls that arrive whole are counted from 0", async () => {
  const { log, handler } = recorder();
  const parts = [
    { text: "a" },
    { functionCall: { id: "x", name: "f" } },
    { functionCall: { id: "y", name: "f", args: { a: 1 } } },
  ];
  await readStream([{ candidates: [{ content: { parts }, finishReason: "STOP" }] }]).handle(handler);
  assert.deepEqual(
    log.filter((entry) => entry.startsWith("call")),
    ["call 0 x {}", 'call 1 y {"a":1}'],
  );
});

test("a returned promise holds back the source, even while final() is awaited", async () => {
  let pulled = 0;
  const pulledAt = [];
  const stream = readStream(
    (function* () {
      for (const piece of [...words, END]) {
        pulled++;
        yield piece;
      }
    })(),
  );
  const handled = stream.handle({ onPartialResponse: () => tick().then(() => pulledAt.push(pulled)) });
  assert.equal((await stream.final()).text, "abc");
  await handled;
  assert.deepEqual(pulledAt, [1, 2, 3]);
});

for (const way of ["handle", "stream", "signal"]) {
  test(`after a cancel through the ${way}, only onCompleteResponse runs`, async () => {
    const controller = new AbortController();
    const stream = readStream([words.join("") + fragment(0, "x", "{}") + END], { signal: controller.signal });
    const states = [];
    const { log, handler } = recorder({
      onPartialResponse(_text, { streamingHandle }) {
        states.push(streamingHandle.isCancelled);
        if (way === "signal") controller.abort();
        else (way === "handle" ? streamingHandle : stream).cancel();
        states.push(streamingHandle.isCancelled);
      },
    });
    await stream.handle(handler);
    assert.deepEqual(
      [log, states],
      [
        ["a", "stopped"],
        [false, true],
      ],
    );
  });
}

test("a failure goes to onError, or else rejects", async () => {
  for (const throwOnError of [true, false]) {
    const { log, handler } = recorder();
    await readStream(words, { throwOnError }).handle(handler);
    assert.deepEqual(log, ["a", "b", "c", "error truncated"]);
    await assert.rejects(readStream(words, { throwOnError }).handle({}), { kind: "truncated" });
  }
});

test("a callback that throws cancels the source and reaches onError", async () => {
  let isCancelled = false;
  const source = new ReadableStream({
    start: (controller) => controller.enqueue(words.join("")),
    cancel() {
      isCancelled = true;
    },
  });
  const { log, handler } = recorder({ onPartialResponse: () => Promise.reject(new Error("mine")) });
  await readStream(source).handle(handler);
  assert.deepEqual([log, isCancelled], [["a", "error mine"], true]);
});

test("nothing follows onCompleteResponse, even if it throws", async () => {
  const { log, handler } = recorder({ onCompleteResponse: () => Promise.reject(new Error("mine")) });
  await assert.rejects(readStream([END]).handle(handler), /mine/);
  assert.deepEqual(log, ["STOP"]);
});

test("misuse rejects, and does not reach onError", async () => {
  const { log, handler } = recorder();
  const stream = readStream([END]);
  await assert.rejects(
    stream.handle(() => {}),
    /object of callbacks/,
  );
  await stream.handle({});
  await assert.rejects(stream.handle(handler), /one consumer/);
  assert.deepEqual(log, []);
});
