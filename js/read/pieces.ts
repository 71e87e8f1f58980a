import { bytesAsBase64 } from "../base/base64.js";
import { check, misuse } from "../base/values.js";
import type { Input } from "../wasm/instance.js";

export type Bytes = ArrayBuffer | ArrayBufferView;

/** A view of `value` if it is bytes, from any realm. */
export function asBytes(value: unknown): Uint8Array | undefined {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return /ArrayBuffer/.test(tagOf(value)) ? new Uint8Array(value as ArrayBuffer) : undefined;
}

export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** The wire's form of what an SDK has parsed. AWS's turns base64 into bytes. */
export function jsonOf(parsed: unknown): string {
  return JSON.stringify(parsed, (_, value) => bytesAsBase64(value));
}

const HIGH_SURROGATE_AT_END = /[\ud800-\udbff]$/;

export const TWO_ANSWERS =
  "readStream reads one answer, and this source gave chunks of two. Yield each stream from streamRun.";

/** What marks a piece as a chunk of this library's. */
interface Chunk {
  llmweave?: unknown;
  toChatResponse?: unknown;
  id?: unknown;
  turnComplete?: unknown;
}

/** Turns the pieces of one body into what the core takes. */
export class PieceEncoder {
  /** The latest object among the pieces, if it is an `LlmResponse` or the stored form of one. */
  chunk: Chunk | undefined;
  #highSurrogate = "";

  encode(piece: unknown): Input {
    if (piece instanceof Uint8Array) return piece;
    if (typeof piece === "string") return this.#wholeCharacters(this.#highSurrogate + piece);
    if (typeof piece !== "object" || !piece) {
      throw misuse(`A body's pieces are bytes, strings or parsed events; got ${tagOf(piece)}.`);
    }
    return asBytes(piece) ?? this.#eventOf(piece);
  }

  #eventOf(piece: Chunk): string {
    const before = this.chunk;
    this.chunk = piece.llmweave || piece.toChatResponse ? piece : undefined;
    check(!before?.id || before.turnComplete || (piece.id ?? before.id) === before.id, TWO_ANSWERS);
    // As an event, so that one object is not taken for a whole body.
    return `data: ${jsonOf(piece)}\n\n`;
  }

  #wholeCharacters(text: string): string {
    const isCut = HIGH_SURROGATE_AT_END.test(text.slice(-1));
    this.#highSurrogate = isCut ? text.slice(-1) : "";
    return isCut ? text.slice(0, -1) : text;
  }
}
