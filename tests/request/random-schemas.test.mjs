import assert from "node:assert/strict";
import { test } from "node:test";
import { toStrictJsonSchema } from "openai/lib/transform";
import { z } from "zod";
import { seeded } from "../support/random.mjs";
import { encode } from "./support.mjs";

// Some are keywords too, which must mean nothing as names.
const NAMES = ["a", "b", "c", "type", "properties", "minimum", "anyOf", "$ref"];
const SCALARS = [
  [z.string().min(1), "x"],
  [z.int(), 3],
  [z.enum(["p", "q"]), "q"],
  [z.literal(true), true],
  [z.email(), "a@example.com"],
];

/** Each of these gives a Zod schema and a value that fits it. */
function objectCase(random, depth, names = NAMES) {
  const members = Array.from({ length: 1 + random.below(3) }, () => [
    random.pick(names),
    anyCase(random, depth + 1),
  ]);
  const each = (side) => Object.fromEntries(members.map(([name, pair]) => [name, pair[side]]));
  return [z.looseObject(each(0)), each(1)];
}

function rootCase(random, depth) {
  const kind = random.below(3);
  if (kind === 0) return objectCase(random, depth);
  const [a, b] = [0, 4].map((at) => objectCase(random, depth, kind === 1 ? NAMES : NAMES.slice(at, at + 4)));
  return kind === 1
    ? [z.union([a[0], b[0]]), random.pick([a, b])[1]]
    : [z.intersection(a[0], b[0]), { ...a[1], ...b[1] }];
}

function anyCase(random, depth) {
  const kind = depth > 2 ? 0 : random.below(6);
  if (kind < 2) return random.pick(SCALARS);
  if (kind === 2) return rootCase(random, depth);
  const [schema, value] = anyCase(random, depth + 1);
  if (kind === 3) return [z.array(schema), [value]];
  return [kind === 4 ? schema.nullable() : schema.optional(), value];
}

const random = seeded(14);
const CASES = Array.from({ length: 200 }, () => rootCase(random, 0));

function rewritten(dialect, parameters, strict) {
  const [tool] = encode(dialect, { toolSpecifications: [{ name: "f", parameters, strict }] }).body.tools;
  return tool.input_schema ?? tool.parameters;
}

test("a tool's schema is one object, and still takes what it took", () => {
  for (const [parameters, value] of CASES) {
    for (const dialect of ["anthropic", "openai-responses"]) {
      const schema = rewritten(dialect, parameters, false);
      const shown = JSON.stringify([schema, value]);
      assert.ok(schema.type === "object" && !schema.anyOf && !schema.allOf, shown);
      assert.ok(z.fromJSONSchema(schema).safeParse(value).success, shown);
    }
  }
});

test("Claude's strict schema still takes what it took", () => {
  for (const [parameters, value] of CASES) {
    const schema = rewritten("anthropic", parameters, true);
    assert.ok(z.fromJSONSchema(schema).safeParse(value).success, JSON.stringify([schema, value]));
  }
});

test("OpenAI's SDK finds nothing to change in a strict schema", () => {
  for (const [parameters] of CASES) {
    const schema = rewritten("openai-responses", parameters, true);
    assert.deepEqual(toStrictJsonSchema(structuredClone(schema)), schema);
  }
});
