// Rules 1, 3 and 9: who gets the chunks, and at what pace.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LlmError, readStream } from "llmweave";
import { channel, settle } from "../support/channel.mjs";
import { assertMatches } from "../support/matches.mjs";
import { collect, joined, readAll } from "../support/reading.mjs";
import { chat, claude, overloaded, sse } from "../support/wire.mjs";

const ANSWER = chat.answer("a", "b", "c");
const FAILURE = chat.texts("a") + sse(overloaded);

function counted(total) {
  const source = {
    reads: 0,
    async *[Symbol.asyncIterator]() {
      while (source.reads++ < total) yield chat.texts("x");
      yield chat.end();
    },
  };
  return source;
}

test("chunks are deltas, and one last chunk has the finish and usage", async () => {
  const body = chat.texts("a", "b") + sse(chat.delta({}, "stop"), chat.usage(1, 2), "[DONE]");
  const { chunks } = await readAll(body);
  const delta = (text) => ({
    text,
    partial: true,
    turnComplete: null,
    content: { role: "model", parts: [{ text }] },
  });
  assertMatches(chunks.slice(0, 2), [delta("a"), delta("b")]);
  assertMatches(chunks.at(-1), {
    turnComplete: true,
    finishReason: "STOP",
    tokenUsage: { totalTokenCount: 3 },
  });
  for (const chunk of chunks) assertMatches(chunk, { id: "c1", model: "m", dialect: "openai-chat" });
});

test("a chunk goes out as soon as its event is whole", async () => {
  const source = channel(sse(claude.start));
  const chunks = readStream(source.body)[Symbol.asyncIterator]();
  assert.equal((await chunks.next()).value.tokenUsage.inputTokenCount, 12);
  source.send(
    sse(claude.open(0, { type: "tool_use", id: "t", name: "f" }), claude.input(0, "{}"), claude.close(0)),
  );
  let chunk;
  do chunk = (await chunks.next()).value;
  while (!chunk.toolCalls);
  assertMatches(chunk, { partial: true, toolCalls: [{ id: "t", args: {} }] });
  await chunks.return();
});

test("partial calls count from 0, and their fragments join to the arguments", async () => {
  const body = sse(chat.call(4, "a", "f", '{"a"'), chat.call(9, "b", "g", "{}"), chat.call(4, "", "", ":1}"));
  const { chunks } = await readAll(body + chat.end());
  const fragments = chunks.flatMap((chunk) => chunk.partialToolCall ?? []);
  const first = fragments.filter(({ index }) => index === 0);
  assert.equal(joined(first, "partialArguments"), '{"a":1}');
  for (const fragment of fragments) {
    assertMatches(fragment, fragment.index ? { index: 1, id: "b", name: "g" } : { id: "a", name: "f" });
  }
});

test("iterating past an error throws it once, and final() rejects with the same one", async () => {
  const stream = readStream(FAILURE);
  const chunks = stream[Symbol.asyncIterator]();
  await chunks.next();
  const { error } = (await chunks.next()).value;
  assert.ok(error instanceof LlmError && error instanceof Error);
  assertMatches(error, { name: "LlmError", response: { text: "a", error: { kind: "overloaded" } } });
  await assert.rejects(chunks.next(), (thrown) => thrown === error);
  assert.equal((await chunks.next()).done, true);
  await assert.rejects(stream.final(), (thrown) => thrown === error);
});

test("leaving on errorCode throws nothing, and final() still rejects", async () => {
  const stream = readStream(FAILURE);
  for await (const chunk of stream) if (chunk.errorCode) break;
  await assert.rejects(stream.final(), { kind: "overloaded" });
});

test("the source is read only as chunks are asked for", async () => {
  const source = counted(100);
  const chunks = readStream(source)[Symbol.asyncIterator]();
  await settle();
  assert.equal(source.reads, 0);
  for (let i = 0; i < 3; i++) await chunks.next();
  await settle();
  assert.equal(source.reads, 3);
  await chunks.return();
});

test("next() may be called ahead, and keeps the order", async () => {
  const chunks = readStream(counted(2))[Symbol.asyncIterator]();
  const results = await Promise.all(Array.from({ length: 5 }, () => chunks.next()));
  assert.deepEqual(
    results.map(({ done, value }) => (done ? "done" : (value.text ?? value.finishKind))),
    ["x", "x", "STOP", "done", "done"],
  );
});

