import type { Part } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";
import { startTimer } from "./connection.js";

const MOST_GATHERED_BYTES = 2 ** 20;
const PROSE = ["text", "thinking", "refusal", "transcript"] as const;

/** After a batch goes out, bytes gather unread for a while, so that the next batch has more to merge. */
export class CoalescingWindow {
  readonly #ms: number;
  readonly #wake: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #bytes = 0;

  constructor(ms: number, wake: () => void) {
    this.#ms = ms;
    this.#wake = wake;
  }

  get isGathering(): boolean {
    return this.#timer !== undefined;
  }

  open(): void {
    this.#bytes = 0;
    this.#timer ??= startTimer(() => {
      this.close();
      this.#wake();
    }, this.#ms);
  }

  /** Returns whether the bytes are to wait. */
  gather(length: number): boolean {
    this.#bytes += length;
    if (this.#bytes > MOST_GATHERED_BYTES) this.close();
    return this.isGathering;
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}

/** Moves the delta of `earlier` to the start of `later`, whose live values are the newer ones. */
function mergeInto(later: LlmResponse, earlier: LlmResponse): boolean {
  const isSamePart = later.partIndex === earlier.partIndex && later.candidateIndex === earlier.candidateIndex;
  if (!isSamePart || later.partUpdate) return false;
  const key = PROSE.find((name) => later[name] && earlier[name]);
  if (key) {
    const text = `${earlier[key]}${later[key]}`;
    const part: Part = { ...earlier.content?.parts?.[0], [key === "thinking" ? "text" : key]: text };
    later[key] = text;
    later.content = { role: "model", parts: [part] };
  } else if (later.partialToolCall && earlier.partialToolCall) {
    later.partialToolCall.partialArguments =
      earlier.partialToolCall.partialArguments + later.partialToolCall.partialArguments;
  } else {
    return false;
  }
  for (const name of ["partUpdate", "tokenUsage", "usageMetadata"] as const) {
    if (earlier[name] && !later[name]) Object.assign(later, { [name]: earlier[name] });
  }
  return true;
}

/** Merges neighbouring deltas of one part. `counts` says how many chunks went into each. */
export function coalesce(chunks: LlmResponse[]): { merged: LlmResponse[]; counts: number[] } {
  const merged: LlmResponse[] = [];
  const counts: number[] = [];
  for (const chunk of chunks) {
    const earlier = merged.at(-1);
    const isMerged = earlier !== undefined && mergeInto(chunk, earlier);
    if (isMerged) merged.pop();
    merged.push(chunk);
    counts.push(isMerged ? (counts.pop() as number) + 1 : 1);
  }
  return { merged, counts };
}
