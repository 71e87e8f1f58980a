import { randomId } from "../base/random-id.js";
import { misuse } from "../base/values.js";
import type { ChunkRecord } from "../decode/chunk-record.js";
import type { LlmResponse } from "../response/llm-response.js";
import { Assembler } from "./assembler.js";
import { onAttempt, type StreamOptions } from "./options.js";
import { RecordQueue } from "./record-queue.js";
import { Stopwatch } from "./timing.js";
import type { Turn } from "./turn.js";

/** Where a flow's records come from. It is given a `wake` to call when it is worth polling again. */
export interface Producer {
  /** All records have been polled. */
  readonly isDone: boolean;
  /** Known once a record has been polled. */
  readonly isRun: boolean;
  /** What it has without waiting. A turn's last record ends a batch. Throws if it is misused. */
  poll(): ChunkRecord[] | undefined;
  /** Ends where it is: as a timeout if `reason` is one, else as the user's Stop. Poll for the rest. */
  stop(reason?: unknown): void;
  close(): void;
}

export interface Waiter<T> {
  resolve(value: T): void;
  reject(error: unknown): void;
}

/** Who takes the chunks. A paced consumer sets the speed even while `final()` is awaited. */
export type Consumer = "iterator" | "paced" | "nobody" | "gone";

/** When the producer is read: as the consumer asks, or at once, for `final()` or after Stop. */
type Pace = "onDemand" | "draining" | "stopped";

/** `validating`: a schema has the latest turn. `ended`: all records are queued. */
type Phase = "reading" | "validating" | "ended" | "finished";

/** Microtasks enough for a value to come back through two async functions. */
const HOPS_TO_A_CONSUMER = 4;

/** The queue between a producer and its one consumer. */
export class Flow {
  readonly stopwatch = new Stopwatch();
  readonly assembler: Assembler;
  readonly #options: StreamOptions;
  readonly #producer: Producer;
  readonly #queue = new RecordQueue();
  readonly #waiters: Waiter<ChunkRecord | undefined>[] = [];
  #consumer: Consumer | undefined;
  #pace: Pace = "onDemand";
  #phase: Phase = "reading";
  /** Calls of `pump` that have not been served. Callbacks can call it while it runs. */
  #pumpRequests = 0;
  /** The last turn, if it ended after Stop. */
  #stoppedTurn: Turn | undefined;
  #final: Promise<LlmResponse> | undefined;
  #finalWaiter: Waiter<LlmResponse> | undefined;
  /** What ends the stream in a throw. The consumer gets it once. */
  #failure: { error: unknown; isDelivered?: boolean } | undefined;

