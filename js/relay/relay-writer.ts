import { type ChunkRecord, ChunkType, type Identity, NO_PART } from "../decode/chunk-record.js";
import { FORMATS } from "../model/formats.js";
import type { LlmResponse } from "../response/llm-response.js";
import { freeWhenAbandoned } from "../wasm/abandoned.js";
import { Status } from "../wasm/core-reader.js";
import type { CommonExports, Input, Instance } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";
import {
  type ClientError,
  citationFields,
  endingFields,
  type Field,
  Has,
  identityFields,
  infoFields,
  usageFields,
} from "./event-record.js";
import type { RelayFormat } from "./formats.js";

/** The values of `llmw_relay_mode`. */
export const enum Mode {
  stream,
  heldStatus,
  whole,
}

/** See bindings/writer/relay.c. */
interface RelayExports extends CommonExports {
  record_add_number(number: number): void;
  record_add_text(length: number, isLast: boolean): void;
  relay_new(format: number, mode: Mode, unixSeconds: number): number;
  relay_begin_run(writer: number): void;
  relay_add(
    writer: number,
    type: ChunkType,
    candidate: number,
    part: number,
    has: Has,
    length: number,
  ): number;
  relay_keep_alive(writer: number): void;
  relay_end(writer: number): void;
  relay_take(writer: number): Status;
  relay_status(writer: number): number;
  relay_free(writer: number): void;
  relay_stream_headers(format: number): void;
  relay_format_of_path(length: number): number;
}

interface Handle {
  readonly instance: Instance<RelayExports>;
  readonly writer: number;
}

export interface WriterSettings {
  readonly format: RelayFormat;
  readonly mode: Mode;
  /** A JSON object, from the client's request. */
  readonly context?: string | undefined;
}

type HeaderList = [string, string][];

export interface Head {
  readonly status: number;
  readonly headers: HeaderList;
}

const NO_MEMORY = "llmweave has no memory left to relay this stream.";

function free({ instance, writer }: Handle): void {
  instance.exports.relay_free(writer);
  releaseWriter(instance);
}

const abandoned = /* @__PURE__ */ freeWhenAbandoned(free);

function ask<Answer>(question: (instance: Instance<RelayExports>) => Answer): Answer {
  const instance = acquireWriter<RelayExports>();
  try {
    return question(instance);
  } finally {
    releaseWriter(instance);
  }
}

function outputHeaders(instance: Instance<RelayExports>): HeaderList {
  const lines = instance.outputText().trimEnd().split("\n");
  return lines.map((line) => line.split(": ") as [string, string]);
}

const streamHeaders: Partial<Record<RelayFormat, HeaderList>> = {};

export function streamHeadersOf(format: RelayFormat): HeaderList {
  streamHeaders[format] ??= ask((instance) => {
    instance.exports.relay_stream_headers(FORMATS.indexOf(format));
    return outputHeaders(instance);
  });
  return streamHeaders[format];
}

/** The API that answers at a URL's path, if any does. */
export function formatOfPath(path: string): RelayFormat | undefined {
  return FORMATS[ask((instance) => instance.exports.relay_format_of_path(instance.putText(path)))];
}

function putFields(instance: Instance<RelayExports>, fields: Field[]): void {
  const { record_add_number, record_add_text } = instance.exports;
  for (const field of fields) {
    if (typeof field !== "string" || !field) {
      record_add_number(Number(field));
      continue;
    }
    for (let rest: Input | undefined = field; rest !== undefined; ) {
      rest = instance.put(rest);
      record_add_text(instance.inputLength, rest === undefined);
    }
  }
}

/** Owns one `llmw_relay_writer`. Frames gather in it until they are taken. No call may follow `close`. */
export class RelayWriter {
  readonly #handle: Handle;
  /** As the writer knows it. */
  #identity: Identity | undefined;

  constructor({ format, mode, context = "" }: WriterSettings, streamId: string) {
    const instance = acquireWriter<RelayExports>();
    putFields(instance, [streamId, context]);
    const writer = instance.exports.relay_new(FORMATS.indexOf(format), mode, Date.now() / 1000);
    if (!writer) {
      releaseWriter(instance);
      throw new RangeError(NO_MEMORY);
    }
    this.#handle = { instance, writer };
    abandoned?.register(this, this.#handle, this);
  }

  beginRun(): void {
    this.#handle.instance.exports.relay_begin_run(this.#handle.writer);
  }

  /** Takes any record but a turn's last. Returns how many bytes have gathered. */
  add(record: ChunkRecord): number {
    const { instance, writer } = this.#handle;
    const { type, candidate, part, text, info, citation } = record;
    let has = this.#putMetadata(record);
    if (citation) has |= this.#put(Has.citation, citationFields(citation));
    else if (info && info !== record.previousInfo) has |= this.#put(Has.info, infoFields(info, record));
    const length = instance.putText(text);
    if (instance.isFull(length)) has |= this.#put(Has.longText, [text]);
    return instance.exports.relay_add(writer, type, candidate, part, has, length);
  }

  /** `last` is the chunk that the record has become, which a schema or Stop may have changed. */
  addLast(record: ChunkRecord, last: LlmResponse, error: ClientError | undefined): void {
    // The dialect alone does not always tell the far end that more turns may follow.
    const fields = endingFields(last, error, record.ending?.isFinal === false);
    this.#addEnding(this.#putMetadata(record), fields);
    this.#identity = undefined;
  }

  /** Ends the turn, or one with no content, in an error; without one, as stopped. */
  cutShort(error: ClientError | undefined): void {
    this.#addEnding(0, endingFields({ interrupted: !error }, error, false));
  }

  keepAlive(): void {
    this.#handle.instance.exports.relay_keep_alive(this.#handle.writer);
  }

  end(): void {
    this.#handle.instance.exports.relay_end(this.#handle.writer);
  }

  /** Whole frames, perhaps none. */
  take(): Uint8Array<ArrayBuffer> {
    const { instance, writer } = this.#handle;
    if (instance.exports.relay_take(writer) !== Status.ok) throw new RangeError(NO_MEMORY);
    return instance.copyOutput();
  }

  /** Known once there have been bytes to take. */
  head(): Head {
    const { instance, writer } = this.#handle;
    return { status: instance.exports.relay_status(writer), headers: outputHeaders(instance) };
  }

  close(): void {
    abandoned?.unregister(this);
    free(this.#handle);
  }

  #put(has: Has, fields: Field[]): Has {
    putFields(this.#handle.instance, fields);
    return has;
  }

  #putMetadata({ identity, usage }: ChunkRecord): number {
    const has = identity === this.#identity ? 0 : this.#put(Has.identity, identityFields(identity));
    this.#identity = identity;
    return usage ? has | this.#put(Has.usage, usageFields(usage)) : has;
  }

  #addEnding(has: number, fields: Field[]): void {
    const { instance, writer } = this.#handle;
    instance.exports.relay_add(writer, ChunkType.last, 0, NO_PART, has | this.#put(Has.ending, fields), 0);
  }
}
