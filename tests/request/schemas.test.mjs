import assert from "node:assert/strict";
import { test } from "node:test";
import { toStrictJsonSchema } from "openai/lib/transform";
import { z } from "zod";
import { encode } from "./support.mjs";

const string = { type: "string" };
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const closed = (...args) => ({ ...object(...args), additionalProperties: false });

function asTool(dialect, parameters, strict) {
  const { body, warnings } = encode(dialect, { toolSpecifications: [{ name: "f", parameters, strict }] });
  const [tool] = body.tools ?? body.toolConfig.tools;
  const schema =
    tool.input_schema ??
    tool.toolSpec?.inputSchema.json ??
    tool.functionDeclarations?.[0].parametersJsonSchema ??
    (tool.function ?? tool).parameters;
  return { schema, warnings };
}

function asFormat(dialect, given, strict) {
  const { body, warnings } = encode(dialect, {
    responseFormat: { type: "JSON", jsonSchema: { name: "s", schema: given, strict } },
  });
  const holder = body.output_config?.format ?? body.response_format?.json_schema ?? body.text?.format;
  return {
    schema: holder?.schema ?? JSON.parse(body.outputConfig.textFormat.structure.jsonSchema.schema),
    warnings,
  };
}

test("a schema that an API takes is sent as it is", () => {
  const schema = {
    $schema: "s",
    ...object({ n: { type: "integer", minimum: 1 }, u: { oneOf: [string, true] } }, []),
    "x-a": 1,
  };
  for (const dialect of [
    "openai-chat",
    "openai-responses",
    "anthropic",
    "gemini",
    "bedrock",
    "ollama",
    "cohere",
  ])
    assert.equal(JSON.stringify(asTool(dialect, schema)), JSON.stringify({ schema, warnings: [] }));
});

test("OpenAI gets properties and items at any depth, and open objects stay open", () => {
  const given = object({
    a: { type: "array", items: { anyOf: [{ type: ["object", "null"] }, { type: "array" }] } },
  });
  const variants = [
    { type: ["object", "null"], properties: {}, additionalProperties: true },
    { type: "array", items: {} },
  ];
  const schema = object({ a: { type: "array", items: { anyOf: variants } } });
  assert.deepEqual(asTool("openai-responses", given), { schema, warnings: [] });
  assert.deepEqual(asTool("openai-chat", { description: "d" }).schema, {
    description: "d",
    type: "object",
    properties: {},
  });
});

test("a union at a tool's root becomes one object", () => {
  const $defs = { Cat: object({ kind: { const: "cat" }, name: string, lives: { type: "integer" } }) };
  const dog = object({ kind: { const: "dog" }, name: string, bark: string }, ["kind", "bark"]);
  const properties = {
    kind: { anyOf: [{ const: "cat" }, { const: "dog" }] },
    name: string,
    lives: { type: "integer" },
    bark: string,
  };
  for (const dialect of ["openai-chat", "openai-responses", "anthropic", "bedrock", "ollama", "cohere"]) {
    for (const keyword of ["anyOf", "oneOf"]) {
      const { schema, warnings } = asTool(dialect, { $defs, [keyword]: [{ $ref: "#/$defs/Cat" }, dog] });
      assert.deepEqual([schema, warnings.length], [{ $defs, ...object(properties, ["kind"]) }, 1]);
    }
  }
  const either = {
    ...object({ a: string, b: string, c: string }, ["c"]),
    anyOf: [{ required: ["a"] }, { required: ["b"] }],
  };
  assert.deepEqual(asTool("anthropic", either).schema, object(either.properties, ["c"]));
  assert.deepEqual(
    asTool("anthropic", { allOf: [object({ a: string }), object({ b: string })] }).schema,
    object({ a: string, b: string }),
  );
  assert.deepEqual(asTool("anthropic", { $defs, $ref: "#/$defs/Cat" }).schema, { $defs, ...$defs.Cat });
});

