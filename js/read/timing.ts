import { type ChunkRecord, ChunkType, hasContent } from "../decode/chunk-record.js";

/** Each figure is absent until it is known. A stream's times count from the call of `readStream`. */
export interface StreamTiming {
  timeToFirstTokenMs?: number;
  /** Until the latest turn ended. */
  durationMs?: number;
  /** The latest turn's output tokens over the time from its first content to its end. */
  tokensPerSecond?: number;
}

const isBetweenTurns = ({ type }: ChunkRecord) => type === ChunkType.toolResult || type === ChunkType.event;
const isFromModel = (record: ChunkRecord) => hasContent(record) && !isBetweenTurns(record);

export class Stopwatch {
  readonly timing: StreamTiming = {};
  /** Of the latest turn that has ended. Its times count from whatever came before it in the stream. */
  turnTiming: StreamTiming = {};
  readonly #start = performance.now();
  #turnAskedAt = 0;
  #firstTokenAt: number | undefined;
  #outputTokens: number | undefined;

  /** Takes each batch as it arrives. */
  add(records: ChunkRecord[]): void {
    for (const { usage } of records) if (usage) this.#outputTokens = usage.tokenUsage.outputTokenCount;
    const endsTurn = records[records.length - 1]?.ending;
    if (this.#firstTokenAt !== undefined && !endsTurn) return;
    const now = performance.now() - this.#start;
    const hasToken = records.some(isFromModel);
    if (hasToken) this.timing.timeToFirstTokenMs ??= now;
    if (endsTurn) this.#endTurn(now, hasToken);
    else if (hasToken) this.#firstTokenAt = now;
    else if (records.some(isBetweenTurns)) this.#turnAskedAt = now;
  }

  #endTurn(now: number, hasToken: boolean): void {
    const firstTokenAt = this.#firstTokenAt ?? (hasToken ? now : undefined);
    const turn: StreamTiming = { durationMs: now - this.#turnAskedAt };
    if (firstTokenAt !== undefined) turn.timeToFirstTokenMs = firstTokenAt - this.#turnAskedAt;
    // An answer that came in one piece was generated during the wait for it.
    const elapsedMs = now - (this.#firstTokenAt ?? this.#turnAskedAt);
    const tokens = this.#outputTokens;
    if (tokens !== undefined && elapsedMs > 0)
      this.timing.tokensPerSecond = turn.tokensPerSecond = (tokens * 1000) / elapsedMs;
    else delete this.timing.tokensPerSecond;
    this.turnTiming = turn;
    this.timing.durationMs = this.#turnAskedAt = now;
    this.#firstTokenAt = this.#outputTokens = undefined;
  }
}
