import type { LlmResponse } from "../response/llm-response.js";
import { coalesce } from "./coalesce.js";
import type { Batch } from "./decoder.js";
import { Exchange } from "./exchange.js";
import type { StreamOptions } from "./options.js";
import type { Source } from "./source.js";
import { Stopwatch } from "./timing.js";
import type { Turn } from "./turn.js";

export type Result = IteratorResult<LlmResponse, undefined>;

interface Waiter<T> {
  resolve(value: T): void;
  reject(error: unknown): void;
}

/** Who takes the chunks. A paced consumer sets the speed even while `final()` is awaited. */
export type Consumer = "iterator" | "paced" | "nobody";

const DONE: Result = { done: true, value: undefined };

/** The queue between an exchange and its one consumer. The source is read only on demand. */
export class Flow {
  readonly stopwatch = new Stopwatch();
  readonly #options: StreamOptions;
  readonly #exchange: Exchange;
  readonly #turns = new WeakMap<LlmResponse, Turn>();
  #consumer: Consumer | undefined;

  #queue: LlmResponse[] = [];
  #position = 0;
  /** With coalescing: how many of the core's chunks each queued one stands for. */
  #counts: number[] | undefined;
  #latestChunk: LlmResponse | undefined;
  #latestTurn: Turn | undefined;
  readonly #waiters: Waiter<Result>[] = [];
  #final: Promise<LlmResponse> | undefined;
  #finalWaiter: Waiter<LlmResponse> | undefined;

  #isDraining = false;
  #isPumping = false;
  #isValidating = false;
  #isStopped = false;
  #hasLeft = false;
  /** All chunks have been queued. */
  #hasEnded = false;
  /** What ends the stream in a throw; the consumer gets it once. */
  #failure: { error: unknown; isThrown?: boolean } | undefined;

