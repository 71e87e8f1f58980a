import { misuse } from "../base/values.js";
import type { ChunkRecord } from "../decode/chunk-record.js";
import type { CallOf, Tool } from "../decode/tool-check.js";
import type { TokenUsage } from "../model/token-usage.js";
import type { ToolCall } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";
import { chunkOf, turnOf } from "./assembler.js";
import { AwaitedVerdicts } from "./awaited-verdicts.js";
import { Exchange } from "./exchange.js";
import { type Consumer, Flow, type Producer } from "./flow.js";
import { runHandler, type StreamingChatResponseHandler } from "./handler.js";
import type { RunMessage } from "./history.js";
import { checkOptions, NO_OPTIONS, type StreamOptions } from "./options.js";
import type { Source } from "./source.js";
import type { StreamTiming } from "./timing.js";

/** A value that is still arriving: any member, at any depth, may be absent. */
export type SoFar<T> = T extends readonly (infer Item)[]
  ? SoFar<Item>[]
  : T extends object
    ? { [Key in keyof T]?: SoFar<T[Key]> }
    : T;

type Result = IteratorResult<LlmResponse, undefined>;

// The members are in the order of the engine's own results, which it resolves faster.
const resultOf = (record: ChunkRecord | undefined): Result =>
  record ? { value: chunkOf(record), done: false } : { value: undefined, done: true };

class Chunks implements AsyncIterableIterator<LlmResponse> {
  protected readonly flow: Flow;

  constructor(flow: Flow, consumer: Consumer) {
    flow.claim(consumer);
    this.flow = flow;
  }

  next(): Promise<Result> {
    const record = this.flow.take();
    if (record) return Promise.resolve(resultOf(record));
    return new Promise((resolve, reject) => {
      this.flow.request({ resolve: (next) => resolve(resultOf(next)), reject });
    });
  }

  async return(): Promise<Result> {
    this.flow.leave();
    return resultOf(undefined);
  }

  [Symbol.asyncIterator](): this {
    return this;
  }
}

class Turns extends Chunks {
  override async next(): Promise<Result> {
    for (;;) {
      const record =
        this.flow.take() ??
        (await new Promise<ChunkRecord | undefined>((resolve, reject) =>
          this.flow.request({ resolve, reject }),
        ));
      if (!record) return resultOf(undefined);
      const value = turnOf(record)?.response;
      if (value) return { value, done: false };
    }
  }
}

type Produce = (wake: () => void) => Producer;

/** A source that gives records, not bytes. */
class Produced {
  constructor(readonly produce: Produce) {}
}

export function producedBy(produce: Produce): Source {
  return new Produced(produce) as unknown as Source;
}

function exchangeOf(source: Source, options: StreamOptions, wake: () => void): Producer {
  const exchange = new Exchange(source, options, wake);
  return options.tools ? new AwaitedVerdicts(exchange, wake) : exchange;
}

const flowKey = /* @__PURE__ */ Symbol();

/** A response as it arrives. It has one consumer: an iterator, `turns`, `handle` or `toResponse`. */
export class LlmStream<T = unknown, Call extends ToolCall = ToolCall>
  implements AsyncIterable<LlmResponse<SoFar<T>, Call>>
{
  readonly #flow: Flow;
  readonly #signal: StreamOptions["signal"];
  #isCancelled = false;

  /** The same as `readStream`. */
  constructor(source: Source, options: StreamOptions<T> = NO_OPTIONS) {
    checkOptions(options);
    this.#flow = new Flow(
      source instanceof Produced ? source.produce : (wake) => exchangeOf(source, options, wake),
      options,
    );
    this.#signal = options.signal;
  }

  /** Iterating past a last chunk that has an error throws it. `break` cancels the source. */
  [Symbol.asyncIterator](): AsyncIterableIterator<LlmResponse<SoFar<T>, Call>> {
    return new Chunks(this.#flow, "iterator") as AsyncIterableIterator<LlmResponse<SoFar<T>, Call>>;
  }

  /** Each turn's aggregate, as it ends. An HTTP response has one turn. */
  turns(): AsyncIterableIterator<LlmResponse<T, Call>> {
    return new Turns(this.#flow, "iterator") as AsyncIterableIterator<LlmResponse<T, Call>>;
  }

  /** Reads to the end through callbacks. It rejects only with an error that no `onError` took. */
  async handle(handler: StreamingChatResponseHandler): Promise<void> {
    const isCancelled = () => this.#isCancelled || !!this.#signal?.aborted;
    return runHandler(handler, this, () => new Chunks(this.#flow, "paced"), isCancelled);
  }

  /** Reads to the end, and gives the latest turn's aggregate. */
  final(): Promise<LlmResponse<T, Call>> {
    return this.#flow.final() as Promise<LlmResponse<T, Call>>;
  }

  /** The aggregate of the latest turn's chunks so far. It shares unchanged parts with earlier ones. */
  snapshot(): LlmResponse<T, Call> {
    return this.#flow.assembler.snapshot() as LlmResponse<T, Call>;
  }

  /** The answers and tool results so far, ready to store and for `encodeRequest`. */
  messages(): RunMessage[] {
    return this.#flow.assembler.messages();
  }

  /** The sum of the turns' counts so far. */
  get totalUsage(): TokenUsage | undefined {
    return this.#flow.assembler.totalUsage;
  }

  /** Stops the source. This is no failure: the last chunk and `final()` are `interrupted`. */
  cancel(): void {
    this.#isCancelled = true;
    this.#flow.stop();
  }

  get timing(): StreamTiming {
    return { ...this.#flow.stopwatch.timing };
  }

  /** @internal */
  [flowKey](): Flow {
    return this.#flow;
  }
}

/**
 * Reads an LLM API's response, streamed or whole.
 *
 * @example
 * const stream = readStream(({ signal }) => fetch(url, { ...init, signal }));
 * for await (const { text } of stream) if (text) console.log(text);
 * const { tokenUsage } = await stream.final();
 */
export function readStream<T = unknown, const Tools extends Tool = never>(
  source: Source,
  options?: StreamOptions<T, Tools>,
): LlmStream<T, CallOf<Tools>> {
  return new LlmStream(source, options);
}

/** Keeps `timing` off the messages of a stream that only repeats what was written earlier. */
export function markAsReplay(stream: LlmStream): void {
  stream[flowKey]().assembler.history.isTimed = false;
}

/** The flow, for a consumer that sets the pace: beside it, `final()` only waits. */
export function pacedFlow(stream: LlmStream): Flow {
  if (!(stream instanceof LlmStream))
    throw misuse("Expected an LlmStream; pass what readStream returns, or streamRun.");
  const flow = stream[flowKey]();
  flow.claim("paced");
  return flow;
}
