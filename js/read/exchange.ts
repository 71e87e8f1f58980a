import { LlmResponse } from "../response/llm-response.js";
import { CoalescingWindow } from "./coalesce.js";
import { Connection, type Ending, startTimer } from "./connection.js";
import { type Batch, Decoder } from "./decoder.js";
import { failWith, isAbort, isTimeout, statusOf, type Thrown } from "./failures.js";
import type { StreamOptions } from "./options.js";
import { hasContent, RetryPolicy } from "./retry.js";
import { type Body, isPromise, type Source, type SourceFunction } from "./source.js";

/** A request's attempts, from source to batches. `poll` gives what it can without waiting, and
 * `wake` is called when it is worth polling again. */
export class Exchange {
  readonly #options: StreamOptions;
  readonly #wake: () => void;
  readonly #policy: RetryPolicy;
  readonly #window: CoalescingWindow | undefined;
  #makeBody: SourceFunction | undefined;
  #attempt = 0;
  #aborter: AbortController | undefined;
  #connection: Connection | undefined;
  #isResuming = false;
  #backoffTimer: ReturnType<typeof setTimeout> | undefined;
  #decoder: Decoder | undefined;
  /** Chunks without content, which a retry would make untrue. Of a run of counts, the latest. */
  #held: LlmResponse[] = [];
  /** What had arrived when the source was found to be misused. */
  #salvage: LlmResponse | undefined;

  constructor(source: Source, options: StreamOptions, wake: () => void) {
    this.#options = options;
    this.#wake = wake;
    this.#policy = new RetryPolicy(options.retries);
    if (options.coalesceMs) this.#window = new CoalescingWindow(options.coalesceMs, wake);
    const bodyOf = (given: Body | SourceFunction): Body | PromiseLike<Body> => {
      if (typeof given !== "function") return given;
      this.#makeBody = given;
      return this.#callSource(undefined);
    };
    this.#connect(isPromise(source) ? Promise.resolve(source).then(bodyOf) : bodyOf(source));
  }

  get isDone(): boolean {
    return this.#decoder?.isDone === true;
  }

  /** Throws if the source is misused. */
  poll(): Batch | undefined {
    while (this.#backoffTimer === undefined && !this.isDone) {
      const decoder = this.#decoder;
      if (decoder && !decoder.needsInput && !this.#window?.isGathering) {
        const batch = this.#screen(decoder.read());
        if (!batch.chunks.length) continue;
        if (decoder.needsInput) this.#window?.open();
        if (decoder.isDone) this.#disconnect(!batch.turn?.last.error);
        return batch;
      }
      const arrival = this.#connection?.take();
      // The source itself may have stopped the stream.
      if (!this.#connection && this.#decoder?.needsInput === false) continue;
      if (!arrival) break;
      if (arrival instanceof Uint8Array) this.#write(arrival);
      else this.#end(arrival);
    }
    return undefined;
  }

  /** Ends the body where it is: as a timeout if `reason` is one, else as the user's Stop. */
  stop(reason?: unknown): void {
    this.#policy.giveUp();
    clearTimeout(this.#backoffTimer);
    this.#backoffTimer = undefined;
    const arrived = this.#connection?.close();
    if (arrived) this.#write(arrived);
    const decoder = this.#openDecoder();
    this.#disconnect(false);
    if (isTimeout(reason)) failWith(decoder, reason);
    else decoder.cancel();
  }

  snapshot(unread: number): LlmResponse {
    return this.#salvage ?? this.#decoder?.snapshot(unread) ?? new LlmResponse({ partial: true });
  }

  close(): void {
    clearTimeout(this.#backoffTimer);
    this.#disconnect(false);
    this.#decoder?.close();
  }

  #callSource(lastEventId: string | undefined): Promise<Body> {
    this.#aborter = new AbortController();
    const context = { attempt: this.#attempt++, lastEventId, signal: this.#aborter.signal };
    if (this.#options.signal?.aborted || this.isDone) return Promise.resolve("");
    return (async () => (this.#makeBody as SourceFunction)(context))();
  }

  #connect(body: Body | PromiseLike<Body>): void {
    this.#connection = new Connection(body, this.#wake, this.#options.idleTimeoutMs);
  }

  #disconnect(isAnswered: boolean): void {
    this.#window?.close();
    this.#connection?.close(isAnswered);
    if (!isAnswered) this.#aborter?.abort();
    this.#connection = this.#aborter = undefined;
  }

  #reconnect(delayMs: number, lastEventId?: string): void {
    this.#disconnect(false);
    this.#isResuming = lastEventId !== undefined;
    this.#backoffTimer = startTimer(() => {
      this.#backoffTimer = undefined;
      this.#connect(this.#callSource(lastEventId));
      this.#wake();
    }, delayMs);
  }

  #openDecoder(thrown?: Thrown): Decoder {
    const options = this.#options;
    const status = options.status ?? this.#connection?.status ?? statusOf(thrown);
    if (this.#isResuming) this.#decoder?.resume(status);
    this.#isResuming = false;
    this.#decoder ??= new Decoder({
      ...options,
      status,
      headers: options.headers ?? this.#connection?.headers ?? thrown?.headers,
    });
    return this.#decoder;
  }

  #write(bytes: Uint8Array): void {
    // A relay that is restarting answers 502 for a while.
    if (this.#isResuming && (this.#connection?.status ?? 0) >= 500 && this.#resume()) return;
    const decoder = this.#decoder && !this.#isResuming ? this.#decoder : this.#openDecoder();
    decoder.write(bytes);
    if (this.#window?.gather(bytes.length)) decoder.absorb();
  }

  #resume(): boolean {
    const lastEventId = this.#makeBody && this.#decoder?.lastEventId;
    const delayMs = lastEventId ? this.#policy.nextResume(lastEventId) : undefined;
    if (delayMs !== undefined) this.#reconnect(delayMs, lastEventId);
    return delayMs !== undefined;
  }

  #end(ending: Ending): void {
    if (ending.type === "misuse") {
      this.#salvage = this.snapshot(0);
      throw ending.error;
    }
    this.#window?.close();
    // What has been gathered is read first; the connection gives its ending again.
    if (this.#decoder?.needsInput === false) return;
    if (ending.type === "failure" && isAbort(ending.error)) {
      this.stop();
    } else if (!this.#resume()) {
      if (ending.type === "end") this.#openDecoder().end();
      else failWith(this.#openDecoder(Object(ending.error)), ending.error);
    }
  }

  /** Holds back or drops what a retry would repeat. */
  #screen(batch: Batch): Batch {
    const policy = this.#policy;
    if (!this.#makeBody || !(policy.mayRetry || this.#held.length)) return batch;
    const chunks = [...this.#held, ...batch.chunks];
    const error = batch.turn?.last.error;
    this.#held = [];
    if (batch.chunks.some(hasContent) || (batch.turn && !error?.retryable)) policy.giveUp();
    if (!policy.mayRetry) return { ...batch, chunks };
    if (error) {
      this.#decoder?.close();
      this.#decoder = undefined;
      this.#reconnect(policy.nextRetry(error.retryAfterMs));
    } else {
      this.#held = chunks.filter((chunk, index) => !(chunk.tokenUsage && chunks[index + 1]?.tokenUsage));
    }
    return { chunks: [] };
  }
}
