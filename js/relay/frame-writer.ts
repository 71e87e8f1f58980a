import { type ChunkRecord, ChunkType, type Identity } from "../decode/chunk-record.js";
import { COUNTS } from "../model/token-usage.js";
import { chunkOf } from "../read/assembler.js";
import { storedChunk } from "../response/stored-chunk.js";
import { freeWhenAbandoned } from "../wasm/abandoned.js";
import { Status } from "../wasm/core-reader.js";
import type { CommonExports, Instance } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";

/** In the order of `llmw_relay_format`. */
export const FORMATS = ["llmweave", "openai-chat", "ai-sdk-ui"] as const;

export type RelayFormat = (typeof FORMATS)[number];

/** See bindings/writer/relay.c. */
interface RelayExports extends CommonExports {
  relay_new(format: number, unixSeconds: number): number;
  relay_begin_run(writer: number): void;
  relay_free(writer: number): void;
  relay_gather(length: number): void;
  relay_add(writer: number): Status;
  relay_set_count(kind: number, count: number): void;
  relay_add_delta(
    writer: number,
    type: ChunkType,
    candidate: number,
    part: number,
    call: number,
    isCustom: boolean,
    hasUsage: boolean,
    idEnd: number,
    nameEnd: number,
    end: number,
  ): Status;
  relay_end(writer: number): Status;
}

interface Handle {
  readonly instance: Instance<RelayExports>;
  readonly writer: number;
}

const NO_MEMORY = "llmweave has no memory left to relay this stream.";

function free({ instance, writer }: Handle): void {
  instance.exports.relay_free(writer);
  releaseWriter(instance);
}

const abandoned = /* @__PURE__ */ freeWhenAbandoned(free);

/** Owns one `llmw_relay_writer`. No call may follow `close`. */
export class FrameWriter {
  readonly #handle: Handle;
  readonly #isRun: boolean;
  /** As the writer knows it. */
  #identity: Identity | undefined;

  constructor(format: RelayFormat, isRun: boolean) {
    const instance = acquireWriter<RelayExports>();
    const writer = instance.exports.relay_new(FORMATS.indexOf(format), Date.now() / 1000);
    if (!writer) {
      releaseWriter(instance);
      throw new RangeError(NO_MEMORY);
    }
    if (isRun) instance.exports.relay_begin_run(writer);
    this.#isRun = isRun;
    this.#handle = { instance, writer };
    abandoned?.register(this, this.#handle, this);
  }

  /** Whole frames, perhaps none. */
  add(record: ChunkRecord): Uint8Array<ArrayBuffer> {
    return this.#frames(this.#addDelta(record) ?? this.#addStored(record));
  }

  end(): Uint8Array<ArrayBuffer> {
    const { instance, writer } = this.#handle;
    return this.#frames(instance.exports.relay_end(writer));
  }

  close(): void {
    abandoned?.unregister(this);
    free(this.#handle);
  }

  /** Takes a delta that has no news but usage, and so needs neither a chunk nor JSON. */
  #addDelta({
    type,
    candidate,
    part,
    text,
    identity,
    info,
    previousInfo,
    usage,
  }: ChunkRecord): Status | undefined {
    if (!info || type > ChunkType.toolArguments || info !== previousInfo || identity !== this.#identity)
      return undefined;
    const { instance, writer } = this.#handle;
    const isCall = type === ChunkType.toolArguments;
    const idEnd = isCall ? instance.putText(info.id) : 0;
    const nameEnd = isCall ? instance.putText(info.name, idEnd) : 0;
    const end = instance.putText(text, nameEnd);
    if (instance.isFull(end)) return undefined;
    if (usage) {
      const counts = [...COUNTS.map((name) => usage.tokenUsage[name]), usage.toolUsePrompt];
      for (const [kind, count = -1] of counts.entries()) instance.exports.relay_set_count(kind, count);
    }
    return instance.exports.relay_add_delta(
      writer,
      type,
      candidate,
      part,
      info.callIndex,
      info.isCustom,
      usage !== undefined,
      idEnd,
      nameEnd,
      end,
    );
  }

  #addStored(record: ChunkRecord): Status {
    const { instance, writer } = this.#handle;
    this.#identity = record.identity;
    const stored = storedChunk(chunkOf(record));
    // The dialect alone does not always tell the far end that more turns may follow.
    if (record.ending?.isFinal === false && !this.#isRun) stored.socket = true;
    instance.putAll(JSON.stringify(stored), instance.exports.relay_gather);
    return instance.exports.relay_add(writer);
  }

  #frames(status: Status): Uint8Array<ArrayBuffer> {
    if (status === Status.ok) return this.#handle.instance.copyOutput();
    throw new RangeError(
      status === Status.noMemory ? NO_MEMORY : "A chunk's JSON is too deep or too wide to relay.",
    );
  }
}
