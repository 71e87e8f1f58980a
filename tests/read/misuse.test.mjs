// Misuse is a TypeError that names the fix; and the synchronous calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, createChat, createParser, parseResponse, readStream, streamRun } from "llmweave";
import { channel } from "../support/channel.mjs";
import { assertMatches } from "../support/matches.mjs";
import { joined, parseAll, stored } from "../support/reading.mjs";
import { chat, overloaded, sse } from "../support/wire.mjs";

const ANSWER = chat.answer("a", "b");
const refusal = (message) => ({ name: "TypeError", code: "ERR_LLMWEAVE", message });

test("what is no source is refused by name", async () => {
  for (const [source, message] of [
    [undefined, /got Undefined/],
    [null, /got Null/],
    [7, /got Number/],
    [{ choices: [] }, /use parseResponse/],
  ]) {
    assert.throws(() => readStream(source), refusal(message));
    await assert.rejects(
      readStream(async () => source, { retries: 3, throwOnError: false }).final(),
      refusal(message),
    );
  }
});

test("a body that has been read, or is being read, is refused", async () => {
  const response = new Response(ANSWER);
  readStream(response);
  assert.throws(() => readStream(response), refusal(/tee\(\)/));
  const used = new Response(ANSWER);
  await used.text();
  assert.throws(() => readStream(used), refusal(/clone\(\)/));
});

test("a piece of the wrong kind ends the stream, after what had arrived", async () => {
  const stream = readStream([chat.texts("a"), 7]);
  const chunks = [];
  await assert.rejects(
    async () => {
      for await (const chunk of stream) chunks.push(chunk);
    },
    refusal(/got Number/),
  );
  assert.equal(joined(chunks), "a");
  assert.equal(stream.snapshot().text, "a");
});

test("an iterator that breaks its protocol ends the stream", async () => {
  const source = { [Symbol.asyncIterator]: () => ({ next: async () => undefined }) };
  await assert.rejects(readStream(source).final(), TypeError);
});

test("bad options are refused before the source is touched", () => {
  for (const [options, message] of [
    [{ dialect: "openai" }, /openai-chat/],
    [{ status: "429" }, /status/],
    [{ retries: -1 }, /retries/],
    [{ maxRetryDelayMs: "1h" }, /maxRetryDelayMs/],
    [{ idleTimeoutMs: Number.NaN }, /idleTimeoutMs/],
    [{ limits: { maxBytes: 1 } }, /maxEventBytes/],
    [{ limits: { maxParts: "1" } }, /maxParts/],
    [{ schema: { type: "object" } }, /Standard Schema/],
    [{ headers: "retry-after: 1" }, /headers/],
    [{ signal: new AbortController() }, /\.signal/],
  ]) {
    const { body } = channel();
    assert.throws(() => readStream(body, options), refusal(message));
    assert.equal(body.locked, false);
    assert.throws(() => createParser(options), refusal(message));
    assert.throws(() => parseResponse(ANSWER, options), refusal(message));
  }
});

test("parseResponse and aggregate send asynchronous input to the right call", () => {
  for (const body of [new Response(ANSWER), Promise.resolve(ANSWER), channel().body, undefined]) {
    assert.throws(() => parseResponse(body), refusal(/readStream/));
  }
  assert.throws(() => aggregate(readStream(ANSWER)), refusal(/final\(\)/));
  assert.throws(() => aggregate(["a"]), refusal(/got String/));
});

test("parseResponse takes a parsed body, or a list of events", () => {
  const body = { choices: [{ message: { content: "ab" }, finish_reason: "stop" }] };
  assert.deepEqual(stored(parseResponse(body)), stored(parseResponse(JSON.stringify(body))));
  assertMatches(parseResponse([chat.text("a"), chat.delta({ content: "b" }, "stop")]), {
    text: "ab",
    error: null,
  });
});

test("a parser gives each chunk once, and an error as a value", () => {
  const parser = createParser();
  assert.deepEqual(parser.push('data: {"choi'), []);
  assertMatches(parser.push('ces":[{"delta":{"content":"a"}}]}\n\n'), [{ text: "a" }]);
  assertMatches(parser.snapshot(), { text: "a", partial: true });
  assertMatches(parser.push(sse(overloaded)), [{ errorCode: "OVERLOADED" }]);
  assert.deepEqual([parser.push(ANSWER), parser.end(), parser.end()], [[], [], []]);
  assertMatches(parser.snapshot(), { text: "a", errorCode: "OVERLOADED" });
});

test("a parser refuses input after end() or close(), and keeps its snapshot", () => {
  for (const ending of ["end", "close"]) {
    const parser = createParser();
    parser.push(chat.texts("a"));
    parser[ending]();
    assert.throws(() => parser.push(ANSWER), refusal(new RegExp(`after ${ending}`)));
    parser.close();
    assert.equal(parser.snapshot().text, "a");
  }
});

test("a parser's caller may reuse the buffer", () => {
  const buffer = Buffer.alloc(5);
  const bytes = Buffer.from(ANSWER);
  function* pieces() {
    for (let at = 0; at < bytes.length; at += 5) yield buffer.subarray(0, bytes.copy(buffer, 0, at));
  }
  assertMatches(parseAll(pieces()).final, { text: "ab", error: null });
});

test("aggregate of no chunks, or of some, is partial", () => {
  assertMatches(aggregate([]), { partial: true, error: null });
  assertMatches(aggregate(parseAll([ANSWER]).chunks.slice(0, 1)), { partial: true, text: "a", error: null });
});

test("the library may be called again from a source, a getter or a schema", async () => {
  const inner = () => assert.equal(parseResponse(chat.answer("x".repeat(2 ** 21))).text.length, 2 ** 21);
  const validate = (value) => {
    inner();
    stream.snapshot();
    return { value };
  };
  function* source() {
    yield chat.texts("[1");
    inner();
    assert.equal(stream.snapshot().text, "[1");
    yield { toJSON: () => inner() ?? chat.delta({ content: "]" }, "stop") };
  }
  const stream = readStream(source(), { schema: { "~standard": { validate } } });
  assert.deepEqual((await stream.final()).object, [1]);
});

test("an option that is not known is misuse, for every function that reads", () => {
  const readers = {
    readStream: (options) => readStream("", options),
    parseResponse: (options) => parseResponse("", options),
    createParser,
    streamRun: (options) => streamRun(function* () {}, options),
    createChat: (options) => createChat({ request() {}, ...options }),
  };
  for (const [name, read] of Object.entries(readers)) {
    const message = new RegExp(`^${name} has no option "shema"; use one of .*signal`);
    assert.throws(() => read({ shema: {} }), { code: "ERR_LLMWEAVE", message });
  }
  assert.throws(() => readers.streamRun({ tools: [] }), /streamRun has no option "tools"/);
  assert.throws(() => parseResponse("", { throwOnError: true }), /does not throw/);
  assert.throws(() => readStream("", "anthropic"), /options as an object; got anthropic/);
});

test("a tool's schema under another name is misuse, since it would validate nothing", () => {
  const inputSchema = { "~standard": { validate: () => ({ issues: [] }) } };
  assert.throws(() => readStream("", { tools: [{ name: "f", inputSchema }] }), /name that parameters/);
});
