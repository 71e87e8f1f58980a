import { ERROR_KINDS, LlmError, type LlmErrorKind, type LlmErrorOptions } from "../model/error.js";
import { markAsRead } from "../model/error-origin.js";
import { jsonSchemaOf } from "../model/json-schema.js";
import { DIALECTS } from "../model/types.js";
import { CoreReader, errorCodeOf, Option, Status } from "../wasm/core-reader.js";
import { type Input, TRAPPED } from "../wasm/instance.js";
import { type ChunkRecord, ChunkType, endingRecord } from "./chunk-record.js";
import { type DecodeOptions, type HeadersLike, LIMITS, secret } from "./options.js";
import { TurnRecords } from "./records.js";
import { changedToolsOf } from "./restore.js";
import { isMalformed } from "./run-records.js";
import type { Tool } from "./tool-check.js";

const DEFAULT_DEPTH = 256;
const NO_MEMORY = "The response needs more memory than WebAssembly can give.";
const BAD_FRAME = "A tool result or an event is not in the stored form.";

function headerLines(headers: HeadersLike): string {
  const entries = Symbol.iterator in headers ? headers : Object.entries(headers);
  let lines = "";
  for (const [name, value] of entries) if (value !== undefined) lines += `${name}:${value}\n`;
  return lines;
}

function specificationsOf(tools: readonly Tool[]): string {
  const plain = ({ name, parameters }: Tool) => ({ name, parameters: jsonSchemaOf(name, parameters ?? {}) });
  return JSON.stringify(tools.map(plain));
}

function parseWithout(keys: string[], json: string): object {
  return JSON.parse(json, (_name, value) =>
    typeof value === "string" ? keys.reduce((text, key) => text.replaceAll(key, "[apiKey]"), value) : value,
  );
}

/** The members that an error gives a last chunk. For the failures that only JavaScript can see. */
export function errorMembers(error: LlmError): { errorCode: string; errorMessage: string } {
  return { errorCode: errorCodeOf(ERROR_KINDS.indexOf(error.kind) + 1), errorMessage: error.message };
}

/** One body, from bytes to records. It is synchronous, and knows nothing of sources. */
export class Decoder {
  isRun = false;
  /** Undefined once it is done. */
  #core: CoreReader | undefined;
  #turn: TurnRecords;
  readonly #secret: string[] | undefined;
  /** What the source threw. */
  cause: unknown;

  /** `isBrief`: the caller closes it before returning. */
  constructor(
    options: DecodeOptions & { schema?: unknown },
    status = options.status,
    headers = options.headers,
    isBrief = false,
  ) {
    const { dialect, thinkTags, toolTags, tools, limits } = options;
    const tagged = toolTags && toolTags !== true && specificationsOf(toolTags);
    const changed = tools && changedToolsOf(tools);
    const isLive = Boolean(options.partialJson || options.schema);
    const lines = headers && headerLines(headers);
    const core = new CoreReader(isBrief, isLive ? Math.min(limits?.maxDepth || DEFAULT_DEPTH, 1000) : 0);
    if (dialect) core.set(Option.dialect, DIALECTS.indexOf(dialect) + 1);
    if (status) core.set(Option.httpStatus, status);
    if (thinkTags) core.set(Option.thinkTags, thinkTags === "open" ? 2 : 1);
    if (toolTags) core.set(Option.toolTags, 1);
    if (tagged) core.setToolTags(tagged);
    if (changed) core.setTools(changed);
    if (limits) {
      LIMITS.forEach((name, index) => {
        const limit = limits[name];
        if (limit !== undefined) core.set(Option.maxEventBytes + index, Math.min(limit, 2 ** 31));
      });
    }
    if (lines) {
      core.set(Option.nowMs, Date.now());
      core.addHeaders(lines);
    }
    this.#core = core;
    this.#secret = options[secret];
    this.#turn = new TurnRecords(isLive, tools);
  }

