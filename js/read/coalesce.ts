import { startTimer, type Timer } from "../base/timer.js";
import { type ChunkRecord, ChunkType } from "../decode/chunk-record.js";

const MOST_GATHERED_BYTES = 2 ** 20;

/** After a batch goes out, bytes gather unread for a while, so that the next batch has more to merge. */
export class CoalescingWindow {
  readonly #ms: number;
  readonly #wake: () => void;
  #state: { phase: "gathering"; timer: Timer; bytes: number } | { phase: "closed" } = { phase: "closed" };

  constructor(ms: number, wake: () => void) {
    this.#ms = ms;
    this.#wake = wake;
  }

  get isGathering(): boolean {
    return this.#state.phase === "gathering";
  }

  open(): void {
    this.close();
    const timer = startTimer(() => {
      this.close();
      this.#wake();
    }, this.#ms);
    this.#state = { phase: "gathering", timer, bytes: 0 };
  }

  /** Returns whether the bytes are to wait. */
  gather(length: number): boolean {
    if (this.#state.phase === "closed") return false;
    this.#state.bytes += length;
    if (this.#state.bytes > MOST_GATHERED_BYTES) this.close();
    return this.isGathering;
  }

  close(): void {
    if (this.#state.phase === "gathering") clearTimeout(this.#state.timer);
    this.#state = { phase: "closed" };
  }
}

function continues(earlier: ChunkRecord, later: ChunkRecord): boolean {
  // A part's info is its own, and stays the same object until the part has news.
  const isSamePart = later.info === earlier.info;
  return later.type <= ChunkType.toolArguments && later.type === earlier.type && isSamePart;
}

/** Merges neighbouring deltas of one part into the later one, whose live values are the newer. */
export function coalesce(records: ChunkRecord[]): ChunkRecord[] {
  const merged: ChunkRecord[] = [];
  for (const record of records) {
    const earlier = merged.at(-1);
    if (earlier && continues(earlier, record)) {
      record.text = earlier.text + record.text;
      record.previousInfo = earlier.previousInfo;
      record.usage ??= earlier.usage;
      merged.pop();
    }
    merged.push(record);
  }
  return merged;
}
