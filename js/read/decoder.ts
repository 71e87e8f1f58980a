import { ERROR_KINDS, LlmError, type LlmErrorKind } from "../model/error.js";
import { DIALECTS } from "../model/types.js";
import { LlmResponse, revive } from "../response/llm-response.js";
import { CoreReader, Option, Status } from "../wasm/core-reader.js";
import { type HeadersLike, LIMITS, type ParseOptions } from "./options.js";
import { ChunkBuilder } from "./records.js";
import { validate } from "./schema.js";
import { failTurn, type Turn } from "./turn.js";

export interface Batch {
  chunks: LlmResponse[];
  /** Set if `chunks` ends with a turn's last chunk. */
  turn?: Turn;
  /** An asynchronous schema may change the turn until this resolves. */
  validation?: Promise<void> | undefined;
}

const DEFAULT_DEPTH = 256;

function headerLines(headers: HeadersLike): string {
  const entries = Symbol.iterator in headers ? headers : Object.entries(headers);
  let lines = "";
  for (const [name, value] of entries) if (value !== undefined) lines += `${name}:${value}\n`;
  return lines;
}

/** One body, from bytes to batches of chunks. It is synchronous, and knows nothing of sources. */
export class Decoder {
  /** Whether `read` has nothing to give until more is written. */
  needsInput = true;
  /** Whether `read` has given all that it ever will. */
  isDone = false;
  readonly #options: ParseOptions;
  readonly #builder: ChunkBuilder;
  #core: CoreReader | undefined;
  #isCoreHungry = true;
  #cause: unknown;
  #turn: Turn | undefined;

  constructor(options: ParseOptions, skipsPartialChunks = false) {
    const { dialect, status, headers, thinkTags, limits } = options;
    const isLive = Boolean(options.partialJson || options.schema);
    const lines = headers && headerLines(headers);
    const core = new CoreReader(
      skipsPartialChunks,
      isLive ? Math.min(limits?.maxDepth || DEFAULT_DEPTH, 1000) : 0,
    );
    if (dialect) core.set(Option.dialect, DIALECTS.indexOf(dialect) + 1);
    if (status) core.set(Option.httpStatus, status);
    if (thinkTags) core.set(Option.thinkTags, 1);
    LIMITS.forEach((name, index) => {
      const limit = limits?.[name];
      if (limit !== undefined) core.set(Option.maxEventBytes + index, Math.min(limit, 2 ** 31));
    });
    if (lines) {
      core.set(Option.nowMs, Date.now());
      core.addHeaders(lines);
    }
    this.#core = core;
    this.#options = options;
    this.#builder = new ChunkBuilder(isLive);
  }

  /** `bytes` must not change until `needsInput`, or until `absorb` has been called. */
  write(bytes: Uint8Array): void {
    this.#wake()?.write(bytes);
  }

  absorb(): void {
    this.#core?.absorb();
  }

  end(): void {
    this.#wake()?.end();
  }

  cancel(): void {
    this.#wake()?.cancel();
  }

  fail(kind: LlmErrorKind, message: string, cause: unknown): void {
    this.#cause ??= cause;
    this.#wake()?.fail(ERROR_KINDS.indexOf(kind) + 1, message);
  }

  /** Empty unless the body is an unfinished relay stream. */
  get lastEventId(): string {
    return this.#core?.lastEventId ?? "";
  }

  resume(status = 0): void {
    this.#core?.resume(status);
  }

  /** The next batch, which may be empty. */
  read(): Batch {
    const core = this.#core;
    const builder = this.#builder;
    const chunks: LlmResponse[] = [];
    if (!core || this.isDone) return { chunks };
    builder.chunks = chunks;
    const status = core.read(builder, this.#isCoreHungry);
    this.#isCoreHungry = status === Status.needsInput;
    this.needsInput = this.#isCoreHungry && !core.hasUnfedBytes;
    this.isDone = status === Status.done || status === Status.noMemory || (builder.hasEnded && core.isOver);
    return builder.hasEnded || status === Status.noMemory ? this.#endTurn(chunks) : { chunks };
  }

  /** The latest turn, without the last `unread` chunks that `read` gave. */
  snapshot(unread = 0): LlmResponse {
    const isFinal = !this.#core || (this.isDone && !unread);
    const response = isFinal ? undefined : this.#aggregate(unread);
    return response?.partial || !this.#turn
      ? (response ?? new LlmResponse({ partial: true }))
      : this.#turn.response;
  }

  close(): void {
    this.#core?.close();
    this.#core = undefined;
    this.isDone = true;
  }

  #wake(): CoreReader | undefined {
    this.needsInput = false;
    return this.#core;
  }

  #aggregate(unread: number): LlmResponse | undefined {
    const json = this.#core?.snapshot(unread);
    return json === undefined ? undefined : revive(JSON.parse(json));
  }

  #endTurn(chunks: LlmResponse[]): Batch {
    const { hasEnded, live } = this.#builder;
    const aggregate = this.#aggregate(0);
    const ending = { partial: false, turnComplete: true };
    if (!hasEnded) chunks.push(new LlmResponse(ending));
    const last = chunks.at(-1) as LlmResponse;
    const turn = { last, response: Object.assign(aggregate ?? new LlmResponse(last), ending) };
    if (!hasEnded || !aggregate) {
      failTurn(turn, "The response needs more memory than WebAssembly can give.", { kind: "limit" });
    } else if (aggregate.error instanceof LlmError) {
      if (this.#cause !== undefined) Object.defineProperty(aggregate.error, "cause", { value: this.#cause });
      last.error = aggregate.error;
    }
    this.#turn = turn;
    this.#builder.beginTurn();
    live?.conclude(last);
    live?.conclude(turn.response);
    const { schema } = this.#options;
    return { chunks, turn, validation: schema && live && validate(turn, live, schema) };
  }
}