  /** Whether `read` has nothing to give until more is written. */
  get needsInput(): boolean {
    return this.#core?.needsInput === true;
  }

  /** Whether `read` has given all that it ever will. The core's memory is then free. */
  get isDone(): boolean {
    return !this.#core;
  }

  /** Empty unless the body is an unfinished relay stream. */
  get lastEventId(): string {
    return this.#core?.lastEventId ?? "";
  }

  /** `input` must not change until `needsInput`, or until `absorb` has been called. */
  write(input: Input): void {
    this.#core?.write(input);
  }

  absorb(): void {
    this.#core?.absorb();
  }

  end(): void {
    this.#core?.end();
  }

  cancel(): void {
    this.#core?.cancel();
  }

  fail(kind: LlmErrorKind, message: string, cause: unknown): void {
    this.cause ??= cause;
    this.#core?.fail(ERROR_KINDS.indexOf(kind) + 1, message);
  }

  /** Ends the body with a provider's error that a client has read and thrown. */
  failWithBody(status: number, name: string, body: string, cause: unknown): void {
    this.cause ??= cause;
    this.#core?.failWithBody(status, name, body);
  }

  resume(status = 0): void {
    this.#core?.resume(status);
  }

  /** The next batch, which may be empty. A turn's last record ends it. */
  read(): ChunkRecord[] {
    const records: ChunkRecord[] = [];
    if (!this.#core) return records;
    this.#turn.records = records;
    const status = this.#core.read(this.#turn);
    if (status === Status.trapped) {
      this.cause = this.#core.trap;
      this.close();
      return [this.#failure("unknown", TRAPPED, this.#turn)];
    }
    if (status === Status.done || status === Status.noMemory) this.close();
    this.isRun ||= this.#turn.identity.isRun;
    const bad = records.find(isMalformed);
    if (bad) {
      this.close();
      return [...records.slice(0, records.indexOf(bad)), this.#failure("malformed", BAD_FRAME, bad)];
    }
    const last = records[records.length - 1];
    if (last?.type === ChunkType.last) this.#endTurn(last);
    else if (status === Status.noMemory) records.push(this.#failure("limit", NO_MEMORY, this.#turn));
    return records;
  }

  close(): void {
    this.#core?.close();
    this.#core = undefined;
  }

  #endTurn(last: ChunkRecord): void {
    let members: { error?: LlmErrorOptions & { message: string } } = JSON.parse(last.text);
    if (members.error && this.#secret) members = parseWithout(this.#secret, last.text);
    const { live } = this.#turn;
    let error: LlmError | undefined;
    if (members.error) {
      const { message, ...details } = members.error;
      error = this.#errorOf(message, details);
    }
    last.ending = { members, error, live, isFinal: this.isDone };
    if (!this.isDone) this.#turn = new TurnRecords(live !== undefined, this.#turn.tools);
  }

  #errorOf(message: string, details: LlmErrorOptions): LlmError {
    const { cause } = this;
    return markAsRead(new LlmError(message, cause === undefined ? details : { ...details, cause }));
  }

  #failure(kind: LlmErrorKind, message: string, { identity }: ChunkRecord | TurnRecords): ChunkRecord {
    const error = this.#errorOf(message, { kind });
    const members = { partial: false, turnComplete: true, ...errorMembers(error) };
    return endingRecord({ members, error, live: this.#turn.live, isFinal: true }, identity);
  }
}

/** Gives `take` each record that the decoder has for its input so far. */
export function drain(decoder: Decoder, take: (record: ChunkRecord) => void): void {
  while (!decoder.needsInput && !decoder.isDone) for (const record of decoder.read()) take(record);
}

/** The same for a whole body. */
export function decodeWhole(body: Input, options: DecodeOptions, take: (record: ChunkRecord) => void): void {
  const decoder = new Decoder(options, options.status, options.headers, true);
  try {
    decoder.write(body);
    drain(decoder, take);
    decoder.end();
    drain(decoder, take);
  } finally {
    decoder.close();
  }
}
