// Version 2 of the stored form keeps a passage once, however many citations have it, and marks the
// frames of a run (docs/formats.md).
import { check } from "../base/values.js";
import type { Citation } from "./types.js";

type Stored = { llmweave: number; passages?: unknown; run?: unknown };

const SHORTEST_PASSAGE = 512;
const LEAST_SAVING = 2 ** 14;

/** A copy of `holder` in which each citation's long members are what `replace` makes of them. */
function mapPassages<Holder>(holder: Holder, replace: (value: unknown) => unknown): Holder {
  if (Array.isArray(holder)) return holder.map((item) => mapPassages(item, replace)) as Holder;
  if (typeof holder !== "object" || !holder) return holder;
  const copy: Record<string, unknown> = { ...(holder as object) };
  for (const key of ["content", "parts", "citations", "candidates"])
    if (copy[key]) copy[key] = mapPassages(copy[key], replace);
  for (const key of ["citedText", "json"] satisfies (keyof Citation)[])
    if (key in copy) copy[key] = replace(copy[key]);
  return copy as Holder;
}

/** Version 1, which every release opens, is kept unless version 2 saves much. */
export function withSharedPassages<Form extends Stored>(stored: Form): Form {
  const indexes = new Map<string, number>();
  let saving = 0;
  const shared = mapPassages(stored, (text) => {
    if (typeof text !== "string" || text.length < SHORTEST_PASSAGE) return text;
    if (indexes.has(text)) saving += text.length;
    else indexes.set(text, indexes.size);
    return indexes.get(text);
  });
  return saving < LEAST_SAVING ? stored : { ...shared, llmweave: 2, passages: [...indexes.keys()] };
}

/** Throws for a version that this release does not know. */
export function inVersion1<Form extends Stored>(stored: Form): Form {
  if (stored.llmweave <= 1) return stored;
  const { llmweave, passages, run, ...members } = stored;
  if (llmweave === 2 && run) return { llmweave: 1, ...members } as Form;
  check(
    llmweave === 2 && Array.isArray(passages),
    `This was stored in format ${llmweave}; upgrade llmweave to open it.`,
  );
  const expanded = mapPassages(members, (value) => (typeof value === "number" ? passages[value] : value));
  return { llmweave: 1, ...expanded } as Form;
}
