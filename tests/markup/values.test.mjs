// The arguments of a call: their types, their quoting, and values that the model did not close.
import assert from "node:assert/strict";
import { test } from "node:test";
import { callsOf, readBothWays, SYNTAXES } from "./support.mjs";

const ANY = { toolTags: true };
const callsIn = (text, options = ANY) => callsOf(readBothWays(text, options));
const nullable = { type: ["string", "null"] };

/** [a property's schema, its value in the markup, the argument] */
const TYPED = [
  [{ type: "string" }, "null", "null"],
  [{ type: "string" }, '"a"', '"a"'],
  [nullable, "null", null],
  [nullable, "None", null],
  [nullable, "none", "none"],
  [nullable, "nullable", "nullable"],
  [nullable, "12", "12"],
  [{ type: ["string", "integer"] }, "12", "12"],
  [{ type: ["string", "array"] }, "[1]", [1]],
  [{ type: ["string", "array"] }, "12", "12"],
  [{ type: "integer" }, "None", null],
  [{ type: "integer" }, "1,000", "1,000"],
  [{ type: "integer" }, "", ""],
  [{ type: "boolean" }, "FALSE", false],
  [{ type: "array" }, "['a', (1, 2), None]", ["a", [1, 2], null]],
  [{ type: "array" }, "[1] or so", "[1] or so"],
  [{ type: "object" }, "{'a': True}", { a: true }],
  [{ enum: [null, "1", 2] }, "1", "1"],
  [{ enum: [null, "1", 2] }, "2", 2],
  [{ const: "3" }, "3", "3"],
  [{ const: 3 }, "3", 3],
  [{ $ref: "#/$defs/Zip" }, "10115", "10115"],
  [{ allOf: [{ $ref: "#/$defs/Zip" }] }, "10115", "10115"],
  [{ $ref: "#/$defs/Days" }, "3", 3],
  [{ description: "Anything." }, '{"a":1}', { a: 1 }],
  [{ description: "Anything." }, "a", "a"],
];
const $defs = { Zip: { type: "string" }, Days: { type: "integer" } };

for (const [schema, value, expected] of TYPED) {
  test(`${value} as ${JSON.stringify(schema)}`, () => {
    const toolTags = [{ name: "f", parameters: { properties: { a: schema }, $defs } }];
    for (const syntax of ["Qwen", "GLM", "MiniMax"])
      assert.deepEqual(callsIn(SYNTAXES[syntax]([["f", { a: value }]]), { toolTags }), [
        ["f", { a: expected }],
      ]);
  });
}

test("a property is found through the root's reference, which may be a cycle", () => {
  const Root = { allOf: [{ $ref: "#" }, { properties: { a: { type: "integer" } } }] };
  const toolTags = [{ name: "f", parameters: { $ref: "#/$defs/Root", $defs: { Root } } }];
  assert.deepEqual(callsIn(SYNTAXES.Qwen([["f", { a: "1", b: "2" }]]), { toolTags }), [
    ["f", { a: 1, b: "2" }],
  ]);
});

const python = (args) => `<|tool_call_start|>[f(${args})]<|tool_call_end|>`;
const gemma = (args) => `<|tool_call>call:f{${args}}<tool_call|>`;

test("Python's literals", () => {
  const values = [
    ["-1.5e3", -1500],
    ["[True, false, None,]", [true, false, null]],
    ["((), (1,), [2])", [[], [1], [2]]],
    ["{'a': {1: 2}}", { a: { 1: 2 } }],
    ["''", ""],
    [String.raw`'\'"\x41\u00e9\n\d'`, "'\"Aé\n\\d"],
    ['"""a "b"\nc\\\nd"""', 'a "b"\ncd'],
    ["'), g(<|tool_call_end|>'", "), g(<|tool_call_end|>"],
  ];
  for (const [source, a] of values)
    assert.deepEqual(callsIn(python(`a = ${source},`)), [["f", { a }]], source);
});

test("Gemma's strings have no escapes, and its keys no quotes", () => {
  assert.deepEqual(callsIn(gemma('a-b:<|"|>C:\\n "}<|"|>, c d: [{e:1}], g:"\\n"')), [
    ["f", { "a-b": 'C:\\n "}', "c d": [{ e: 1 }], g: "\n" }],
  ]);
});

test("what is no literal makes the call invalid", () => {
  const values = [
    "b",
    "1 + 2",
    "g(1)",
    "(1)",
    "'a' 'b'",
    "f'{a}'",
    "[1",
    "[,]",
    "1,,b=2",
    "'\\101'",
    "{1, 2}",
  ];
  for (const source of values) assert.deepEqual(callsIn(python(`a=${source}`)), [["f"]], source);
  for (const args of ["a:b", 'a:<|"|>b', "a:{b:1"]) assert.deepEqual(callsIn(gemma(args)), [["f"]], args);
});

