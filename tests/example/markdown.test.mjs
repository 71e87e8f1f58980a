// The example's Markdown parser, which reads a growing answer block by block.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";

const { BlockParser } = await tsImport("../../examples/chat/page/text/blocks.ts", import.meta.url);

const LINES = [
  "",
  "",
  "",
  "text",
  "*a",
  "b*",
  "# h",
  "===",
  "---",
  "- a",
  "  b",
  "1. a",
  "2. b",
  "> q",
  "    code",
];
LINES.push(
  "```",
  "| a | b |",
  "| - | - |",
  "<div>",
  "<!--",
  "-->",
  "[x]",
  "  - c",
  "\r",
  "[x]: /y",
  "- [x]: /z",
);

const shapeOf = (blocks) =>
  JSON.stringify(
    blocks.map(({ node, opens }) => [node, opens]),
    (key, value) => (key === "position" ? undefined : value),
  );

test("however a text grows, its blocks are those of the whole", () => {
  let seed = 1;
  function random(below) {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  }
  for (let round = 0; round < 150; round++) {
    const text = Array.from({ length: 10 }, () => LINES[random(LINES.length)]).join("\n");
    const parser = new BlockParser();
    for (let end = 1; end < text.length; end += 1 + random(6)) {
      const soFar = text.slice(0, end);
      assert.equal(
        shapeOf(parser.update(soFar)),
        shapeOf(new BlockParser().update(soFar)),
        JSON.stringify(soFar),
      );
    }
  }
});

test("a word more parses only the end of a long answer, and changes one block", () => {
  const text = `${"A paragraph of **some** words.\n\n".repeat(800)}- the start of\n- a list\n- that`;
  const parser = new BlockParser();
  const before = parser.update(text);
  const changed = parser.update(`${text} grows`).filter((block, index) => block !== before[index]);
  assert.deepEqual(
    changed.map(({ source }) => source),
    ["- a list\n- that grows"],
  );
});

test("what would take seconds to parse is refused, unless it is code", () => {
  const texts = [
    "*a_ ".repeat(6000),
    "a]".repeat(10_000),
    ">".repeat(3000),
    "> a\nb\n".repeat(10_000),
    // Lines that only look like a table's rows, a list's items or the start of code.
    ...["", "| ", "2. ", "```a``` "].map((start) => `a\n${`${start}${"*a_ ".repeat(20)}\n`.repeat(300)}`),
    ...["a]", "[a](", "~~a", "a <!--"].map((mark) => `- > ${`${mark.repeat(10)}\n`.repeat(300)}`),
  ];
  for (const text of texts) {
    assert.throws(() => new BlockParser().update(text), RangeError);
    for (const [open, close] of [
      ["````", ""],
      ["````", "\n````"],
      ["~~~", "\n~~~"],
    ])
      assert.equal(new BlockParser().update(`${open}\n${text.trim()}${close}`)[0].node.value, text.trim());
  }
});

test("as many marks in a list's items or a table's cells are parsed", () => {
  const count = (text) =>
    JSON.stringify(new BlockParser().update(text).map(({ node }) => node)).match(/"strong"/g).length;
  assert.equal(count("1. **a** b\n".repeat(300)), 300);
  assert.equal(count(`a | b\n|-|-|\n${"**a** | b\n".repeat(300)}`), 300);
});
