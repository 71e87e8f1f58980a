// Markdown's tree as elements. No HTML is parsed, so a model's tags stay text.
import type { Definition, LinkReference, List, Nodes, Parents, Table, Text } from "mdast";
import { createElement, Fragment, type ReactNode } from "react";
import type { Mark } from "./sources.js";

export interface Context {
  /** The text in which the positions of nodes and marks count. */
  source: string;
  definitions: readonly Definition[];
}

const TAGS: Partial<Record<Nodes["type"], string>> = {
  paragraph: "p",
  blockquote: "blockquote",
  emphasis: "em",
  strong: "strong",
  delete: "del",
};

/** An address is the model's word, and may be `javascript:` or a path on this server. */
export function Link({ href = "", children }: { href?: string | undefined; children?: ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

export function ListView({ ordered, start, items }: Pick<List, "ordered" | "start"> & { items: ReactNode }) {
  return ordered ? (
    <ol dir="auto" start={start ?? 1}>
      {items}
    </ol>
  ) : (
    <ul dir="auto">{items}</ul>
  );
}

const all = (children: ReactNode[]) => createElement(Fragment, null, ...children);

function markElement({ source }: Mark): ReactNode {
  return (
    <sup className="mark" title={source.label}>
      <Link href={source.url}>[{source.number}]</Link>
    </sup>
  );
}

const ENTITY = /^&#?\w+;/;
const LONGEST_ENTITY = 33;

/** A text's value lacks its source's escapes, entities and indents, so the two are walked side by side. */
function markedText({ value, position }: Text, marks: readonly Mark[], { source }: Context): ReactNode {
  const pieces: ReactNode[] = [];
  let inSource = position?.start.offset ?? 0;
  let inValue = 0;
  for (const mark of marks) {
    const from = inValue;
    while (inSource < mark.at) {
      const entity = source.slice(inSource, inSource + LONGEST_ENTITY).match(ENTITY)?.[0];
      const isDecoded = entity && !value.startsWith(entity, inValue);
      if (isDecoded) inValue += (value.codePointAt(inValue) ?? 0) > 0xffff ? 2 : 1;
      else if (source[inSource] === value[inValue]) inValue++;
      inSource += isDecoded ? entity.length : 1;
    }
    if (mark.at >= (position?.end.offset ?? 0)) inValue = value.length;
    const text = value.slice(from, inValue);
    pieces.push(mark.written && text.endsWith(mark.written) ? text.slice(0, -mark.written.length) : text);
    pieces.push(markElement(mark));
  }
  return all([...pieces, value.slice(inValue)]);
}

/** Each of `marks` goes to the last of `nodes` that begins before it. */
function shareOut<Node extends Nodes>(nodes: readonly Node[], marks: readonly Mark[]): [Node, Mark[]][] {
  const shares = nodes.map((node): [Node, Mark[]] => [node, []]);
  for (const mark of marks) {
    const share = shares.findLast(([{ position }]) => (position?.start.offset ?? Infinity) < mark.at);
    (share ?? shares.at(-1))?.[1].push(mark);
  }
  return shares;
}

function childrenOf({ children }: Parents, marks: readonly Mark[], context: Context): ReactNode {
  if (!children.length) return all(marks.map(markElement));
  return all(shareOut<Nodes>(children, marks).map(([child, own]) => elementOf(child, own, context)));
}

function tableOf({ children, align }: Table, marks: readonly Mark[], context: Context): ReactNode {
  const [head, ...body] = shareOut(children, marks).map(([row, ofRow], index) => {
    const cells = shareOut(row.children, ofRow).map(([cell, ofCell], column) =>
      createElement(index ? "td" : "th", { align: align?.[column] }, childrenOf(cell, ofCell, context)),
    );
    return createElement("tr", null, ...cells);
  });
  return (
    <table>
      <thead>{head}</thead>
      <tbody>{all(body)}</tbody>
    </table>
  );
}

const urlNamed = (name: string, { definitions }: Context) =>
  definitions.find(({ identifier }) => identifier === name)?.url;

/** Above a line "[1]: https://…", Markdown would show "5[1]" as "51", and "[2][1]" as "2". */
function numberedLinks({ position }: LinkReference, marks: readonly Mark[], context: Context): ReactNode {
  const text = context.source.slice(position?.start.offset, position?.end.offset);
  if (!/^(\[\d+\])+$/.test(text)) return undefined;
  const links = (text.match(/\d+/g) ?? [])
    .filter((number) => !marks.some(({ written }) => written === `[${number}]`))
    .map((number) => (
      <Link key={number} href={urlNamed(number, context)}>
        [{number}]
      </Link>
    ));
  return all([...links, ...marks.map(markElement)]);
}

/** A node that no mark can go into. */
function leafOf(node: Nodes, context: Context): ReactNode {
  const named = (name: string) => urlNamed(name, context);
  switch (node.type) {
    case "link":
    case "linkReference":
      return (
        <Link href={"url" in node ? node.url : named(node.identifier)}>{childrenOf(node, [], context)}</Link>
      );
    // Loading an image would send whatever the model put in its address, with no click.
    case "image":
    case "imageReference":
      return <Link href={"url" in node ? node.url : named(node.identifier)}>{node.alt || "Image"}</Link>;
    case "code":
      return (
        <pre>
          <code>{node.value}</code>
        </pre>
      );
    case "inlineCode":
      return <code>{node.value}</code>;
    case "break":
      return <br />;
    case "thematicBreak":
      return <hr />;
    case "footnoteReference":
      return <sup>{node.label}</sup>;
    // Models end with lines such as "[1]: https://…" as a list of sources, so these are shown.
    case "definition":
      return (
        <p>
          [{node.label}]: <Link href={node.url}>{node.url}</Link> {node.title}
        </p>
      );
    default:
      return "value" in node && node.value;
  }
}

export function elementOf(node: Nodes, marks: readonly Mark[], context: Context): ReactNode {
  const inner = () => childrenOf(node as Parents, marks, context);
  switch (node.type) {
    case "text":
      return marks.length ? markedText(node, marks, context) : node.value;
    case "heading":
      return createElement(`h${node.depth}`, null, inner());
    case "list":
      return <ListView ordered={node.ordered} start={node.start} items={inner()} />;
    case "listItem":
      return (
        <li>
          {typeof node.checked === "boolean" && <input type="checkbox" checked={node.checked} disabled />}
          {inner()}
        </li>
      );
    case "table":
      return tableOf(node, marks, context);
    case "footnoteDefinition":
      return (
        <div className="footnote">
          <sup>{node.label}</sup>
          <div>{inner()}</div>
        </div>
      );
    default: {
      const tag = TAGS[node.type];
      if (tag) return createElement(tag, null, inner());
      const links = node.type === "linkReference" && numberedLinks(node, marks, context);
      return links || all([leafOf(node, context), ...marks.map(markElement)]);
    }
  }
}
