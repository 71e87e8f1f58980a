// Markdown's tree, unless the text would freeze the page. A model that is stuck can repeat a mark for pages.
import type { Nodes, Root } from "mdast";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";

/** With single tildes, "5~10 minutes at 180~200" would be struck through. */
const parser = unified().use(remarkParse).use(remarkGfm, { singleTilde: false }).freeze();

/** The parser's time grows with the square of a paragraph's marks, since it seeks a partner for each. */
const MAX_MARKS = 1000;
const NOT_MARKS = /[^*_~[\]<]+/g;
const PAIRED = ["attention", "strikethrough", "labelStartLink", "labelStartImage", "labelEnd", "htmlText"];
const FOOTNOTES = ["gfmFootnoteCall", "gfmPotentialFootnoteCall"];

/** It finds the same blocks, and leaves their marks as text. */
const outliner = parser()
  .data("micromarkExtensions", [{ disable: { null: [...PAIRED, ...FOOTNOTES] } }])
  .freeze();

const MAX_DEPTH = 50;
/** Quotes and lists in one another, which even the outliner is slow to get through. */
const TOO_DEEP = new RegExp(`^(?:[ \\t]{0,4}(?:>|[-+*][ \\t]|\\d{1,9}[.)][ \\t])){${MAX_DEPTH}}`, "m");

/** With no blank line among them. Time grows with their square too, in the outliner as well. */
const MAX_LINES = 2000;
const BLANK_LINE = /\n[ \t\r]*\n/;
const FENCED_CODE = /^ *(`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^ *\1|(?![\s\S]))/gm;

const hasManyLines = (text: string) => text.split("\n").length > MAX_LINES;
const hasManyMarks = (text: string) => text.replace(NOT_MARKS, "").length > MAX_MARKS;

function isTangled(node: Nodes, source: string): boolean {
  if (!/^(paragraph|heading|tableCell)$/.test(node.type))
    return "children" in node && node.children.some((child) => isTangled(child, source));
  return hasManyMarks(source.slice(node.position?.start.offset, node.position?.end.offset));
}

function isTooSlow(source: string): boolean {
  const prose = source.replace(FENCED_CODE, "");
  if (TOO_DEEP.test(prose) || prose.split(BLANK_LINE).some(hasManyLines)) return true;
  return hasManyMarks(source) && isTangled(outliner.parse(source), source);
}

function isDeeperThan(depth: number, node: Nodes): boolean {
  return depth < 0 || ("children" in node && node.children.some((child) => isDeeperThan(depth - 1, child)));
}

/** Throws if the text is too deep or too tangled to be drawn. */
export function treeOf(source: string): Root {
  const root = isTooSlow(source) ? undefined : parser.parse(source);
  if (!root || isDeeperThan(MAX_DEPTH, root))
    throw new RangeError("The Markdown is too deep or too tangled.");
  return root;
}
