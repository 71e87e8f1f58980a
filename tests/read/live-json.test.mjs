import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, createParser, parseResponse } from "llmweave";
import { checkChunks } from "../support/invariants.mjs";
import { assertMatches } from "../support/matches.mjs";
import { seeded } from "../support/random.mjs";
import { parseAll, readAll } from "../support/reading.mjs";
import { chat, lines, live, sse } from "../support/wire.mjs";

const LIVE = { partialJson: true };
const ANYTHING = { "~standard": { validate: (value) => ({ value }) } };
const CHARACTERS = [
  "a",
  " ",
  "é",
  "🌍",
  "```",
  "\\n",
  '\\"',
  "\\\\",
  "\\/",
  "\\u0000",
  "\\ud83c\\udf0d",
  "\\ud800",
  "\\udc00",
];
const SCALARS = ["true", "false", "null", "0", "-0", "12", "-1.5e+3", "1E400", "0.10", "9007199254740993"];

function randomJson(random, depth = 0) {
  const some = (make) => Array.from({ length: random.below(4) }, (_, index) => make(index));
  const space = () => random.pick(["", "", " ", "\n\t"]);
  const string = (prefix = "") => `"${prefix}${some(() => random.pick(CHARACTERS)).join("")}"`;
  const value = () => space() + randomJson(random, depth + 1) + space();
  const key = (index) => (index ? string(`k${index}`) : random.pick(['"__proto__"', '"toString"', '""']));
  switch (random.below(depth < 4 ? 5 : 2)) {
    case 0:
      return random.pick(SCALARS);
    case 1:
      return string();
    case 2:
      return `[${some(value)}]`;
    default:
      return `{${some((index) => `${key(index)}${space()}:${value()}`)}}`;
  }
}

function cut(random, text) {
  const pieces = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length)
    pieces.push(text.substr(at, 1 + random.below(6)));
  return pieces;
}

/** A value so far is the whole one but for the end of its last string or container. */
function assertBegins(whole, part) {
  if (typeof part === "string") return assert.ok(whole.startsWith(part), `${part} does not begin ${whole}`);
  if (typeof part !== "object" || !part) return assert.equal(part, whole);
  const keys = Object.keys(part);
  assert.deepEqual(keys, Object.keys(whole).slice(0, keys.length));
  for (const key of keys.slice(0, -1)) assert.deepEqual(part[key], whole[key]);
  if (keys.length) assertBegins(whole[keys.at(-1)], part[keys.at(-1)]);
}

const objects = (...texts) => parseAll([chat.answer(...texts)], LIVE).chunks.map((chunk) => chunk.object);

test("the answer grows into what JSON.parse gives, and earlier chunks never change", () => {
  const random = seeded(1);
  for (let round = 0; round < 600; round++) {
    const text = randomJson(random);
    const whole = JSON.parse(text);
    const pieces = cut(random, text);
    const parser = createParser(LIVE);
    const eager = pieces.flatMap((piece) =>
      parser.push(chat.texts(piece)).map(({ object }) => structuredClone(object)),
    );
    parser.close();
    const { chunks, final } = parseAll([chat.answer(...pieces)], LIVE);
    const late = chunks
      .slice(0, -1)
      .reverse()
      .map((chunk) => chunk.object)
      .reverse();
    assert.deepEqual(late, eager, text);
    for (const part of late) if (part !== undefined) assertBegins(whole, part);
    for (const response of [
      final,
      chunks.at(-1),
      aggregate(chunks),
      parseResponse(chat.answer(...pieces), LIVE),
    ]) {
      assert.deepEqual(response.object, whole, text);
    }
  }
});

test("arguments and answers are valid just when JSON.parse takes them", () => {
  const random = seeded(2);
  const verdicts = new Set();
  for (let round = 0; round < 1500; round++) {
    const characters = [...`{"a":${randomJson(random)}}`];
    characters.splice(
      6 + random.below(characters.length - 6),
      random.below(2),
      random.pick([...'",:[]0-.e\\\n', ""]),
    );
    const text = characters.join("");
    const pieces = cut(random, text).map((piece) => chat.call(0, undefined, undefined, piece));
    const { chunks, final } = parseAll([sse(chat.call(0, "a", "f", ""), ...pieces) + chat.end()], LIVE);
    let expected;
    try {
      expected = JSON.parse(text);
    } catch {}
    verdicts.add(Boolean(expected));
    assert.deepEqual(final.toolCalls[0].args, expected, text);
    if (expected)
      assert.deepEqual(chunks.findLast((chunk) => chunk.partialToolCall).partialToolCall.args, expected);
    const answer = parseResponse(chat.answer(...cut(random, text)), { schema: ANYTHING });
    assert.deepEqual(
      [answer.object, answer.error?.kind],
      [expected, expected ? undefined : "malformed"],
      text,
    );
  }
  assert.equal(verdicts.size, 2);
});

