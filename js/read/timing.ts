import type { Batch } from "./decoder.js";
import { hasContent } from "./retry.js";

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

  note({ chunks, turn }: Batch): void {
    const beginsTurn = this.#turnStart === undefined && chunks.some(hasContent);
    if (!beginsTurn && !turn) return;
    const now = performance.now() - this.#start;
    if (beginsTurn) this.timing.timeToFirstTokenMs ??= now;
    if (!turn) {
      this.#turnStart = now;
      return;
    }
    // An answer that came in one piece was generated during the wait for it.
    const elapsedMs = now - (this.#turnStart ?? this.timing.durationMs ?? 0);
    const tokens = turn.response.tokenUsage?.outputTokenCount;
    if (tokens !== undefined && elapsedMs > 0) this.timing.tokensPerSecond = (tokens * 1000) / elapsedMs;
    else delete this.timing.tokensPerSecond;
    this.timing.durationMs = now;
    this.#turnStart = undefined;
  }
}
