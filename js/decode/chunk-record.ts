import type { LlmError } from "../model/error.js";
import type { TokenUsage } from "../model/token-usage.js";
import type { Citation, Dialect, ToolCall } from "../model/types.js";
import type { LiveTurn } from "./live-turn.js";
import type { LiveSnapshot } from "./live-value.js";
import type { Verdict } from "./tool-check.js";

/** The values of `llmw_chunk_type`. */
export const enum ChunkType {
  text,
  thinking,
  refusal,
  transcript,
  toolArguments,
  inputTranscript,
  toolCall,
  invalidToolCall,
  part,
  partUpdate,
  citation,
  cancelledCalls,
  usage,
  last,
  toolResult,
  event,
  metadata,
}

/** The values of `llmw_part_kind`. */
export const enum PartKind {
  text,
  thinking,
  refusal,
  transcript,
  call,
  media,
  block,
}

/** The values of `llmw_state`. */
export const enum PartState {
  open = 1,
  complete,
  invalid,
}

/** As a part's index: none. For a live value: all of a candidate's text. */
export const NO_PART = -1;

/** A member that is not known is empty. */
export interface Identity {
  readonly id: string;
  readonly model: string;
  readonly dialect: Dialect | "";
  readonly isRun: boolean;
  /** It is read from the stored form, so an application may have added to it. */
  readonly isStored: boolean;
  /** Of a relay's frames. */
  readonly streamId: string;
}

export const NO_IDENTITY: Identity = {
  id: "",
  model: "",
  dialect: "",
  isRun: false,
  isStored: false,
  streamId: "",
};

export interface Usage {
  readonly tokenUsage: TokenUsage;
  readonly toolUsePrompt: number | undefined;
  readonly prompt: number | undefined;
  readonly candidates: number | undefined;
}

/** All of a part but its text. See `llmw_detail` for the strings. */
export interface PartInfo {
  readonly kind: PartKind;
  readonly state: PartState;
  readonly isCustom: boolean;
  readonly isRedacted: boolean;
  readonly hasJsonArgs: boolean;
  readonly callIndex: number;
  readonly id: string;
  readonly name: string;
  readonly signature: string;
  readonly fields: string;
  readonly json: string;
  readonly members: string;
  readonly namespace: string;
  /** What the option `tools` has made of a call. */
  readonly verdict?: Pick<ToolCall, "args" | "issues"> | undefined;
  /** In place of `verdict`, while an asynchronous schema has the call. */
  readonly pendingVerdict?: Promise<Verdict> | undefined;
}

export interface Ending {
  /** Those of the last chunk, in the stored form. */
  readonly members: Record<string, unknown>;
  readonly error?: LlmError | undefined;
  readonly live?: LiveTurn | undefined;
  /** No turn follows. */
  readonly isFinal: boolean;
}

/** A chunk as the core gives it. Users never see one, so it can be folded, or relayed, at any time. */
export class ChunkRecord {
  declare readonly type: ChunkType;
  declare readonly candidate: number;
  declare readonly part: number;
  /** A delta, a call's arguments, media, or the JSON of a rare chunk's members. */
  declare text: string;
  declare identity: Identity;
  declare info: PartInfo | undefined;
  /** The part's info before this chunk: undefined on its first, and `info` if nothing is new. */
  declare previousInfo: PartInfo | undefined;
  /** Set if it has changed. */
  declare usage: Usage | undefined;
  declare object: LiveSnapshot | undefined;
  declare args: LiveSnapshot | undefined;
  declare citation: Citation | undefined;
  declare ending: Ending | undefined;

  constructor(type: ChunkType, candidate: number, part: number, text: string, identity: Identity) {
    this.type = type;
    this.candidate = candidate;
    this.part = part;
    this.text = text;
    this.identity = identity;
    this.info = this.previousInfo = this.usage = this.object = this.args = undefined;
    this.citation = this.ending = undefined;
  }
}

export function endingRecord(ending: Ending, identity = NO_IDENTITY): ChunkRecord {
  const record = new ChunkRecord(ChunkType.last, 0, NO_PART, "", identity);
  record.ending = ending;
  return record;
}

export function membersRecord(type: ChunkType, members: object): ChunkRecord {
  return new ChunkRecord(type, 0, NO_PART, JSON.stringify(members), NO_IDENTITY);
}

/** Whether a retry would repeat something that the consumer has used. */
export function hasContent({ type }: ChunkRecord): boolean {
  return type !== ChunkType.usage && type !== ChunkType.last;
}
