// Limits, and what must survive odd input.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, parseResponse, readStream } from "llmweave";
import { awsFrame } from "../support/aws-frames.mjs";
import { channel, settle } from "../support/channel.mjs";
import { assertMatches } from "../support/matches.mjs";
import { collect, readAll } from "../support/reading.mjs";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, sse } from "../support/wire.mjs";

const LIMIT = { kind: "limit", retryable: false };
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
const blocks = (count) => times(count, (index) => sse(claude.text(index, "x")));
const choices = (count) => times(count, (index) => sse({ choices: [{ index, delta: { content: "x" } }] }));
const eventOfDepth = (depth) => `data: {"choices":[],"x":${nested(depth - 1)}}\n\n`;

/** A body at the limit, and one past it. */
const CASES = [
  ["maxEventBytes", 1000, chat.texts("x".repeat(800)), `data: {"x":"${"x".repeat(1000)}`],
  [
    "maxContentBytes",
    1000,
    chat.texts("x".repeat(400), "x".repeat(400)),
    chat.texts("x".repeat(600), "x".repeat(600)),
  ],
  ["maxDepth", 8, eventOfDepth(8), eventOfDepth(9)],
  ["maxDepth", undefined, eventOfDepth(256), eventOfDepth(257)],
  ["maxParts", 3, blocks(3), blocks(4)],
  ["maxParts", undefined, blocks(100_000), blocks(100_001)],
  ["maxCandidates", 2, choices(2), choices(3)],
  ["maxCandidates", undefined, choices(128), choices(129)],
];

for (const [name, value, within, past] of CASES) {
  test(`${name} of ${value ?? "its default"} refuses at once, and not before`, async () => {
    const limits = { [name]: value };
    assert.equal(parseResponse(within, { limits }).error.kind, "truncated");
    const source = channel(past);
    await assert.rejects(readStream(source.body, { limits }).final(), LIMIT);
    assert.ok(source.isCancelled);
  });
}

test("an endless line is refused at 64 MiB, and a stream beside it is unharmed", async () => {
  const neighbour = channel(chat.texts("a"));
  const final = readStream(neighbour.body).final();
  await settle();
  let mebibytes = 0;
  function* endless() {
    yield `${chat.texts("kept")}data: {"x":"`;
    for (const piece = Buffer.alloc(2 ** 20, "x"); ++mebibytes; ) yield piece;
  }
  assertMatches((await readAll(endless())).final, { text: "kept", error: LIMIT });
  assert.equal(mebibytes, 64);
  neighbour.send(chat.answer("b"));
  assert.equal((await final).text, "ab");
});

test("every kind of content counts towards maxContentBytes", () => {
  const long = "x".repeat(300);
  for (const make of [
    () => chat.delta({ reasoning: long }),
    () => chat.call(0, "a", "f", long),
    (i) => chat.call(i, `${i}${long}`, "f", ""),
    () => gemini([{ inlineData: { data: long } }]),
    (i) => chat.delta({ annotations: [{ type: "url_citation", url_citation: { url: `${i}${long}` } }] }),
    () => ({ choices: [{ delta: {}, logprobs: { content: [{ token: long }] } }] }),
    (i) => claude.delta(i, { type: "signature_delta", signature: long }),
    (i) => claude.open(i, { type: "novelty", long }),
  ]) {
    const body = times(50, (i) => sse(make(i)));
    assertMatches(
      parseResponse(body, { limits: { maxContentBytes: 5000 } }).error,
      LIMIT,
      body.slice(0, 150),
    );
  }
});

test("the text that citations quote counts towards maxContentBytes", () => {
  const cite = (i) => ({
    type: "url_citation",
    url_citation: { url: `u${i}`, start_index: 0, end_index: 10_000 - i },
  });
  const body =
    chat.texts("x".repeat(10_000)) + times(100, (i) => sse(chat.delta({ annotations: [cite(i)] })));
  assertMatches(parseResponse(body + chat.end(), { limits: { maxContentBytes: 200_000 } }).error, LIMIT);
});

test("raised limits hold for aggregate too", async () => {
  const { chunks } = await readAll(choices(200), { limits: { maxCandidates: Infinity } });
  assert.equal(aggregate(chunks).candidates.length, 200);
});

test("Stop with very many chunks unread delivers them all", async () => {
  const stream = readStream('{"response":"x","done":false}\n'.repeat(200_000));
  const chunks = stream[Symbol.asyncIterator]();
  await chunks.next();
  stream.cancel();
  const rest = await collect(chunks);
  assert.equal((await stream.final()).text.length, rest.length);
});

const partialArg = (jsonPath) =>
  sse(gemini([{ functionCall: { name: "f", partialArgs: [{ jsonPath, numberValue: 1 }] } }], "STOP"));
const POLLUTING = '{"__proto__":{"polluted":true},"constructor":1}';

testBodies({
  "deep nesting is a limit, not a crash": [
    eventOfDepth(20_000),
    { error: LIMIT },
    { limits: { maxDepth: Infinity } },
  ],
  "deep arguments": [sse(chat.call(0, "a", "f", `{"a":${nested(5000)}}`)) + chat.end(), { error: LIMIT }],
  "a huge candidate index": [sse({ choices: [{ index: 4e9, delta: { content: "x" } }] }), { error: LIMIT }],
  "a huge block index": [sse(claude.text(4e9, "x"), claude.stop), { content: { parts: [{ text: "x" }] } }],
  "a huge index in a path": [partialArg("$.a[4000000000]"), { toolCalls: [{ name: "f" }] }],
  "a frame that claims more than the limit": [
    awsFrame({}, "x".repeat(2000)).subarray(0, 20),
    { error: LIMIT },
    { limits: { maxEventBytes: 1000 } },
  ],
  "__proto__ in arguments": [
    sse(chat.call(0, "a", "f", POLLUTING)) + chat.end(),
    { toolCalls: [{ args: JSON.parse(POLLUTING) }] },
  ],
  "__proto__ in a path": [
    partialArg("$.__proto__.x"),
    { toolCalls: [{ args: JSON.parse('{"__proto__":{"x":1}}') }] },
  ],
  "__proto__ in live JSON": [
    chat.answer(POLLUTING),
    { object: { polluted: null, constructor: 1, ["__proto__"]: { polluted: true } } },
    { partialJson: true },
  ],
  "counts too large for a number": [
    sse(chat.delta({}, "stop"), '{"choices":[],"usage":{"prompt_tokens":1e999,"completion_tokens":2}}'),
    { tokenUsage: { outputTokenCount: 2 } },
  ],
});