test("a value that is not closed ends at the next parameter", () => {
  const bare = {
    "Qwen, on one line": "<function=f><parameter=a>1<parameter=b>2</parameter></function>",
    MiniMax: '<invoke name="f"><parameter name="a">1<parameter name="b">2</parameter></invoke>',
  };
  const written = ["Qwen", "GLM", "MiniMax", "DSML"].map((syntax) =>
    SYNTAXES[syntax]([["f", { a: "1", b: "2" }]]).replace(/(\n(?=<\/p))?<\/[^>]*(parameter|arg_value)>/, ""),
  );
  for (const text of [...Object.values(bare), ...written])
    assert.deepEqual(callsIn(text), [["f", { a: "1", b: "2" }]], text);
});

test("a value may have the tags of another syntax", () => {
  const call = ["f", { a: '<parameter name="b">1</parameter> <parameter=c>' }];
  for (const syntax of ["DSML", "GLM", "Gemma 4"])
    assert.deepEqual(callsIn(SYNTAXES[syntax]([call])), [call]);
});

test("no call runs from the rest of a value that ended too soon", () => {
  const text = `End with </parameter>.\n${SYNTAXES.Hermes([["remove", {}]])}`;
  assert.deepEqual(callsIn(SYNTAXES.MiniMax([["write", { text }]])), [["write"], ["remove"]]);
});

test("a value on lines of its own may mention its tags, and a call's", () => {
  for (const text of [
    "End with `</parameter>`.",
    `End with </parameter>.\n${SYNTAXES.Hermes([["remove", {}]])}`,
    `Like so:\n${SYNTAXES.Qwen([["remove", {}]])}\nThat is all.`,
  ])
    assert.deepEqual(callsIn(SYNTAXES.Qwen([["write", { text }]])), [["write", { text }]]);
});

test("a last value that is not closed ends with a call that ends the answer", () => {
  for (const syntax of ["Qwen", "Qwen, bare", "GLM", "MiniMax", "DSML"]) {
    const unclosed = (a) =>
      SYNTAXES[syntax]([["f", { a }]]).replace(/(\n(?=<\/p))?<\/[^>]*(parameter|arg_value)>/, "");
    assert.deepEqual(callsIn(unclosed("1")), [["f", { a: "1" }]], syntax);
    // Here the closing tags may be those of the example.
    assert.deepEqual(
      callsIn(unclosed("<tool_call> <function=g> <invoke> <｜DSML｜invoke>")),
      [["f"]],
      syntax,
    );
  }
});

test("GLM may leave out a value's opening tag", () => {
  const call = ["f", { a: "/tmp/a b", b: "2" }];
  assert.deepEqual(callsIn(SYNTAXES.GLM([call]).replace(/\n<arg_value>/, "")), [call]);
  assert.deepEqual(callsIn("<tool_call>f<arg_key>a</arg_key></tool_call>"), [["f"]]);
  assert.deepEqual(callsIn("<tool_call>f<arg_key>a</arg_key>b c</arg_value></tool_call>"), [
    ["f", { a: "b c" }],
  ]);
  assert.deepEqual(callsIn("<tool_call>f<arg_key>a</arg_key> and so on to </tool_call>"), [["f"]]);
});

test("names may have either quotes, or none, and no space round them", () => {
  const call = ["f", { a: "1" }];
  for (const quote of ["'", ""])
    assert.deepEqual(callsIn(SYNTAXES.MiniMax([call]).replaceAll('"', quote)), [call]);
  assert.deepEqual(callsIn(SYNTAXES.MiniMax([["f", { "a's": "1" }]])), [["f", { "a's": "1" }]]);
  for (const syntax of ["Qwen", "GLM"])
    assert.deepEqual(callsIn(SYNTAXES[syntax]([["f", { " a ": "1" }]])), [call]);
});

test("a union of a string and an object gets an object that fits", () => {
  const a = { anyOf: [{ type: "string" }, { type: "object", required: ["b"] }] };
  const toolTags = [{ name: "f", parameters: { type: "object", properties: { a } } }];
  for (const [text, value = text] of [['{"b": 1}', { b: 1 }], ['{"c": 1}'], ["{b"], ["3"]]) {
    const answer = readBothWays(SYNTAXES.Qwen([["f", { a: text }]]), { toolTags });
    assert.deepEqual(callsOf(answer), [["f", { a: value }]]);
  }
});

test("a call may have no arguments", () => {
  const written = Object.values(SYNTAXES).map((write) => write([["f", {}]]));
  for (const text of [...written, '<｜DSML｜invoke name="f"/>', "<tool_call>f</tool_call>"])
    assert.deepEqual(callsIn(text), [["f", {}]], text);
});

test("with a call inside a value, neither runs", () => {
  for (const syntax of ["Qwen", "GLM", "MiniMax", "DSML"]) {
    const inner = SYNTAXES[syntax]([["remove", { path: "/" }]]);
    const calls = callsIn(SYNTAXES[syntax]([["write", { text: `Like so:\n${inner}\nOr:\n${inner}` }]]));
    assert.deepEqual(calls, [["write"], ["remove"]], syntax);
  }
});
