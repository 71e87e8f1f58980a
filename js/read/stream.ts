import type { LlmResponse } from "../response/llm-response.js";
import { type Consumer, Flow, type Result } from "./flow.js";
import { runHandler, type StreamingChatResponseHandler } from "./handler.js";
import { checkOptions, type StreamOptions } from "./options.js";
import type { Source } from "./source.js";
import type { StreamTiming } from "./timing.js";

/** A value that is still arriving: any member, at any depth, may be absent. */
export type SoFar<T> = T extends readonly (infer Item)[]
  ? SoFar<Item>[]
  : T extends object
    ? { [Key in keyof T]?: SoFar<T[Key]> }
    : T;

const flows = /* @__PURE__ */ new WeakMap<object, Flow>();

class Chunks implements AsyncIterableIterator<LlmResponse> {
  protected readonly flow: Flow;

  constructor(flow: Flow, consumer: Consumer) {
    flow.claim(consumer);
    this.flow = flow;
  }

  next(): Promise<Result> {
    return this.flow.next();
  }

  async return(): Promise<Result> {
    this.flow.leave();
    return { done: true, value: undefined };
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}

class Turns extends Chunks {
  override async next(): Promise<Result> {
    for (;;) {
      const result = await this.flow.next();
      if (result.done) return result;
      const value = this.flow.turnOf(result.value);
      if (value) return { done: false, value };
    }
  }
}

/** A response as it arrives. It has one consumer: an iterator, `turns`, `handle` or `toResponse`. */
export class LlmStream<T = unknown> implements AsyncIterable<LlmResponse<SoFar<T>>> {
  readonly #flow: Flow;
  readonly #signal: StreamOptions["signal"];
  #isCancelled = false;

  /** The same as `readStream`. */
  constructor(source: Source, options: StreamOptions<T> = {}) {
    checkOptions(options);
    this.#flow = new Flow(source, options);
    this.#signal = options.signal;
    flows.set(this, this.#flow);
  }

  /** Iterating past a last chunk that has an error throws it. `break` cancels the source. */
  [Symbol.asyncIterator](): AsyncIterableIterator<LlmResponse<SoFar<T>>> {
    return new Chunks(this.#flow, "iterator") as AsyncIterableIterator<LlmResponse<SoFar<T>>>;
  }

  /** Each turn's aggregate, as it ends. An HTTP response has one turn. */
  turns(): AsyncIterableIterator<LlmResponse<T>> {
    return new Turns(this.#flow, "iterator") as AsyncIterableIterator<LlmResponse<T>>;
  }

  /** Reads to the end through callbacks. It rejects only with an error that no `onError` took. */
  async handle(handler: StreamingChatResponseHandler): Promise<void> {
    const isCancelled = () => this.#isCancelled || !!this.#signal?.aborted;
    return runHandler(handler, this, () => pacedChunks(this), isCancelled);
  }

  /** Reads to the end, and gives the latest turn's aggregate. */
  final(): Promise<LlmResponse<T>> {
    return this.#flow.final() as Promise<LlmResponse<T>>;
  }

  /** The aggregate of the latest turn's chunks so far. */
  snapshot(): LlmResponse<T> {
    return this.#flow.snapshot() as LlmResponse<T>;
  }

  /** Stops the source. This is no failure: the last chunk and `final()` are `interrupted`. */
  cancel(): void {
    this.#isCancelled = true;
    this.#flow.stop();
  }

  get timing(): StreamTiming {
    return { ...this.#flow.stopwatch.timing };
  }
}

/** Reads an LLM API's response, streamed or whole. */
export function readStream<T = unknown>(source: Source, options?: StreamOptions<T>): LlmStream<T> {
  return new LlmStream(source, options);
}

/** The chunks, for a consumer that sets the pace: beside it, `final()` only waits. */
export function pacedChunks(stream: LlmStream): AsyncIterableIterator<LlmResponse> {
  const flow = flows.get(stream);
  if (!flow) throw new TypeError("Expected an LlmStream; pass what readStream returns.");
  return new Chunks(flow, "paced");
}