test("a half-read number, literal, key or escape is never shown", () => {
  assert.deepEqual(
    objects('{"a', '":1', "2,", '"b":tr', 'ue,"c":"x\\u00', "e9\\ud83c", '\\udf0d"}').slice(0, -1),
    [
      {},
      {},
      { a: 12 },
      { a: 12 },
      { a: 12, b: true, c: "x" },
      { a: 12, b: true, c: "xé" },
      { a: 12, b: true, c: "xé🌍" },
    ],
  );
});

test("finished subtrees are shared, open ones are not, and a read is memoised", () => {
  const [first, second, same, third] = objects('{"rows":[{"a":1},', '{"b":"x', '"', "}]}");
  assert.equal(first.rows[0], second.rows[0]);
  assert.equal(first.rows[0], third.rows[0]);
  assert.notEqual(first.rows, second.rows);
  assert.deepEqual(same, second);
  const [chunk] = parseAll([chat.answer("[1,", "2]")], LIVE).chunks;
  assert.equal(chunk.object, chunk.object);
  chunk.object = "mine";
  assert.equal(chunk.object, "mine");
});

test("a repeated key keeps its last value", () => {
  assert.deepEqual(objects('{"a":1,', '"a":2}').slice(0, 2), [{ a: 1 }, { a: 2 }]);
});

test("calls, candidates and turns each have their own value", async () => {
  const calls = sse(
    chat.call(0, "a", "f", '{"a":"x'),
    chat.call(1, "b", "g", '{"b":['),
    chat.call(0, "", "", 'y"}'),
  );
  const fragments = (await readAll(calls, LIVE)).chunks.flatMap((chunk) => chunk.partialToolCall ?? []);
  assert.deepEqual(
    fragments.filter((call) => call.partialArguments).map((call) => call.args),
    [{ a: "x" }, { b: [] }, { a: "xy" }],
  );

  const choice = (index, content) => ({ choices: [{ index, delta: { content } }] });
  const body = sse(choice(0, "[0"), choice(1, "[1"), choice(0, "]"), choice(1, "]"), "[DONE]");
  assertMatches(await checkChunks(body, LIVE), [
    { object: [0], candidates: [{ object: [0] }, { object: [1] }] },
  ]);

  const turns = lines(live.text("[1]"), live.end, live.text("[2]"), live.end);
  assertMatches(await checkChunks(turns, LIVE), [{ object: [1] }, { object: [2] }]);
});

test("a placeholder for the arguments does not spoil their value", async () => {
  const body = sse(chat.call(0, "a", "f", "{}"), chat.call(0, "", "", '{"a":'), chat.call(0, "", "", "1}"));
  const { chunks } = await readAll(body + chat.end(), LIVE);
  assert.deepEqual(chunks.findLast((chunk) => chunk.partialToolCall).partialToolCall.args, { a: 1 });
});

test("snapshots have the value so far, and a cut keeps it", async () => {
  const body = sse(chat.delta({ reasoning: "{" })) + chat.texts('{"a":', '"x', "y");
  assertMatches(await checkChunks(body, LIVE), [{ object: { a: "xy" }, error: { kind: "truncated" } }]);
});

test("prose has no value, and is no error", () => {
  assertMatches(parseResponse(chat.answer("Hello", " there"), LIVE), { object: null, error: null });
});

test("without the option there is no value", () => {
  const { chunks, final } = parseAll([sse(chat.call(0, "a", "f", "{}")) + chat.answer("[1]")]);
  for (const chunk of [...chunks, final])
    assert.ok(!("object" in chunk || "args" in (chunk.partialToolCall ?? {})));
});

test("aggregate does not build the value of every chunk", () => {
  const { chunks } = parseAll([chat.answer("[1,", "2,", "3]")], LIVE);
  Object.defineProperty(chunks[0], "object", { enumerable: true, get: () => assert.fail("It was read.") });
  assert.deepEqual(aggregate(chunks).object, [1, 2, 3]);
});
