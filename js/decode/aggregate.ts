import { copyMembers } from "../base/members.js";
import { CacheMetadata, type CacheMetadataOptions } from "../model/cache-metadata.js";
import type { ApprovalRequest, Citation, Part, ToolCall } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";
import {
  type ChunkRecord,
  ChunkType,
  NO_IDENTITY,
  NO_PART,
  type PartInfo,
  PartKind,
  PartState,
  type Usage,
} from "./chunk-record.js";
import type { LiveSnapshot } from "./live-value.js";
import { partOf, setIdentity, setProse, setUsage, toolCallOf } from "./parts.js";

type Members = Record<string, unknown>;

interface PartSoFar {
  readonly index: number;
  info: PartInfo;
  text: string;
  citations: Citation[] | undefined;
  /** It has changed since it was last built. */
  isStale: boolean;
}

/** One candidate's content. A part is built when a response first shows it, and then shared. */
class Candidate {
  readonly #prose = ["", "", "", ""];
  readonly #soFar: PartSoFar[] = [];
  #stale: PartSoFar[] = [];
  readonly #parts: Part[] = [];
  /** By their index, so with holes for those that are still open. */
  readonly #calls: ToolCall[] = [];
  readonly #approvals: ApprovalRequest[] = [];
  readonly #citations: Citation[] = [];

  get hasParts(): boolean {
    return this.#soFar.length > 0;
  }

  add({ type, part: index, info, text, citation }: ChunkRecord): void {
    if (citation) this.#citations.push({ ...citation });
    if (!info) return;
    this.#soFar[index] ??= { index, info, text: "", citations: undefined, isStale: false };
    const part = this.#soFar[index];
    part.info = info;
    if (type < ChunkType.toolArguments) {
      const joined = this.#prose[type] + text;
      // A part that is all of the text shares its string.
      part.text = part.text.length + text.length === joined.length ? joined : part.text + text;
      this.#prose[type] = joined;
    } else if (type === ChunkType.toolArguments) {
      part.text += text;
    } else if (text) {
      part.text = text;
    }
    if (citation) {
      part.citations ??= [];
      part.citations.push({ ...citation });
    }
    if (!part.isStale) this.#stale.push(part);
    part.isStale = true;
  }

  fill(response: LlmResponse): void {
    for (const part of this.#stale) this.#build(part);
    this.#stale = [];
    for (let kind = PartKind.text; kind < PartKind.call; kind++) {
      const text = this.#prose[kind];
      if (text) setProse(response, kind, text);
    }
    if (this.hasParts) response.content = { role: "model", parts: this.#parts.slice() };
    if (this.#calls.length) response.toolCalls = this.#calls.filter(Boolean);
    if (this.#approvals.length) response.approvalRequests = this.#approvals.filter(Boolean);
    if (this.#citations.length) response.citations = this.#citations.slice();
  }

  #build(soFar: PartSoFar): void {
    const { index, info, text, citations } = soFar;
    const part = partOf(info, text);
    if (citations) part.citations = citations.slice();
    if (info.kind === PartKind.call && info.state !== PartState.open)
      this.#calls[info.callIndex] = toolCallOf(info, text);
    if (part.approvalRequest) this.#approvals[index] = part.approvalRequest;
    this.#parts[index] = part;
    soFar.isStale = false;
  }
}

function setEnding(response: LlmResponse, members: Members): void {
  const { usageMetadata } = response;
  copyMembers(response, members, "candidates");
  // The ending has only the details, which go beside the counts.
  if (usageMetadata && members.usageMetadata)
    response.usageMetadata = Object.assign(usageMetadata, members.usageMetadata);
  const { customMetadata, cacheMetadata } = response;
  if (customMetadata) response.customMetadata = { ...customMetadata };
  if (cacheMetadata) response.cacheMetadata = new CacheMetadata(cacheMetadata as CacheMetadataOptions);
}

/** The sum of one turn's records. A response costs what has changed since the one before. */
export class Aggregate {
  usage: Usage | undefined;
  readonly #newResponse: () => LlmResponse;
  readonly #candidates = [new Candidate()];
  #identity = NO_IDENTITY;
  #object: LiveSnapshot | undefined;
  #inputTranscript = "";
  #cancelledCalls: string[] = [];

  /** The class is given, since `LlmResponse.create` itself reads a body. */
  constructor(newResponse: () => LlmResponse) {
    this.#newResponse = newResponse;
  }

  get hasParts(): boolean {
    return (this.#candidates[0] as Candidate).hasParts;
  }

  add(record: ChunkRecord): void {
    const { type, candidate } = record;
    this.#identity = record.identity;
    this.usage = record.usage ?? this.usage;
    if (!candidate) this.#object = record.object;
    if (record.part !== NO_PART || type === ChunkType.citation) {
      this.#candidates[candidate] ??= new Candidate();
      this.#candidates[candidate].add(record);
    } else if (type === ChunkType.inputTranscript) {
      this.#inputTranscript += JSON.parse(record.text).inputTranscript;
    } else if (type === ChunkType.cancelledCalls) {
      this.#cancelledCalls = this.#cancelledCalls.concat(JSON.parse(record.text).cancelledToolCallIds);
    }
  }

  snapshot(): LlmResponse {
    const response = this.#content();
    response.partial = true;
    if (this.#candidates.length > 1) {
      const shown = this.#candidates.flatMap((_, candidateIndex) => ({ candidateIndex, partial: true }));
      this.#setCandidates(response, shown);
    }
    const object = this.#object?.value;
    if (object !== undefined) response.object = object;
    return response;
  }

  final(ending: Members): LlmResponse {
    const response = this.#content();
    setEnding(response, ending);
    if (ending.candidates) this.#setCandidates(response, ending.candidates as Members[]);
    return response;
  }

  lastChunk(ending: Members): LlmResponse {
    const chunk = this.#head();
    setEnding(chunk, ending);
    if (ending.candidates)
      chunk.candidates = (ending.candidates as Members[]).map((each) => this.#ended(each));
    return chunk;
  }

  #head(): LlmResponse {
    const response = this.#newResponse();
    setIdentity(response, this.#identity);
    if (this.usage) setUsage(response, this.usage);
    return response;
  }

  #content(): LlmResponse {
    const response = this.#head();
    this.#candidates[0]?.fill(response);
    if (this.#inputTranscript) response.inputTranscript = this.#inputTranscript;
    if (this.#cancelledCalls.length) response.cancelledToolCallIds = this.#cancelledCalls.slice();
    return response;
  }

  #ended(ending: Members): LlmResponse {
    const candidate = this.#newResponse();
    setEnding(candidate, ending);
    return candidate;
  }

  #setCandidates(response: LlmResponse, endings: Members[]): void {
    response.candidateIndex = 0;
    response.candidates = endings.map((ending) => {
      const candidate = this.#ended(ending);
      this.#candidates[candidate.candidateIndex as number]?.fill(candidate);
      return candidate;
    });
  }
}