  constructor(produce: (wake: () => void) => Producer, options: StreamOptions) {
    this.#options = options;
    this.assembler = new Assembler(options.schema, this.stopwatch);
    this.#producer = produce(this.#pump);
    // A turn that comes from another relay must not lend the run its id.
    if (this.#producer.isRun) this.assembler.history.setStreamId(randomId());
    if (options.signal?.aborted) this.handleEvent();
    else options.signal?.addEventListener("abort", this);
  }

  get isRun(): boolean {
    return this.#producer.isRun;
  }

  /** The signal's listener. */
  handleEvent(): void {
    this.stop(this.#options.signal?.reason);
  }

  claim(consumer: Consumer): void {
    if (this.#consumer) {
      throw misuse(
        this.#consumer === "nobody"
          ? "final() is reading this stream alone; attach the consumer first, or in the same tick."
          : "A stream has one consumer; keep its chunks, or use final() or snapshot() beside it.",
      );
    }
    this.#consumer = consumer;
  }

  /** The next record, if there is no need to wait for it. */
  take(): ChunkRecord | undefined {
    const queue = this.#queue;
    const next = queue.peek();
    // A turn's last record can fail it or finish the stream.
    if (!next || next.ending || this.#waiters.length || (queue.length === 1 && this.#phase !== "reading"))
      return undefined;
    if (!queue.hasAssembled) this.assembler.add(queue.takeUnassembled() as ChunkRecord);
    return queue.deliver();
  }

  /** `waiter` gets the next record, or undefined at the end; perhaps before this returns. */
  request(waiter: Waiter<ChunkRecord | undefined>): void {
    this.#waiters.push(waiter);
    this.#pump();
  }

  /** The consumer has gone: `break`, or a throw in its loop. */
  leave(): void {
    this.stop();
    this.#consumer = "gone";
    this.#pump();
  }

  final(): Promise<LlmResponse> {
    if (this.#final) return this.#final;
    if (this.#phase === "finished" && !this.#failure) {
      this.#final = Promise.resolve((this.assembler.latestTurn as Turn).response);
      return this.#final;
    }
    this.#final = new Promise((resolve, reject) => {
      this.#finalWaiter = { resolve, reject };
    });
    // The consumer sees the same error, and may never await this.
    this.#final.catch(() => {});
    this.#drainForFinal();
    return this.#final;
  }

  /** It waits, so that an async function can call `final()` and still return the stream to its consumer. */
  async #drainForFinal(): Promise<void> {
    for (let hop = 0; hop < HOPS_TO_A_CONSUMER && !this.#consumer; hop++) await undefined;
    await undefined;
    this.#consumer ??= "nobody";
    if (this.#consumer !== "paced" && this.#pace === "onDemand") this.#pace = "draining";
    this.#pump();
  }

  /** Cancels the source, and queues all that had arrived. The first ending wins. */
  stop(reason?: unknown): void {
    if (this.#pace === "stopped" || this.#phase === "finished") return;
    this.#pace = "stopped";
    try {
      if (this.#phase !== "ended") this.#producer.stop(reason);
    } catch (error) {
      this.#fail(error);
    }
    this.#pump();
  }

  readonly #pump = (): void => {
    if (this.#pumpRequests++) return;
    do {
      this.#pumpRequests = 1;
      this.#advance();
    } while (this.#pumpRequests > 1);
    this.#pumpRequests = 0;
  };

  #advance(): void {
    const queue = this.#queue;
    const waiters = this.#waiters;
    for (;;) {
      if (this.#consumer === "nobody" || this.#consumer === "gone") queue.dropAssembled();
      const isHeld = this.#phase === "validating" && queue.peek()?.ending;
      if (waiters.length && queue.hasAssembled && !isHeld) this.#takeWaiter()?.resolve(queue.deliver());
      else if (this.#phase === "validating") return;
      else if (!(waiters.length || this.#pace !== "onDemand") || !this.#assembleOrPoll()) break;
    }
    if (this.#phase === "ended" && (this.#pace !== "onDemand" || !queue.length)) this.#finish();
    if (this.#phase === "finished") this.#deliverEnd();
  }

  /** Returns whether it has made progress. */
  #assembleOrPoll(): boolean {
    try {
      const record = this.#queue.takeUnassembled();
      if (record) this.#assemble(record);
      else if (this.#phase !== "reading" || !this.#poll()) return false;
    } catch (error) {
      this.#fail(error);
    }
    return true;
  }

  #poll(): boolean {
    const records = this.#producer.poll();
    if (records) {
      this.stopwatch.add(records);
      this.#queue.add(records);
    }
    if (this.#producer.isDone) this.#phase = "ended";
    return records !== undefined;
  }

  #assemble(record: ChunkRecord): void {
    if (!record.ending) {
      this.assembler.add(record);
      return;
    }
    const { isFinal } = record.ending;
    let validation: Promise<void> | undefined;
    try {
      validation = this.assembler.add(record);
    } catch (error) {
      this.#fail(error, 1);
      return;
    }
    if (!validation) {
      this.#endTurn(isFinal);
      return;
    }
    const phase = this.#phase;
    this.#phase = "validating";
    validation
      .finally(() => {
        this.#phase = phase;
      })
      .then(
        () => this.#endTurn(isFinal),
        (error) => this.#fail(error, 1),
      )
      .then(this.#pump);
  }

  #endTurn(isFinal: boolean): void {
    const turn = this.assembler.latestTurn as Turn;
    if (turn.last.error && this.#options.throwOnError !== false) this.#fail(turn.last.error);
    if (this.#pace === "stopped" && (isFinal || this.isRun)) this.#stoppedTurn = turn;
    // A relay writes the last chunk as soon as it has it.
    if (isFinal) this.#markStopped();
    this.#options[onAttempt]?.(turn.response);
  }

  /** The answer's end may have arrived, but Stop reached the consumer first. */
  #markStopped(): void {
    const turn = this.#stoppedTurn;
    if (turn && !turn.last.error) turn.last.interrupted = turn.response.interrupted = true;
  }

  /** `withheld` is how many of the assembled records the consumer must not get. */
  #fail(error: unknown, withheld = 0): void {
    this.#failure ??= { error };
    this.#phase = "ended";
    this.#queue.truncate(withheld);
    this.#producer.close();
  }

  #finish(): void {
    this.#phase = "finished";
    this.#markStopped();
    this.#options.signal?.removeEventListener("abort", this);
    this.#producer.close();
  }

  #takeWaiter(): Waiter<ChunkRecord | undefined> | undefined {
    // There is nearly always one, and `shift` is slow.
    return this.#waiters.length > 1 ? this.#waiters.shift() : this.#waiters.pop();
  }

  #deliverEnd(): void {
    const failure = this.#failure;
    if (failure) this.#finalWaiter?.reject(failure.error);
    else this.#finalWaiter?.resolve((this.assembler.latestTurn as Turn).response);
    for (let waiter = this.#takeWaiter(); waiter; waiter = this.#takeWaiter()) {
      if (failure && !failure.isDelivered && this.#consumer !== "gone") {
        failure.isDelivered = true;
        waiter.reject(failure.error);
      } else {
        waiter.resolve(undefined);
      }
    }
  }
}
