import { TokenUsage, type TokenUsageOptions } from "../model/token-usage.js";
import type { Citation, Dialect } from "../model/types.js";
import type { RecordReader } from "../wasm/instance.js";
import { ChunkRecord, ChunkType, NO_IDENTITY, NO_PART, type PartInfo, type Usage } from "./chunk-record.js";
import { LiveTurn } from "./live-turn.js";
import { checkCall, type Tool } from "./tool-check.js";

/** See bindings/records.h for the layout. */
const enum Kind {
  identity = 32,
  usage,
  part,
  citation,
  surrogate,
  token = 64,
}

const enum PartIs {
  custom = 1,
  redacted = 2,
  json = 4,
}

const SAME = -1;
const NO_WORDS = /* @__PURE__ */ new Int32Array();

/** Reads the batches of one turn. It remembers what the core says only once. */
export class TurnRecords implements RecordReader {
  records: ChunkRecord[] = [];
  identity = NO_IDENTITY;
  readonly live: LiveTurn | undefined;
  readonly tools: readonly Tool[] | undefined;
  /** By candidate and part. */
  readonly #infos: PartInfo[][] = [];
  #sharedStrings: Map<number, string> | undefined;
  #words: Int32Array = NO_WORDS;
  #at = 0;
  #block = "";
  #offset = 0;

  constructor(isLive: boolean, tools: readonly Tool[] | undefined) {
    this.tools = tools;
    this.live = isLive ? new LiveTurn() : undefined;
  }

  readRecords(words: Int32Array, start: number, end: number, block: string): void {
    this.#words = words;
    this.#at = start;
    this.#block = block;
    this.#offset = 0;
    while (this.#at < end) {
      const kind = this.#word();
      if (kind < Kind.identity) {
        this.#chunk(kind);
      } else if (kind >= Kind.surrogate) {
        const value = (this.live as LiveTurn).valueAt(this.#word(), this.#word());
        if (kind === Kind.surrogate) value.addPiece(String.fromCharCode(this.#word()));
        else value.read(kind - Kind.token, this.#string());
      } else {
        this.#details(kind, this.records.at(-1) as ChunkRecord);
      }
    }
    this.#words = NO_WORDS;
    this.#block = "";
  }

  #word(): number {
    return this.#words[this.#at++] as number;
  }

  #string(known = ""): string {
    const length = this.#word();
    if (length === SAME) return known;
    this.#offset += length;
    return this.#block.slice(this.#offset - length, this.#offset);
  }

  #chunk(type: ChunkType): void {
    const record = new ChunkRecord(type, this.#word(), this.#word(), this.#string(), this.identity);
    const { candidate, part } = record;
    if (part !== NO_PART) record.info = record.previousInfo = this.#infos[candidate]?.[part];
    if (this.live) {
      record.object = this.live.answerOf(candidate);
      if (type === ChunkType.toolArguments) record.args = this.live.valueAt(candidate, part).snapshot;
    }
    this.records.push(record);
  }

  #details(kind: Kind, record: ChunkRecord): void {
    if (kind === Kind.identity) {
      this.identity = {
        id: this.#string(),
        model: this.#string(),
        dialect: this.#string() as Dialect,
        isRun: !!this.#word(),
        isStored: !!this.#word(),
        streamId: this.#string(),
      };
      record.identity = this.identity;
    } else if (kind === Kind.usage) {
      record.usage = this.#usage();
    } else if (kind === Kind.part) {
      this.#part(record);
    } else {
      record.citation = this.#citation(record.part);
    }
  }

  #part(record: ChunkRecord): void {
    const kind = this.#word();
    const state = this.#word();
    const flags = this.#word();
    const known = record.previousInfo;
    record.info = {
      kind,
      state,
      isCustom: (flags & PartIs.custom) !== 0,
      isRedacted: (flags & PartIs.redacted) !== 0,
      hasJsonArgs: (flags & PartIs.json) !== 0,
      callIndex: this.#word(),
      id: this.#string(known?.id),
      name: this.#string(known?.name),
      signature: this.#string(known?.signature),
      fields: this.#string(known?.fields),
      json: this.#string(known?.json),
      members: this.#string(known?.members),
      namespace: this.#string(known?.namespace),
    };
    if (this.tools) record.info = checkCall(record, record.info, this.tools);
    this.#infos[record.candidate] ??= [];
    (this.#infos[record.candidate] as PartInfo[])[record.part] = record.info;
  }

  #count(): number | undefined {
    const high = this.#word();
    const low = this.#word();
    return high < 0 ? undefined : high ? high * 2 ** 30 + low : low;
  }

  #usage(): Usage {
    const counts: TokenUsageOptions = {
      inputTokenCount: this.#count(),
      outputTokenCount: this.#count(),
      totalTokenCount: this.#count(),
      cachedInputTokenCount: this.#count(),
      cacheWriteTokenCount: this.#count(),
      reasoningTokenCount: this.#count(),
    };
    const toolUsePrompt = this.#count();
    const prompt = this.#count();
    const candidates = this.#count();
    if (this.#word()) counts.incomplete = true;
    return { tokenUsage: new TokenUsage(counts), toolUsePrompt, prompt, candidates };
  }

  #sharedString(): string {
    const key = this.#word();
    this.#sharedStrings ??= new Map();
    const text = this.#string(this.#sharedStrings.get(key));
    this.#sharedStrings.set(key, text);
    return text;
  }

  #citation(part: number): Citation {
    const citation: Citation = {};
    const start = this.#word();
    const end = this.#word();
    for (const key of ["url", "title", "citedText", "json"] as const) {
      const text = this.#sharedString();
      if (text) citation[key] = text;
    }
    if (start >= 0) {
      citation.start = start;
      citation.end = end;
    }
    if (part !== NO_PART) citation.partIndex = part;
    return citation;
  }
}
