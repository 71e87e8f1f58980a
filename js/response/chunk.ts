import { setMember } from "../base/members.js";
import {
  type ChunkRecord,
  ChunkType,
  NO_PART,
  type PartInfo,
  PartKind,
  PartState,
} from "../decode/chunk-record.js";
import type { LiveSnapshot } from "../decode/live-value.js";
import {
  blockPart,
  partOf,
  prosePart,
  setIdentity,
  setProse,
  setUsage,
  toolCallOf,
  withDetails,
} from "../decode/parts.js";
import { toolResultOf } from "../decode/run-records.js";
import type { Part, PartialToolCall, PartUpdate } from "../model/types.js";
import { LlmResponse } from "./llm-response.js";

const snapshotKey = /* @__PURE__ */ Symbol();

/** One getter serves every chunk, so that they all keep one fast shape. */
function lazyMember(key: string): PropertyDescriptor & ThisType<{ [snapshotKey]: LiveSnapshot }> {
  return {
    get() {
      return this[snapshotKey].value;
    },
    set(value) {
      setMember(this, key, value);
    },
    enumerable: true,
    configurable: true,
  };
}

const lazyMembers = /* @__PURE__ */ (() => ({ object: lazyMember("object"), args: lazyMember("args") }))();

function setLazily(target: object, key: keyof typeof lazyMembers, snapshot: LiveSnapshot): void {
  Object.defineProperty(target, snapshotKey, { value: snapshot });
  Object.defineProperty(target, key, lazyMembers[key]);
}

function fragmentOf(
  { text, args }: ChunkRecord,
  { callIndex, id, name, namespace, isCustom }: PartInfo,
): PartialToolCall {
  const fragment: PartialToolCall & { args?: unknown } = {
    index: callIndex,
    id,
    name,
    partialArguments: text,
  };
  if (isCustom) fragment.kind = "custom";
  if (namespace) fragment.namespace = namespace;
  if (args?.isCheap) fragment.args = args.value;
  else if (args) setLazily(fragment, "args", args);
  return fragment;
}

function setUpdate(chunk: LlmResponse, info: PartInfo): void {
  const update: PartUpdate = withDetails(info.kind === PartKind.block ? blockPart(info) : {}, info);
  if (info.state === PartState.invalid) update.invalid = true;
  if (Object.keys(update).length) chunk.partUpdate = update;
}

function setSolePart(chunk: LlmResponse, part: Part): void {
  chunk.content = { role: "model", parts: [part] };
}

function setPart(chunk: LlmResponse, record: ChunkRecord, info: PartInfo): void {
  const { type, text, previousInfo } = record;
  if (type < ChunkType.toolArguments) {
    setProse(chunk, info.kind, text);
    setSolePart(chunk, previousInfo ? prosePart(info.kind, text) : partOf(info, text));
    if (previousInfo && previousInfo !== info) setUpdate(chunk, info);
  } else if (type === ChunkType.toolArguments) {
    chunk.partialToolCall = fragmentOf(record, info);
    if (previousInfo !== info) setUpdate(chunk, info);
  } else if (type === ChunkType.partUpdate) {
    setUpdate(chunk, info);
  } else {
    if (type !== ChunkType.part) chunk.toolCalls = [toolCallOf(info, text)];
    setSolePart(chunk, partOf(info, text));
  }
}

/** The commonest chunk. It has stores of its own, which the many shapes of the others would slow. */
function plainDeltaOf({ type, candidate, part, text, identity }: ChunkRecord): LlmResponse {
  const chunk = new LlmResponse();
  if (identity.id) chunk.id = identity.id;
  if (identity.model) chunk.model = identity.model;
  if (identity.dialect) chunk.dialect = identity.dialect;
  chunk.partial = true;
  chunk.candidateIndex = candidate;
  chunk.partIndex = part;
  if (type === ChunkType.text) chunk.text = text;
  else chunk.thinking = text;
  chunk.content = { role: "model", parts: [prosePart(type as number, text)] };
  return chunk;
}

/** The chunk that users get for a record that is not a turn's last. */
export function partialChunkOf(record: ChunkRecord): LlmResponse {
  const { info, citation, usage, object } = record;
  if (record.type <= ChunkType.thinking && info === record.previousInfo && !usage && !object)
    return plainDeltaOf(record);
  const chunk = new LlmResponse();
  setIdentity(chunk, record.identity);
  if (usage) setUsage(chunk, usage);
  chunk.partial = true;
  if (info || citation) chunk.candidateIndex = record.candidate;
  if (record.part !== NO_PART) chunk.partIndex = record.part;
  if (citation) {
    chunk.citations = [{ ...citation }];
    if (info) chunk.partUpdate = { citations: [{ ...citation }] };
  } else if (info) {
    setPart(chunk, record, info);
  } else if (record.type === ChunkType.toolResult) {
    chunk.toolResult = toolResultOf(record);
  } else if (record.text) {
    Object.assign(chunk, JSON.parse(record.text));
  }
  if (object?.isCheap) chunk.object = object.value;
  else if (object) setLazily(chunk, "object", object);
  return chunk;
}
