// Seeded documents with one call in each. It runs just where CommonMark's own parser has it in no
// code and no block quote.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Parser } from "commonmark";
import { seeded } from "../support/random.mjs";
import { answerTo, callsOf, cut } from "./support.mjs";

const ROUNDS = Number(process.env.LLMWEAVE_MARKDOWN_ROUNDS ?? 4000);
const CALL = '<tool_call>{"name":"f","arguments":{}}</tool_call>';
const MARK = "CALL";

const INDENTS = [" ", "  ", "  ", "   ", "    ", "\t"];
const MARKERS = [">", "> ", "- ", "-", "* ", "+   ", "-     ", "1. ", "01) ", "2. ", "10.\t", "1234567890. "];
const BLOCKS = [
  "",
  "",
  "```",
  "```",
  "````",
  "```js",
  "``` a b",
  "``` ",
  "~~~",
  "~~~~ `",
  "---",
  "* * *",
  "==",
  "-",
];
const WORDS = ["a", "b ", " ", ". ", "`", "`", "``", "```", "\\", "\\`", "~~~", "# ", "####### ", "é"];

function documentOf({ below, pick }) {
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const start = () => some(below(4), () => pick(below(2) ? INDENTS : MARKERS)).join("");
  const words = (most) => some(most, () => pick(WORDS)).join("");
  const line = () => start() + (below(2) ? pick(BLOCKS) : words(4));
  const lines = [...some(6, line), start() + words(below(4)) + MARK + words(2), ...some(3, line)];
  return lines.join(pick(["\n", "\n", "\r\n"]));
}

function isQuoted(document) {
  const walker = new Parser().parse(document).walker();
  let { node } = walker.next();
  while (!`${node.literal}${node.info}`.includes(MARK)) ({ node } = walker.next());
  for (; node; node = node.parent) if (/^(code|code_block|block_quote)$/.test(node.type)) return true;
  return false;
}

// Until its end, such a line looks like the opening of a fence. A call in doubt is text.
const looksLikeFence = (document) => /^[^a-z`]*`{3,}[^`\n]*CALL.*`/m.test(document);

// Many templates put a call straight after the text, and so after the fence that closes it.
const endsWithFenceAndCall = (document) =>
  /[`~]CALL\s*$/.test(document) && !isQuoted(document.replace(MARK, `\n${MARK}`));

test("a call runs where CommonMark has it unquoted, and nowhere else", () => {
  const random = seeded(1);
  const counts = { ran: 0, quoted: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const document = documentOf(random);
    const text = document.replace(MARK, CALL);
    const answer = answerTo(round % 2 ? cut(text, random) : [text], { toolTags: true });
    const shown = JSON.stringify(document);
    if (answer.toolCalls) {
      assert.ok(!isQuoted(document) || endsWithFenceAndCall(document), `ran in ${shown}`);
      assert.deepEqual(callsOf(answer), [["f", {}]], shown);
      assert.equal((answer.text ?? "").trimEnd(), document.replace(MARK, "").trimEnd(), shown);
    } else {
      assert.ok(isQuoted(document) || looksLikeFence(document), `missed in ${shown}`);
      assert.equal(answer.text, text);
    }
    counts[answer.toolCalls ? "ran" : "quoted"]++;
  }
  assert.ok(Math.min(counts.ran, counts.quoted) > ROUNDS / 5, JSON.stringify(counts));
});
