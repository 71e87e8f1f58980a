import type { Dialect, Part, PartialToolCall } from "../model/types.js";
import { LlmResponse, revive } from "../response/llm-response.js";
import type { RecordReader } from "../wasm/instance.js";
import { LiveTurn } from "./live-turn.js";

/** See bindings/records.h. */
const enum Kind {
  text = 0,
  thinking = 1,
  refusal = 2,
  transcript = 3,
  toolArguments = 4,
  json = 16,
  last = 17,
  surrogate = 18,
  token = 32,
}

const RECORD_WORDS = 4;

/** Turns the core's records into chunks. It remembers what the core says only once. */
export class ChunkBuilder implements RecordReader {
  chunks: LlmResponse[] = [];
  /** Whether `chunks` ends with the last chunk of a turn. */
  hasEnded = false;
  live: LiveTurn | undefined;
  #id: string | undefined;
  #model: string | undefined;
  #dialect: Dialect | undefined;
  /** By candidate and part. */
  #calls: PartialToolCall[][] = [];

  constructor(isLive: boolean) {
    if (isLive) this.live = new LiveTurn();
  }

  beginTurn(): void {
    this.hasEnded = false;
    this.#id = undefined;
    this.#calls = [];
    this.live &&= new LiveTurn();
  }

  readRecords(words: Int32Array, start: number, end: number, block: string): void {
    const { chunks, live } = this;
    for (let at = start, offset = 0; at < end; at += RECORD_WORDS) {
      const kind: Kind = words[at] as number;
      const candidate = words[at + 1] as number;
      const part = words[at + 2] as number;
      const length = words[at + 3] as number;
      if (kind === Kind.surrogate) {
        live?.valueAt(candidate, part).addPiece(String.fromCharCode(length));
        continue;
      }
      const text = block.slice(offset, offset + length);
      offset += length;
      if (kind >= Kind.token) {
        live?.valueAt(candidate, part).read(kind - Kind.token, text);
        continue;
      }
      const chunk = kind < Kind.json ? this.#delta(kind, candidate, part, text) : this.#stored(text);
      if (kind === Kind.last) this.hasEnded = true;
      else live?.show(chunk);
      chunks.push(chunk);
    }
  }

  #stored(json: string): LlmResponse {
    const chunk = revive(JSON.parse(json));
    const { candidateIndex = 0, partIndex = 0, partialToolCall } = chunk;
    this.#id = chunk.id ?? this.#id;
    this.#model = chunk.model ?? this.#model;
    this.#dialect = chunk.dialect ?? this.#dialect;
    if (partialToolCall) {
      this.#calls[candidateIndex] ??= [];
      this.#calls[candidateIndex][partIndex] = { ...partialToolCall };
    }
    if (this.#id !== undefined) chunk.id = this.#id;
    if (this.#model !== undefined) chunk.model = this.#model;
    if (this.#dialect !== undefined) chunk.dialect = this.#dialect;
    return chunk;
  }

  #delta(kind: Kind, candidate: number, partIndex: number, text: string): LlmResponse {
    const chunk = new LlmResponse();
    // Not shared with #stored, whose many shapes would make these stores slow.
    if (this.#id !== undefined) chunk.id = this.#id;
    if (this.#model !== undefined) chunk.model = this.#model;
    if (this.#dialect !== undefined) chunk.dialect = this.#dialect;
    chunk.partial = true;
    chunk.candidateIndex = candidate;
    chunk.partIndex = partIndex;
    let part: Part;
    if (kind === Kind.text) {
      chunk.text = text;
      part = { text };
    } else if (kind === Kind.thinking) {
      chunk.thinking = text;
      part = { text, thought: true };
    } else if (kind === Kind.toolArguments) {
      chunk.partialToolCall = {
        ...(this.#calls[candidate]?.[partIndex] as PartialToolCall),
        partialArguments: text,
      };
      return chunk;
    } else {
      part = kind === Kind.refusal ? { refusal: text } : { transcript: text };
      Object.assign(chunk, part);
    }
    chunk.content = { role: "model", parts: [part] };
    return chunk;
  }
}