test("final() alone drains, and gives the same response each time", async () => {
  const stream = readStream(counted(3));
  const response = await stream.final();
  assert.equal(response.text, "xxx");
  assert.equal(await stream.final(), response);
  assert.deepEqual(stream.snapshot(), response);
});

test("final() inside the loop does not deadlock, and no chunk is lost", async () => {
  const stream = readStream(counted(3));
  const chunks = [];
  for await (const chunk of stream) {
    chunks.push(chunk);
    assert.equal((await stream.final()).text, "xxx");
  }
  assert.equal(joined(chunks), "xxx");
});

test("a consumer may attach in the tick of final(), and not later", async () => {
  const early = readStream(ANSWER);
  const final = early.final();
  assert.equal(joined(await collect(early)), (await final).text);

  const late = readStream(ANSWER);
  await late.final();
  await assert.rejects(collect(late), { name: "TypeError", message: /same tick/ });
});

test("a second consumer is refused, and the first is unharmed", async () => {
  const stream = readStream(ANSWER);
  const first = stream[Symbol.asyncIterator]();
  await assert.rejects(collect(stream), { name: "TypeError", message: /one consumer/ });
  assert.throws(() => stream.turns(), TypeError);
  assert.equal(joined(await collect(first)), "abc");
});

test("a final() that nobody awaits leaves no unhandled rejection", async () => {
  const stream = readStream(FAILURE);
  stream.final();
  await assert.rejects(collect(stream), LlmError);
  await settle();
});

test("snapshot() before any chunk is empty and partial", () => {
  assertMatches(readStream(ANSWER).snapshot(), { partial: true, text: null, error: null });
});

test("changing a chunk or a snapshot changes no later result", async () => {
  const stream = readStream(sse(chat.call(0, "a", "f", '{"a"'), chat.call(0, "", "", ":1}")) + ANSWER);
  for await (const chunk of stream) {
    if (!chunk.partial) break;
    assert.equal(chunk.partialToolCall?.name ?? "f", "f");
    if (chunk.partialToolCall) chunk.partialToolCall.name = "changed";
    chunk.content?.parts.pop();
    stream.snapshot().content?.parts.pop();
  }
  assertMatches(await stream.final(), {
    content: { parts: [{ functionCall: { name: "f" } }, { text: "abc" }] },
  });
});

test("the terminal event ends the stream, though the body stays open", async () => {
  const source = channel(ANSWER);
  assertMatches(await readStream(source.body).final(), { text: "abc", interrupted: null });
  assert.ok(source.isCancelled);
});

test("an error in the body cancels the source", async () => {
  const source = channel(FAILURE);
  await assert.rejects(readStream(new Response(source.body)).final(), LlmError);
  assert.ok(source.isCancelled);
});

test("a finish reason does not end reading", async () => {
  const source = channel(sse(chat.delta({ content: "a" }, "stop")));
  const final = readStream(source.body).final();
  await settle();
  source.send(sse(chat.usage(1, 2), "[DONE]"));
  assert.equal((await final).tokenUsage.totalTokenCount, 3);
});

test("interleaved streams, some of them bad, do not mix", async () => {
  const bodies = Array.from({ length: 30 }, (_, i) => (i % 3 ? chat.answer(`${i}é`, "🌍") : "data: {]\n\n"));
  const results = await Promise.all(
    bodies.map((body) =>
      readAll(
        (async function* () {
          for (const byte of Buffer.from(body)) yield Uint8Array.of(byte);
        })(),
      ),
    ),
  );
  assertMatches(
    results.map(({ final }) => final),
    bodies.map((_, i) => (i % 3 ? { text: `${i}é🌍` } : { error: { kind: "malformed" } })),
  );
});

test("the last chunk has every candidate's finish", async () => {
  const choices = ["stop", "length"].map((finish_reason, index) => ({
    index,
    delta: { content: "a" },
    finish_reason,
  }));
  const { chunks } = await readAll(sse({ choices }, "[DONE]"));
  assertMatches(chunks.at(-1).candidates, [
    { finishKind: "STOP", text: null },
    { finishKind: "LENGTH", text: null },
  ]);
});

test("one candidate's finish does not hide that another was cut", async () => {
  const choices = ["stop", null].map((finish_reason, index) => ({
    index,
    delta: { content: "a" },
    finish_reason,
  }));
  assert.equal((await readAll(sse({ choices }))).final.error?.kind, "truncated");
});
