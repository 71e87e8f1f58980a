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

test("a line that would take seconds to parse is refused, unless it is code", () => {
  for (const line of ["*a_ ".repeat(6000), "a]".repeat(10_000)]) {
    assert.throws(() => new BlockParser().update(line), RangeError);
    for (const end of ["", "\n```"])
      assert.equal(new BlockParser().update(`\`\`\`\n${line}${end}`)[0].node.value, line);
  }
});
