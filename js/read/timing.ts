import { type ChunkRecord, hasContent } from "../decode/chunk-record.js";

/** Each figure is absent until it is known. Times count from the call of `readStream`. */
export interface StreamTiming {
  timeToFirstTokenMs?: number;
  /** Until the latest turn ended. */
  durationMs?: number;
  /** The latest turn's output tokens over the time from its first content to its end. */
  tokensPerSecond?: number;
}

export class Stopwatch {
  readonly timing: StreamTiming = {};
  readonly #start = performance.now();
  #turnStart: number | undefined;
  #outputTokens: number | undefined;

  /** Takes each batch as it arrives. */
  add(records: ChunkRecord[]): void {
    for (const { usage } of records) if (usage) this.#outputTokens = usage.tokenUsage.outputTokenCount;
    const beginsTurn = this.#turnStart === undefined && records.some(hasContent);
    const endsTurn = records[records.length - 1]?.ending;
    if (!beginsTurn && !endsTurn) return;
    const now = performance.now() - this.#start;
    if (beginsTurn) this.timing.timeToFirstTokenMs ??= now;
    if (!endsTurn) {
      this.#turnStart = now;
      return;
    }
    // An answer that came in one piece was generated during the wait for it.
    const elapsedMs = now - (this.#turnStart ?? this.timing.durationMs ?? 0);
    const tokens = this.#outputTokens;
    if (tokens !== undefined && elapsedMs > 0) this.timing.tokensPerSecond = (tokens * 1000) / elapsedMs;
    else delete this.timing.tokensPerSecond;
    this.timing.durationMs = now;
    this.#turnStart = this.#outputTokens = undefined;
  }
}
