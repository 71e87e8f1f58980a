// Parses Markdown that grows at its end. Blocks that can no longer change are not parsed again.
import type { List, Nodes, RootContent } from "mdast";
import { treeOf } from "./tree.js";

/** A paragraph, a table, one item of a list and so on. It keeps its identity until its text changes. */
export interface Block {
  node: RootContent;
  /** On a list's first item. */
  opens: Pick<List, "ordered" | "start"> | undefined;
  /** The text that was parsed, in which the node's positions count, and where that begins in the whole. */
  source: string;
  base: number;
  /** In the whole text. */
  start: number;
  end: number;
}

/** A link's or a footnote's, which gives meaning to text in other blocks. */
function hasDefinition(node: Nodes): boolean {
  return /definition/i.test(node.type) || ("children" in node && node.children.some(hasDefinition));
}

function parse(source: string, base: number): Block[] {
  function blockOf(node: RootContent, opens?: Block["opens"]): Block {
    const [start = 0, end = source.length] = [node.position?.start.offset, node.position?.end.offset];
    return { node, opens, source, base, start: base + start, end: base + end };
  }
  return treeOf(source).children.flatMap((node) => {
    if (node.type !== "list") return blockOf(node);
    const { ordered, start } = node;
    return node.children.map((item, index) => blockOf(item, index ? undefined : { ordered, start }));
  });
}

export class BlockParser {
  #blocks: readonly Block[] = [];
  #text = "";
  #hasDefinition = false;

  update(text: string): readonly Block[] {
    const old = text.startsWith(this.#text) && !this.#hasDefinition ? this.#blocks : [];
    // The last block may yet join the one before it, as when "2" becomes "2. Next".
    const kept = old.slice(0, -2);
    // The parser reads a line differently just after indented code.
    while (kept.at(-1)?.node.type === "code") kept.pop();
    const from = kept.length ? text.lastIndexOf("\n", old[kept.length]?.start) + 1 : 0;
    const fresh = parse(text.slice(from), from);
    // The parse may have begun in the middle of a list.
    if (kept.length && fresh[0]) fresh[0].opens = old[kept.length]?.opens;
    this.#hasDefinition = fresh.some(({ node }) => hasDefinition(node));
    if (this.#hasDefinition && old.length) return this.update(text);
    const unlessSame = (block: Block, index: number) => {
      const before = old[kept.length + index];
      const isSame = before?.start === block.start && before.end === block.end;
      return isSame && before.node.type === block.node.type ? before : block;
    };
    this.#text = text;
    this.#blocks = [...kept, ...fresh.map(unlessSame)];
    return this.#blocks;
  }
}

function wordsOf(node: Nodes): string {
  if (!("children" in node)) return "value" in node ? node.value : "";
  const hasBlocks = /^(list|blockquote|table)/.test(node.type) && node.type !== "tableCell";
  return node.children.map(wordsOf).join(hasBlocks ? "\n" : "");
}

/** The words without their markup, to be read aloud. */
export function plainText(text: string): string {
  try {
    return parse(text, 0)
      .map(({ node }) => wordsOf(node))
      .join("\n");
  } catch {
    return text;
  }
}
