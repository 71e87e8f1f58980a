// An answer's sources, numbered, and the places in its text that they back.
import type { AiMessage, Citation } from "llmweave/client";

export interface Source {
  number: number;
  url: string | undefined;
  label: string;
}

/** It goes after the claim that ends at the offset `at`. */
export interface Mark {
  at: number;
  source: Source;
  /** The model's own "[3]", which ends there and which the mark replaces. */
  written: string | undefined;
}

const LONGEST_LABEL = 80;

const hasSpan = ({ start = 0, end = 0 }: Citation) => end > start;
const keyOf = ({ url, title, citedText }: Citation) => url ?? title ?? citedText;

/** A number that the model wrote holds. The other sources get those that are left, in their order. */
export function sourcesOf({ parts, metadata, text = "" }: AiMessage): { sources: Source[]; marks: Mark[] } {
  const citations = [...parts.flatMap((part) => part.citations ?? []), ...(metadata?.citations ?? [])];
  const byNumber = new Map<number, Source>();
  const byKey = new Map<string | undefined, Source>();
  const marks = new Map<string, Mark>();
  let free = 1;

  function add(citation: Citation, written?: string): void {
    while (byNumber.has(free)) free++;
    const { url, title, citedText, end: at = 0 } = citation;
    const known = byKey.get(keyOf(citation));
    const number = written ? Number(written.slice(1, -1)) : (known?.number ?? free);
    const label = title || url || citedText?.slice(0, LONGEST_LABEL) || "A document";
    const source = byNumber.get(number) ?? { number, url, label };
    byNumber.set(number, source);
    if (!hasSpan(citation)) return;
    // Sources without a span are a list that the text may count in, so a repeated one keeps its place.
    byKey.set(keyOf(citation), source);
    marks.set(`${at} ${number}`, { at, source, written });
  }

  const writtenIn = ({ start = 0, end = 0 }: Citation) => text.slice(start, end).match(/^\[\d{1,3}\]$/)?.[0];
  for (const citation of citations) if (writtenIn(citation)) add(citation, writtenIn(citation));
  for (const citation of citations) if (!writtenIn(citation)) add(citation);
  return {
    sources: [...byNumber.values()].sort((a, b) => a.number - b.number),
    marks: [...marks.values()].sort((a, b) => a.at - b.at),
  };
}
