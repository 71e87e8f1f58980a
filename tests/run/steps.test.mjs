// What a run's generator may yield, and what each consumer gets for it.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AiMessage,
  aggregate,
  LlmResponse,
  parseResponse,
  readStream,
  streamRun,
  ToolExecutionResultMessage,
  toResponse,
} from "llmweave";
import { z } from "zod";
import { channel, settle } from "../support/channel.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { collect, joined, stored } from "../support/reading.mjs";
import { chat, lines, live, sse } from "../support/wire.mjs";
import { calls, outline, resultFor, runOf, STATUS, says, TOOL_RUN, TOOL_RUN_OUTLINE } from "./support.mjs";

/** The same run as the server reads it, and as the far end does. */
const bothEnds = (steps) => [runOf(steps()), readStream(toResponse(runOf(steps())))];

test("a stream gives its own chunks, and only a turn's last is not partial", async () => {
  for (const run of bothEnds(() => TOOL_RUN)) {
    assert.deepEqual(
      stored(await collect(run)),
      stored([
        ...(await collect(readStream(TOOL_RUN[0]))),
        new LlmResponse({ partial: true, ...STATUS }),
        new LlmResponse({ partial: true, toolResult: resultFor("a") }),
        ...(await collect(readStream(TOOL_RUN[3]))),
      ]),
    );
    assert.deepEqual(outline(run.messages()), TOOL_RUN_OUTLINE);
    assert.deepEqual(
      run.messages().map((message) => message.constructor),
      [AiMessage, ToolExecutionResultMessage, AiMessage],
    );
  }
});

test("turns() gives each turn, and final() the last", async () => {
  for (const run of bothEnds(() => [...TOOL_RUN, STATUS])) {
    const turns = await collect(run.turns());
    assert.deepEqual(stored(turns), stored([parseResponse(TOOL_RUN[0]), parseResponse(TOOL_RUN[3])]));
    assert.equal(await run.final(), turns[1]);
  }
});

test("final() waits for the generator's end", async () => {
  let finish;
  const run = streamRun(async function* () {
    yield readStream(says("Hi"));
    await new Promise((resolve) => (finish = resolve));
  });
  const final = run.final();
  assert.equal(await Promise.race([final, settle()]), undefined);
  finish();
  assert.equal((await final).text, "Hi");
});

test("handle() hears every turn, and completes once", async () => {
  for (const run of bothEnds(() => [calls("a"), resultFor("a"), calls("b"), resultFor("b"), says("Done.")])) {
    const log = [];
    await run.handle({
      onPartialResponse: (text) => log.push(text),
      onCompleteToolCall: ({ index, toolExecutionRequest }) =>
        log.push(`${index} ${toolExecutionRequest.id}`),
      onCompleteResponse: ({ aiMessage }) => log.push(`complete: ${aiMessage.text}`),
    });
    assert.deepEqual(log, ["Wait.", "0 a", "Wait.", "0 b", "Done.", "complete: Done."]);
  }
});

test("snapshot() is aggregate(chunks) after every chunk", async () => {
  for (const run of bothEnds(() => [STATUS, ...TOOL_RUN, STATUS])) {
    const chunks = [];
    for await (const chunk of run) {
      chunks.push(chunk);
      assert.deepEqual(stored(run.snapshot()), stored(aggregate(chunks)));
      assert.deepEqual(stored(run.snapshot()), stored(aggregate(stored(chunks))));
    }
    assert.equal(aggregate(chunks).text, "It is sunny.");
  }
});

test("a whole response is a turn that loses nothing", async () => {
  for (const { name, bytes, status, headers, options } of fixtures()) {
    const response = parseResponse(bytes, { status, headers, ...options });
    const final = await runOf([response], { throwOnError: false }).final();
    if (response.error && !response.content)
      assert.deepEqual(stored(final.error), stored(response.error), name);
    else assert.deepEqual(stored(final), stored(response), name);
  }
});

test("a fake model needs only text or calls", async () => {
  const toolCalls = [{ id: "a", name: "f", args: { n: 1 } }];
  const run = runOf([new LlmResponse({ toolCalls }), resultFor("a"), new LlmResponse({ text: "Hi" })]);
  const turns = await collect(run.turns());
  assert.deepEqual(
    turns.map(({ finishKind }) => finishKind),
    ["TOOL_EXECUTION", "STOP"],
  );
  assert.deepEqual(run.messages()[0].toolCalls, [{ id: "a", name: "f", arguments: '{"n":1}' }]);
  assert.equal(run.messages()[2].text, "Hi");
});