  constructor(source: Source, options: StreamOptions) {
    this.#options = options;
    this.#exchange = new Exchange(source, options, this.#pump);
    if (options.signal?.aborted) this.#onAbort();
    else options.signal?.addEventListener("abort", this.#onAbort);
  }

  claim(consumer: Consumer): void {
    if (this.#consumer) {
      throw new TypeError(
        this.#consumer === "nobody"
          ? "final() is reading this stream alone; attach the consumer first, or in the same tick."
          : "A stream has one consumer; keep its chunks, or use final() or snapshot() beside it.",
      );
    }
    this.#consumer = consumer;
  }

  next(): Promise<Result> {
    if (this.#position < this.#queue.length && !this.#waiters.length) return Promise.resolve(this.#shift());
    return new Promise((resolve, reject) => {
      this.#waiters.push({ resolve, reject });
      this.#pump();
    });
  }

  /** The consumer has gone: `break`, or a throw in its loop. */
  leave(): void {
    this.stop();
    this.#queue = [];
    this.#position = 0;
    this.#hasLeft = true;
    this.#pump();
  }

  /** The aggregate of the turn that `chunk` ends. */
  turnOf(chunk: LlmResponse): LlmResponse | undefined {
    return this.#turns.get(chunk)?.response;
  }

  final(): Promise<LlmResponse> {
    if (this.#final) return this.#final;
    this.#final = new Promise((resolve, reject) => {
      this.#finalWaiter = { resolve, reject };
    });
    // The consumer sees the same error, and may never await this.
    this.#final.catch(() => {});
    Promise.resolve().then(() => {
      this.#consumer ??= "nobody";
      this.#isDraining ||= this.#consumer !== "paced";
      this.#pump();
    });
    return this.#final;
  }

  snapshot(): LlmResponse {
    let unread = this.#isDraining ? 0 : this.#queue.length - this.#position;
    if (this.#counts && unread)
      unread = this.#counts.slice(this.#position).reduce((sum, count) => sum + count);
    const response = this.#exchange.snapshot(unread);
    const latest = this.#latestAmong(this.#queue.slice(0, this.#isDraining ? undefined : this.#position));
    const object = response.partial && latest?.partial ? latest.object : undefined;
    if (object !== undefined) response.object = object;
    return response;
  }

  /** Cancels the source, and queues all that had arrived. The first ending wins. */
  stop(reason?: unknown): void {
    const hasDeliveredAll = this.#hasEnded && this.#position === this.#queue.length;
    if (this.#isStopped || hasDeliveredAll || (this.#hasEnded && this.#isDraining)) return;
    this.#isStopped = this.#isDraining = true;
    if (!this.#hasEnded) this.#guard(() => this.#exchange.stop(reason));
    if (this.#hasEnded) this.#markInterrupted();
    this.#pump();
  }

  readonly #onAbort = (): void => this.stop(this.#options.signal?.reason);

  readonly #pump = (): void => {
    if (this.#isPumping) return;
    this.#isPumping = true;
    try {
      while (this.#hasDemand()) {
        const batch = this.#exchange.poll();
        if (batch) this.#receive(batch);
        else if (this.#exchange.isDone) this.#hasEnded = true;
        else break;
      }
    } catch (error) {
      this.#crash(error);
    }
    this.#isPumping = false;
    this.#serve();
  };

  #hasDemand(): boolean {
    if (this.#hasEnded || this.#isValidating) return false;
    return this.#isDraining || this.#waiters.length > this.#queue.length - this.#position;
  }

  #guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#crash(error);
    }
  }

  #crash(error: unknown): void {
    this.#failure ??= { error };
    this.#hasEnded = true;
    this.#exchange.close();
  }

  #receive(batch: Batch): void {
    this.stopwatch.note(batch);
    if (!batch.validation) {
      this.#enqueue(batch);
      return;
    }
    this.#isValidating = true;
    batch.validation
      .then(
        () => this.#enqueue(batch),
        (error) => {
          this.#enqueue({ chunks: batch.chunks.slice(0, -1) });
          this.#crash(error);
        },
      )
      .then(() => {
        this.#isValidating = false;
        this.#pump();
      });
  }

  #enqueue({ chunks, turn }: Batch): void {
    const merging = this.#options.coalesceMs ? coalesce(chunks) : undefined;
    const added = merging?.merged ?? chunks;
    if (this.#consumer === "nobody" || this.#hasLeft) {
      this.#latestChunk = this.#latestAmong(added);
    } else if (this.#position === this.#queue.length) {
      this.#latestChunk = this.#latestAmong(this.#queue);
      this.#queue = added;
      this.#counts = merging?.counts;
      this.#position = 0;
    } else {
      this.#queue.push(...added);
      this.#counts?.push(...(merging?.counts ?? []));
    }
    if (!turn) return;
    this.#latestTurn = turn;
    this.#turns.set(turn.last, turn);
    const { error } = turn.last;
    if (error && this.#options.throwOnError !== false) this.#failure = { error };
    if (this.#isStopped && this.#exchange.isDone) this.#markInterrupted();
    if (this.#failure && !this.#exchange.isDone) this.#exchange.close();
    if (this.#failure || this.#exchange.isDone) this.#hasEnded = true;
  }

  /** The answer's end had arrived, but Stop reached the consumer first. */
  #markInterrupted(): void {
    const turn = this.#latestTurn;
    if (turn && !turn.last.error) turn.last.interrupted = turn.response.interrupted = true;
  }

  /** Candidate 0's latest chunk, which has the live value that a snapshot shows. */
  #latestAmong(chunks: LlmResponse[]): LlmResponse | undefined {
    const { partialJson, schema } = this.#options;
    if (!partialJson && !schema) return undefined;
    return chunks.findLast((chunk) => !chunk.candidateIndex) ?? this.#latestChunk;
  }

  #shift(): Result {
    const value = this.#queue[this.#position++] as LlmResponse;
    if (this.#hasEnded && this.#position === this.#queue.length) this.#settle();
    return { value, done: false }; // In the order of the engine's own results, which it resolves faster.
  }

  #serve(): void {
    const waiters = this.#waiters;
    while (waiters.length && this.#position < this.#queue.length) waiters.shift()?.resolve(this.#shift());
    if (!this.#hasEnded) return;
    if (this.#isDraining || this.#position === this.#queue.length) this.#settle();
    for (const waiter of waiters.splice(0)) {
      const failure = this.#failure;
      if (failure && !failure.isThrown && !this.#hasLeft) waiter.reject(failure.error);
      else waiter.resolve(DONE);
      if (failure) failure.isThrown = true;
    }
  }

  /** No snapshot needs the core any longer. */
  #settle(): void {
    this.#options.signal?.removeEventListener("abort", this.#onAbort);
    this.#exchange.close();
    if (this.#failure) this.#finalWaiter?.reject(this.#failure.error);
    else this.#finalWaiter?.resolve((this.#latestTurn as Turn).response);
  }
}
