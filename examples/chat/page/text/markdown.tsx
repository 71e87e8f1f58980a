// A model's text. As it grows, only the block that changed is drawn again.
import type { Definition } from "mdast";
import { memo, type ReactNode, useEffect, useReducer, useRef, useState } from "react";
import { type Block, BlockParser } from "./blocks.js";
import { elementOf, ListView } from "./elements.js";
import type { Mark } from "./sources.js";

/** One long table or paragraph is parsed whole, so the parser rests this many times as long as it took. */
const REST_FACTOR = 6;

interface BlockProps {
  block: Block;
  marks: readonly Mark[];
  definitions: readonly Definition[];
}

const BlockView = memo(
  ({ block: { node, source }, marks, definitions }: BlockProps) => {
    const element = elementOf(node, marks, { source, definitions });
    return node.type === "html" ? <p>{element}</p> : element;
  },
  (before, after) =>
    before.block === after.block && JSON.stringify(before.marks) === JSON.stringify(after.marks),
);

/** Undefined if the text cannot be parsed. While it grows, the blocks may be a moment behind. */
function useBlocks(text: string, isGrowing: boolean): readonly Block[] | undefined {
  const [parser] = useState(() => new BlockParser());
  const latest = useRef({ text: "", blocks: [] as readonly Block[] | undefined, restsUntil: 0 });
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const start = performance.now();
  if (text !== latest.current.text && !(isGrowing && start < latest.current.restsUntil)) {
    let blocks: readonly Block[] | undefined;
    try {
      blocks = parser.update(text);
    } catch {
      // The caller shows it as it is.
    }
    const end = performance.now();
    latest.current = { text, blocks, restsUntil: end + (end - start) * REST_FACTOR };
  }
  useEffect(() => {
    if (text === latest.current.text) return;
    const timer = setTimeout(redraw, latest.current.restsUntil - performance.now());
    return () => clearTimeout(timer);
  });
  return latest.current.blocks;
}

interface Props {
  text: string;
  isGrowing: boolean;
  /** Their offsets count in `text`. */
  marks?: readonly Mark[];
}

export function Markdown({ text, isGrowing, marks = [] }: Props) {
  const blocks = useBlocks(text, isGrowing);
  if (!blocks) return <p className="plain">{text}</p>;
  const definitions = blocks.flatMap(({ node }) => (node.type === "definition" ? node : []));
  const elements: ReactNode[] = [];
  let items: ReactNode[] = [];
  for (const [index, block] of blocks.entries()) {
    const { node, opens, base, start } = block;
    const next = blocks[index + 1];
    const own = marks.filter(({ at }) => at > start && at <= (next?.start ?? Infinity));
    const moved = own.map((mark) => ({ ...mark, at: mark.at - base }));
    const view = <BlockView key={start} block={block} marks={moved} definitions={definitions} />;
    if (opens) {
      items = [];
      elements.push(<ListView key={start} {...opens} items={items} />);
    }
    (node.type === "listItem" ? items : elements).push(view);
  }
  return <div className="markdown">{elements}</div>;
}
