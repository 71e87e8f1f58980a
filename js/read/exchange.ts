import { captureContext, type InContext } from "../base/async-context.js";
import { startTimer, type Timer } from "../base/timer.js";
import { check, isMisuse } from "../base/values.js";
import { type ChunkRecord, hasContent } from "../decode/chunk-record.js";
import { Decoder } from "../decode/decoder.js";
import type { LlmResponse } from "../response/llm-response.js";
import type { Input } from "../wasm/instance.js";
import { Assembler } from "./assembler.js";
import { CoalescingWindow, coalesce } from "./coalesce.js";
import { type BodyEnding, Connection, isInput } from "./connection.js";
import { failWith, headersOf, isAbort, isTimeout, refusalBodyOf, statusOf } from "./failures.js";
import type { Producer } from "./flow.js";
import { onAttempt, type StreamOptions } from "./options.js";
import { TWO_ANSWERS } from "./pieces.js";
import { RetryPolicy } from "./retry.js";
import { type Body, isPromise, type Source, type SourceFunction } from "./source.js";

/** `resuming`: a relay's new connection, of which the decoder has had nothing yet. */
type Attempt =
  | { phase: "reading" | "resuming"; connection: Connection }
  | { phase: "backoff"; timer: Timer }
  | { phase: "disconnected" };

const DISCONNECTED: Attempt = { phase: "disconnected" };

function aggregateOf(records: ChunkRecord[]): LlmResponse {
  const assembler = new Assembler(undefined);
  for (const record of records) assembler.add(record);
  return assembler.snapshot();
}

/** A request's attempts, from source to records. */
export class Exchange implements Producer {
  readonly #options: StreamOptions;
  readonly #wake: () => void;
  readonly #policy: RetryPolicy;
  readonly #window: CoalescingWindow | undefined;
  /** A retry is made where the first attempt was, not where the stream is read. */
  readonly #inContext: InContext | undefined;
  #makeBody: SourceFunction | undefined;
  #attempt: Attempt;
  #attemptCount = 0;
  /** Of the latest call of the source function. */
  #aborter: AbortController | undefined;
  #decoder: Decoder | undefined;
  /** Records without content, which a retry would make untrue. */
  #held: ChunkRecord[] = [];
  /** The answer's last records, until the source has shown that no second answer follows. */
  #unconfirmed: ChunkRecord[] | undefined;