test("Claude's output schemas are closed, and their bounds are described", () => {
  const given = {
    $schema: "s",
    $defs: { Age: { type: "integer", description: "Years.", minimum: 0, maximum: 200 } },
    ...object({
      ages: { type: "array", items: object({ age: { $ref: "#/$defs/Age" } }), minItems: 1, maxItems: 3 },
      pet: {
        type: "object",
        oneOf: [
          object({ home: { ...string, format: "uri" } }),
          object({ code: { ...string, format: "cuid" } }),
        ],
      },
    }),
  };
  const expected = {
    $defs: { Age: { type: "integer", description: 'Years.\n\n{"minimum":0,"maximum":200}' } },
    ...closed({
      ages: {
        type: "array",
        items: closed({ age: { $ref: "#/$defs/Age" } }),
        minItems: 1,
        description: '{"maxItems":3}',
      },
      pet: {
        anyOf: [
          closed({ home: { ...string, format: "uri" } }),
          closed({ code: { ...string, description: '{"format":"cuid"}' } }),
        ],
      },
    }),
  };
  for (const { schema, warnings } of [
    asFormat("anthropic", given),
    asFormat("bedrock", given),
    asTool("anthropic", given, true),
  ]) {
    assert.deepEqual(schema, expected);
    assert.deepEqual(
      warnings.map((warning) => warning.split('"')[1]),
      ["minimum", "maximum", "maxItems", "oneOf", "format"],
    );
  }
});

test("a word is a keyword only where a schema has keywords", () => {
  const data = { type: "object", minimum: 1, oneOf: [] };
  const properties = {
    minimum: string,
    properties: string,
    anyOf: string,
    description: string,
    type: { ...string, default: data },
    $ref: { enum: ["minimum"] },
  };
  const $defs = { maximum: string, items: string };
  assert.deepEqual(asFormat("anthropic", { $defs, ...object(properties) }), {
    schema: { $defs, ...closed(properties) },
    warnings: [],
  });
  assert.deepEqual(asTool("openai-chat", object(properties)).schema, object(properties));
});

/** A schema that the API cannot enforce is asked for in the system prompt, whole. */
function assertAskedFor(schema) {
  const { body, warnings } = encode("anthropic", {
    responseFormat: { type: "JSON", jsonSchema: { name: "s", schema } },
  });
  assert.equal(body.output_config, undefined);
  assert.ok(body.system[0].text.endsWith(JSON.stringify(schema)));
  assert.match(warnings.join(), /put into the system prompt/);
}

test("a map is never closed, which would leave it empty", () => {
  for (const open of [{ type: "object" }, { ...object({ a: string }), additionalProperties: string }]) {
    const given = object({ map: open });
    assertAskedFor(given);
    for (const { schema, warnings } of [
      asTool("openai-chat", given, true),
      asFormat("openai-responses", given, true),
    ]) {
      assert.ok(schema.properties.map.additionalProperties);
      assert.match(warnings.join(), /"strict" was (left out|turned off)/);
    }
  }
});

test("an intersection is merged before it is closed", () => {
  const given = object({ both: { allOf: [object({ a: string }), object({ b: string })] } });
  assert.deepEqual(asFormat("anthropic", given).schema, closed({ both: closed({ a: string, b: string }) }));
});

test("OpenAI's SDK finds nothing to change in a strict schema", () => {
  const Tree = z.object({
    name: z.string(),
    get children() {
      return z.array(Tree);
    },
  });
  const cat = z.object({ kind: z.literal("cat"), lives: z.int().optional() });
  const dog = z.object({ kind: z.literal("dog"), home: z.url() });
  const pets = z.discriminatedUnion("kind", [cat, dog]);
  for (const given of [
    Tree,
    cat,
    z.object({
      pets: z.array(pets).max(3),
      mail: z.email().nullable(),
    }),
  ]) {
    for (const { schema } of [asTool("openai-chat", given, true), asFormat("openai-responses", given, true)])
      assert.deepEqual(toStrictJsonSchema(schema), schema);
  }
  assert.deepEqual(asTool("openai-chat", cat, true).warnings, [
    'The optional property "lives" was sent as nullable, which openai-chat needs.',
  ]);
  assert.deepEqual(asTool("openai-chat", undefined, true), { schema: closed({}), warnings: [] });
});

test("depth and cycles do no harm", () => {
  let deep = { type: "integer", minimum: 1 };
  for (let level = 0; level < 980; level++) deep = { type: "array", items: deep };
  assert.match(JSON.stringify(asFormat("anthropic", deep).schema), /"integer","description"/);
  const extended = (name) => ({ allOf: [{ $ref: `#/$defs/${name}` }, object({ extra: string })] });
  const $defs = { self: object({ next: extended("self") }), loop: { $ref: "#/$defs/loop" } };
  assertAskedFor({ $defs, ...object({ loop: extended("loop") }) });
  assertAskedFor({ $defs, ...object({ self: extended("self") }) });
});

