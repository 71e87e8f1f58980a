import type { LlmResponse } from "../response/llm-response.js";
import { storedChunk } from "../response/stored-chunk.js";
import { freeWhenAbandoned } from "../wasm/abandoned.js";
import { Status } from "../wasm/core-reader.js";
import { type CommonExports, encoder, type Instance } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";

/** In the order of `llmw_relay_format`. */
export const FORMATS = ["llmweave", "openai-chat", "ai-sdk-ui"] as const;

export type RelayFormat = (typeof FORMATS)[number];

/** See bindings/writer/relay.c. */
interface RelayExports extends CommonExports {
  relay_new(format: number, unixSeconds: number): number;
  relay_free(writer: number): void;
  relay_gather(length: number): void;
  relay_add(writer: number): Status;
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

  constructor(format: RelayFormat) {
    const instance = acquireWriter<RelayExports>();
    const writer = instance.exports.relay_new(FORMATS.indexOf(format), Date.now() / 1000);
    if (!writer) {
      releaseWriter(instance);
      throw new RangeError(NO_MEMORY);
    }
    this.#handle = { instance, writer };
    abandoned?.register(this, this.#handle, this);
  }

  /** Whole frames, perhaps none. */
  add(chunk: LlmResponse): Uint8Array<ArrayBuffer> {
    const { instance, writer } = this.#handle;
    instance.putAll(encoder.encode(JSON.stringify(storedChunk(chunk))), instance.exports.relay_gather);
    return this.#frames(instance.exports.relay_add(writer));
  }

  end(): Uint8Array<ArrayBuffer> {
    const { instance, writer } = this.#handle;
    return this.#frames(instance.exports.relay_end(writer));
  }

  close(): void {
    abandoned?.unregister(this);
    free(this.#handle);
  }

  #frames(status: Status): Uint8Array<ArrayBuffer> {
    if (status === Status.ok) return this.#handle.instance.outputBytes().slice();
    throw new RangeError(
      status === Status.noMemory ? NO_MEMORY : "A chunk's JSON is too deep or too wide to relay.",
    );
  }
}
