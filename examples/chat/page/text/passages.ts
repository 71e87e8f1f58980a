// An answer's parts, with its text in one piece where a provider has cut it at each citation.
import type { Part } from "llmweave/client";

export interface Passage {
  /** Its `text` is that of all the parts that were joined. */
  part: Part;
  /** Where it begins in the message's `text`. */
  start: number;
}

export const isProse = (part: Part) => part.text !== undefined && !part.thought;

/** Two blocks that a model wrote apart have no citation between them, and no space: "…it.", "Here is…". */
function goesOn(before: Part, part: Part): boolean {
  if (!isProse(before) || !isProse(part) || before.phase !== part.phase) return false;
  const isNewSentence = /\S/.test(before.text?.at(-1) ?? "") && /^(\p{Lu}|#)/u.test(part.text ?? "");
  return !!(before.citations ?? part.citations) || !isNewSentence;
}

export function passagesOf(parts: readonly Part[]): Passage[] {
  const passages: Passage[] = [];
  let start = 0;
  for (const [index, part] of parts.entries()) {
    const last = passages.at(-1);
    if (last && goesOn(parts[index - 1] as Part, part)) last.part = { text: `${last.part.text}${part.text}` };
    else passages.push({ part, start });
    if (isProse(part)) start += part.text?.length ?? 0;
  }
  return passages;
}