test("a root that is no object has a warning, and one that may be an object becomes one", () => {
  for (const root of [string, z.array(z.string()), { anyOf: [string, { type: "number" }] }]) {
    assert.match(asTool("anthropic", root).warnings.join(), /not one object/);
    assert.match(asFormat("openai-chat", root, true).warnings.join(), /"strict" was turned off/);
    assert.deepEqual(asFormat("anthropic", root).warnings, []);
  }
  const schema = object({ a: string });
  assert.deepEqual(asTool("anthropic", { ...schema, type: ["object", "null"] }).schema, schema);
});

test("a reference may have escapes and indexes", () => {
  const target = object({ a: string });
  const $defs = { "Page<Ü>": target, "A/B~": target, C: { anyOf: [string, target] } };
  for (const name of ["Page%3C%c3%9C%3E", "A~1B~0", "C/anyOf/1"])
    assert.deepEqual(asTool("anthropic", { $defs, $ref: `#/$defs/${name}` }).schema, { $defs, ...target });
});

test("a reference into what is rewritten is replaced by its schema", () => {
  const x = object({ x: string });
  const folded = { anyOf: [object({ a: x }), object({ b: { $ref: "#/anyOf/0/properties/a" } })] };
  assert.deepEqual(asTool("anthropic", folded).schema.properties, { a: x, b: x });
  const renamed = object({ a: { oneOf: [x, string] }, b: { $ref: "#/properties/a/oneOf/0" } });
  assert.deepEqual(asTool("openai-chat", renamed, true).schema.properties.b, closed({ x: string }));
  assert.deepEqual(asTool("openai-chat", renamed), { schema: renamed, warnings: [] });
  const self = { $ref: "#/properties/a/oneOf/0" };
  for (const cycle of [self, object({ next: self })])
    assert.match(
      asTool("openai-chat", object({ a: { oneOf: [cycle] } }), true).warnings.join(),
      /"strict" was left out/,
    );
});

test("a property that an intersection's parts share must fit them all", () => {
  const parts = ["x", "y", "z"].map((name) => object({ a: object({ [name]: string }) }));
  const all = { x: string, y: string, z: string };
  assert.deepEqual(asFormat("anthropic", { allOf: parts }).schema, closed({ a: closed(all) }));
  assert.deepEqual(asTool("anthropic", { allOf: parts }).schema, object({ a: object(all) }));
});

test("alternatives narrow a common property only if all of them do", () => {
  const kinds = ["a", "b"].map((name) => ({ properties: { k: { const: name } } }));
  const k = (oneOf) => asTool("anthropic", { ...object({ k: string }), oneOf }).schema.properties.k;
  assert.deepEqual(k(kinds), {
    anyOf: [
      { ...string, const: "a" },
      { ...string, const: "b" },
    ],
  });
  assert.deepEqual(k([...kinds, object({ other: string })]), string);
});

test("a union requires what each of its objects requires, through any part", () => {
  const $defs = { Base: object({ k: string }) };
  const anyOf = ["a", "b"].map((name) => ({ allOf: [{ $ref: "#/$defs/Base" }, object({ [name]: string })] }));
  assert.deepEqual(asTool("anthropic", { $defs, anyOf }).schema, {
    $defs,
    ...object({ k: string, a: string, b: string }, ["k"]),
  });
  assert.deepEqual(asTool("anthropic", z.object({ a: z.string() }).nullable()).schema.required, ["a"]);
});

test("merging keeps the keywords of a target, and every description", () => {
  const $defs = { A: { title: "T", description: "D", ...closed({ a: string }) } };
  assert.deepEqual(asTool("anthropic", { $defs, $ref: "#/$defs/A" }).schema, { $defs, ...$defs.A });
  const anyOf = ["name", "id"].map((name) => ({ description: `By ${name}.`, ...object({ [name]: string }) }));
  assert.equal(asTool("anthropic", { anyOf }).schema.description, "By name.\n\nBy id.");
});

test("a strict schema keeps the types of a tuple and of an intersection", () => {
  const number = { type: "number" };
  const strict = (a) => asTool("openai-chat", object({ a }), true).schema;
  for (const tuple of [
    { prefixItems: [string, number], items: false },
    { prefixItems: [string, number] },
    { items: [string, number] },
  ]) {
    const schema = strict({ type: "array", ...tuple });
    assert.deepEqual(schema.properties.a.items, { anyOf: [string, number] });
    assert.deepEqual(toStrictJsonSchema(schema), schema);
  }
  const both = { allOf: [string, { minLength: 1 }] };
  assert.deepEqual(strict(both).properties.a, { ...string, minLength: 1 });
  assert.deepEqual(asFormat("anthropic", both).schema, { ...string, description: '{"minLength":1}' });
});