test("a whole response that has an ending is not given a normal stop", async () => {
  for (const ending of [{ finishKind: "LENGTH" }, { errorCode: "UNKNOWN_ERROR" }, { interrupted: true }]) {
    const final = await runOf([new LlmResponse({ text: "Hi", ...ending })]).final();
    assert.deepEqual(stored(final), { ...stored(final), ...ending });
    assert.equal(final.finishReason, undefined);
  }
});

test("a turn keeps its object, from a schema or a cache", async () => {
  const schema = z.object({ n: z.string().transform(async (text) => Number(text)) });
  const steps = () => [
    readStream(says('{"n":', '"1"}'), { schema }),
    new LlmResponse({ text: "[2]", object: [2] }),
  ];
  for (const run of bothEnds(steps)) {
    assert.deepEqual(
      (await collect(run.turns())).map(({ object }) => object),
      [{ n: 1 }, [2]],
    );
  }
});

test("an event's data is any JSON, as it was when yielded", async () => {
  const values = [
    undefined,
    null,
    false,
    0,
    "",
    "a\u0000\n😀",
    [],
    JSON.parse('{"__proto__":{"error":"x"}}'),
  ];
  for (const run of bothEnds(() => values.map((data) => ({ event: "error", data })))) {
    const chunks = await collect(run);
    assert.deepEqual(
      chunks.slice(0, -1).map(({ event, data }) => [event, data]),
      values.map((data) => ["error", data]),
    );
  }
  const chunks = await collect(
    streamRun(function* () {
      for (const data = { n: 0 }; data.n < 2; data.n++) yield { event: "count", data };
    }),
  );
  assert.deepEqual([chunks[0].data, chunks[1].data], [{ n: 0 }, { n: 1 }]);
});

test("a tool's result keeps all its members", async () => {
  const result = new ToolExecutionResultMessage({
    id: "a",
    toolName: "f",
    text: "cut \ud83d",
    parts: [{ inlineData: { mimeType: "image/png", data: "AAAA" } }],
    isError: true,
    metadata: { ms: 3 },
    cache: true,
  });
  for (const run of bothEnds(() => [result])) {
    const [chunk] = await collect(run);
    assert.deepEqual([chunk.toolResult, ...run.messages()], [result, result]);
    assert.deepEqual(LlmResponse.fromJSON(JSON.stringify(chunk)).toolResult, result);
  }
});

test("a run with no turn ends in an empty one, which is no message", async () => {
  for (const run of bothEnds(() => [])) {
    assert.deepEqual(stored(await collect(run)), [{ llmweave: 1, partial: false, turnComplete: true }]);
    assert.deepEqual([run.messages(), run.totalUsage], [[], undefined]);
  }
});

test("a run and a socket give all their turns", async () => {
  const socket = lines(live.text("one"), live.end, live.text("two"), live.end);
  for (const run of bothEnds(() => [runOf(TOOL_RUN), socket, says("three")])) {
    await run.final();
    assert.deepEqual(outline(run.messages()), [
      ...TOOL_RUN_OUTLINE,
      "assistant: one",
      "assistant: two",
      "assistant: three",
    ]);
  }
});

test("a turn that the generator's code stops does not stop the run", async () => {
  const step = readStream(channel(chat.texts("Too long")).body);
  const run = runOf([step, says("Short")]);
  const chunks = collect(run);
  await settle();
  step.cancel();
  assert.equal(joined(await chunks), "Too longShort");
  assert.deepEqual(outline(run.messages()), ["assistant: Too long (stopped)", "assistant: Short"]);
});

test("a single call has messages() and totalUsage too", async () => {
  const stream = readStream(chat.texts("Hi") + chat.end("length"));
  assert.deepEqual(stream.messages(), []);
  await stream.final();
  assert.deepEqual(outline(stream.messages()), ["assistant: Hi (length)"]);
  const counted = readStream(says("Hi"));
  assert.deepEqual((await counted.final()).tokenUsage, counted.totalUsage);
});

test("to yield a turn gives its answer, and a plain tool message is a result", async () => {
  const run = streamRun(async function* () {
    const { toolCalls } = yield readStream(calls("a"));
    yield { role: "tool", id: toolCalls[0].id, output: { n: 1 } };
    const { text } = yield new LlmResponse({ text: "Whole" });
    const nested = yield runOf([says("First"), says(`${text} again`), STATUS]);
    yield new LlmResponse({ text: `${nested.text}!` });
  });
  assert.equal((await run.final()).text, "Whole again!");
  assert.deepEqual(run.messages()[1], new ToolExecutionResultMessage({ id: "a", output: { n: 1 } }));
});

test("a turn may have any number of counts before its content", async () => {
  const counts = Array.from({ length: 150_000 }, (_, count) => sse(chat.usage(1, count + 1)));
  assert.equal((await runOf([counts.join("") + says("Hi")]).final()).text, "Hi");
});