  constructor(source: Source, options: StreamOptions, wake: () => void) {
    this.#options = options;
    this.#wake = wake;
    this.#policy = new RetryPolicy(options);
    if (options.coalesceMs) this.#window = new CoalescingWindow(options.coalesceMs, wake);
    if (typeof source === "function" || isPromise(source)) this.#inContext = captureContext();
    const body = isPromise(source)
      ? Promise.resolve(source).then((given) => this.#bodyOf(given))
      : this.#bodyOf(source);
    this.#attempt = { phase: "reading", connection: this.#connectionTo(body) };
  }

  get isDone(): boolean {
    return this.#decoder?.isDone === true && !this.#unconfirmed;
  }

  get isRun(): boolean {
    return this.#decoder?.isRun === true;
  }

  poll(): ChunkRecord[] | undefined {
    while (this.#attempt.phase !== "backoff" && !this.isDone) {
      if (this.#unconfirmed) return this.#confirm(this.#unconfirmed);
      const decoder = this.#decoder;
      if (decoder && !decoder.needsInput && !this.#window?.isGathering) {
        const records = this.#holdForRetry(decoder.read());
        if (decoder.isDone && decoder === this.#decoder) this.#finish(records);
        if (!records.length) continue;
        if (!this.#window) return records;
        if (decoder.needsInput) this.#window.open();
        return coalesce(records);
      }
      const arrival = this.#connection()?.take();
      // The source itself may have stopped the stream.
      if (!this.#connection() && this.#decoder?.needsInput === false) continue;
      if (arrival === undefined) break;
      if (isInput(arrival)) this.#write(arrival);
      else this.#end(arrival);
    }
    return undefined;
  }

  stop(reason?: unknown): void {
    this.#policy.giveUp();
    const arrived = this.#connection()?.close();
    if (this.#unconfirmed) {
      this.#disconnect(false);
      return;
    }
    if (arrived) this.#write(arrived);
    const decoder = this.#openDecoder();
    this.#disconnect(false);
    if (isTimeout(reason)) failWith(decoder, reason);
    else decoder.cancel();
  }

  close(): void {
    this.#disconnect(false);
    this.#decoder?.close();
  }

  #finish(records: ChunkRecord[]): void {
    const isAnswered = !records.at(-1)?.ending?.error;
    if (isAnswered && this.#connection()?.looksPastEnd()) this.#unconfirmed = records.splice(-1);
    else this.#disconnect(isAnswered);
  }

  #confirm(records: ChunkRecord[]): ChunkRecord[] | undefined {
    const connection = this.#connection();
    while (connection) {
      const arrival = connection.take();
      check(!connection.hasChunk, TWO_ANSWERS);
      if (arrival === undefined) return undefined;
      if (!isInput(arrival)) break;
    }
    this.#disconnect(true);
    this.#unconfirmed = undefined;
    return records;
  }

  #connection(): Connection | undefined {
    const attempt = this.#attempt;
    return attempt.phase === "reading" || attempt.phase === "resuming" ? attempt.connection : undefined;
  }

  #bodyOf(given: Body | SourceFunction): Body | PromiseLike<Body> {
    if (typeof given !== "function") return given;
    this.#makeBody = given;
    return this.#callSource(undefined);
  }

  #callSource(lastEventId: string | undefined): Promise<Body> {
    this.#aborter = new AbortController();
    const context = { attempt: this.#attemptCount++, lastEventId, signal: this.#aborter.signal };
    if (this.#options.signal?.aborted || this.isDone) return Promise.resolve("");
    const call = async () => (context.signal.aborted ? "" : (this.#makeBody as SourceFunction)(context));
    return context.attempt && this.#inContext ? this.#inContext(call) : call();
  }

  #connectionTo(body: Body | PromiseLike<Body>): Connection {
    return new Connection(body, this.#wake, this.#options.idleTimeoutMs);
  }

  #disconnect(isAnswered: boolean): void {
    if (this.#attempt.phase === "backoff") clearTimeout(this.#attempt.timer);
    this.#window?.close();
    this.#connection()?.close(isAnswered);
    this.#attempt = DISCONNECTED;
    if (!isAnswered) this.#aborter?.abort();
    this.#aborter = undefined;
  }

  #reconnect(delayMs: number, lastEventId?: string): void {
    this.#disconnect(false);
    const timer = startTimer(() => {
      const connection = this.#connectionTo(this.#callSource(lastEventId));
      this.#attempt = { phase: lastEventId === undefined ? "reading" : "resuming", connection };
      this.#wake();
    }, delayMs);
    this.#attempt = { phase: "backoff", timer };
  }

  #openDecoder(thrown?: unknown): Decoder {
    const options = this.#options;
    const attempt = this.#attempt;
    const status = options.status ?? this.#connection()?.status ?? statusOf(thrown);
    if (attempt.phase === "resuming") {
      this.#decoder?.resume(status);
      attempt.phase = "reading";
    }
    this.#decoder ??= new Decoder(
      options,
      status,
      options.headers ?? this.#connection()?.headers ?? headersOf(thrown),
    );
    return this.#decoder;
  }

  #write(input: Input): void {
    const isResuming = this.#attempt.phase === "resuming";
    // A relay that is restarting answers 502 for a while.
    if (isResuming && (this.#connection()?.status ?? 0) >= 500 && this.#resume()) return;
    const decoder = this.#decoder && !isResuming ? this.#decoder : this.#openDecoder();
    decoder.write(input);
    if (this.#window?.gather(input.length)) decoder.absorb();
  }

  #resume(): boolean {
    const lastEventId = this.#makeBody && this.#decoder?.lastEventId;
    const delayMs = lastEventId ? this.#policy.nextResume(lastEventId) : undefined;
    if (delayMs !== undefined) this.#reconnect(delayMs, lastEventId);
    return delayMs !== undefined;
  }

  #end({ type, error }: BodyEnding): void {
    this.#window?.close();
    // What has been gathered is read first; the connection gives its ending again.
    if (this.#decoder?.needsInput === false) return;
    if (type === "end") {
      if (!this.#resume()) this.#openDecoder().end();
    } else if (type === "misuse" || isMisuse(error)) {
      throw error;
    } else if (isAbort(error)) {
      this.stop();
    } else if (!this.#resume()) {
      this.#fail(error);
    }
  }

  /** A refusal's body is read like any other, with the same limits and timeout. */
  #fail(error: unknown): void {
    const body = !this.#decoder && refusalBodyOf(error);
    const decoder = this.#openDecoder(error);
    if (body) {
      decoder.cause = error;
      this.#connection()?.close();
      this.#attempt = { phase: "reading", connection: this.#connectionTo(body) };
    } else {
      failWith(decoder, error);
    }
  }

  /** Holds back what a retry would repeat, and drops it if there is one. */
  #holdForRetry(batch: ChunkRecord[]): ChunkRecord[] {
    const policy = this.#policy;
    if (!this.#makeBody || !(policy.mayRetry || this.#held.length)) return batch;
    const records = [...this.#held, ...batch];
    const ending = batch.at(-1)?.ending;
    const delayMs =
      ending?.error && policy.mayRetry && !batch.some(hasContent)
        ? policy.nextRetry(ending.error)
        : undefined;
    this.#held = [];
    if (delayMs !== undefined) {
      this.#options[onAttempt]?.(aggregateOf(records));
      this.#decoder?.close();
      this.#decoder = undefined;
      this.#reconnect(delayMs);
    } else if (ending || !policy.mayRetry || batch.some(hasContent)) {
      policy.giveUp();
      return records;
    } else {
      this.#held = records.slice(-1); // Each is usage, of which the latest counts.
    }
    return [];
  }
}