test("what a closed schema cannot say is sent as it is", () => {
  for (const any of [{}, true]) assertAskedFor(object({ any }));
  const given = object({ a: string }, ["a", "b"]);
  assert.deepEqual(asTool("openai-chat", given, true).schema, given);
});

test("a Standard JSON Schema may have only draft-07", () => {
  const input = ({ target }) => {
    if (target !== "draft-07") throw new Error("Unsupported target.");
    return object({ a: string });
  };
  assert.deepEqual(
    asTool("anthropic", { "~standard": { jsonSchema: { input } } }).schema,
    object({ a: string }),
  );
});

test("OpenAI's strict mode gets an optional property as nullable", () => {
  const nullable = (schema) => ({ anyOf: [schema, { type: "null" }] });
  const given = object({ a: string, b: { enum: ["x"] }, c: nullable(string), d: object({ e: string }, []) }, [
    "a",
  ]);
  assert.deepEqual(
    asTool("openai-chat", given, true).schema,
    closed({
      a: string,
      b: nullable({ enum: ["x"] }),
      c: nullable(string),
      d: nullable(closed({ e: nullable(string) })),
    }),
  );
  const shared = object({ a: string, b: { $ref: "#/properties/a" } }, ["b"]);
  assert.deepEqual(asTool("openai-chat", shared, true).schema, closed({ a: nullable(string), b: string }));
  const union = { anyOf: [object({ k: string, a: string }), object({ k: string })] };
  assert.deepEqual(asTool("openai-chat", union, true).schema, closed({ k: string, a: nullable(string) }));
});

test("no keyword stands beside a reference in OpenAI's strict mode, and none is lost", () => {
  const reference = { $ref: "#/$defs/A" };
  const strict = (a) =>
    asTool("openai-chat", { $defs: { A: string }, ...object({ a }) }, true).schema.properties.a;
  assert.deepEqual(strict(reference), reference);
  assert.deepEqual(strict({ ...reference, description: "D" }), { anyOf: [reference], description: "D" });
  assert.deepEqual(strict({ ...reference, minLength: 2 }), { ...string, minLength: 2 });
  const inlined = object({ a: string, b: { $ref: "#/properties/a", description: "D" } });
  assert.deepEqual(asTool("openai-chat", inlined, true).schema.properties.b, {
    anyOf: [string],
    description: "D",
  });
});

const list = (length, item) => Array.from({ length }, (_, index) => item(index));

test("a wide union is merged, and each reference into wide definitions is found", () => {
  const $defs = Object.fromEntries(list(3000, (i) => [`d${i}`, object({ k: string, [`p${i}`]: string })]));
  const { schema } = asTool("anthropic", { $defs, anyOf: list(3000, (i) => ({ $ref: `#/$defs/d${i}` })) });
  assert.deepEqual([Object.keys(schema.properties).length, schema.required], [3001, ["k"]]);
});

test("a schema that inlining would multiply is refused", () => {
  const next = (i) => ({ $ref: `#/anyOf/${i + 1}` });
  const wide = { anyOf: [...list(30, (i) => object({ a: next(i), b: next(i) })), string] };
  const branching = { anyOf: [...list(50, (i) => ({ allOf: [next(i), next(i)] })), object({})] };
  for (const schema of [wide, branching])
    assert.throws(() => asTool("anthropic", schema), { name: "TypeError", message: /too large or too deep/ });
});

test("the schemas of one request share a limit on what inlining adds", () => {
  const long = { ...string, description: "d".repeat(100_000) };
  const uses = Object.fromEntries(list(10, (i) => [`p${i}`, { $ref: "#/anyOf/0/properties/long" }]));
  const parameters = { anyOf: [object({ long, ...uses })] };
  const withTools = (count) =>
    encode("anthropic", { toolSpecifications: list(count, (i) => ({ name: `f${i}`, parameters })) });
  assert.equal(withTools(8).body.tools.length, 8);
  assert.throws(() => withTools(9), /too large/);
});

test("lists in lists, reached through a chain of references, do not overflow the stack", () => {
  const nest = (depth, value) => (depth ? [nest(depth - 1, value)] : value);
  const anyOf = list(60, (i) => ({ anyOf: nest(200, { $ref: `#/anyOf/${i + 1}` }) }));
  const { schema } = asTool("openai-chat", { ...object({ r: { $ref: "#/anyOf/0" } }), anyOf });
  assert.deepEqual(schema.properties.r, anyOf[0]);
});
