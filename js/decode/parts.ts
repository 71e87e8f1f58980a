// The members of docs/formats.md from the core's records. A test holds them to core/src/stored.
import type { Part, ToolCall, UsageMetadata } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";
import { type Identity, type PartInfo, PartKind, PartState, type Usage } from "./chunk-record.js";

export function setIdentity(response: LlmResponse, { id, model, dialect }: Identity): void {
  if (id) response.id = id;
  if (model) response.model = model;
  if (dialect) response.dialect = dialect;
}

export function setUsage(response: LlmResponse, usage: Usage): void {
  const { tokenUsage, prompt, candidates, toolUsePrompt } = usage;
  const { totalTokenCount, cachedInputTokenCount, reasoningTokenCount } = tokenUsage;
  const metadata: UsageMetadata = {};
  if (prompt !== undefined) metadata.promptTokenCount = prompt;
  if (candidates !== undefined) metadata.candidatesTokenCount = candidates;
  if (totalTokenCount !== undefined) metadata.totalTokenCount = totalTokenCount;
  if (cachedInputTokenCount !== undefined) metadata.cachedContentTokenCount = cachedInputTokenCount;
  if (reasoningTokenCount !== undefined) metadata.thoughtsTokenCount = reasoningTokenCount;
  if (toolUsePrompt !== undefined) metadata.toolUsePromptTokenCount = toolUsePrompt;
  response.tokenUsage = tokenUsage;
  response.usageMetadata = metadata;
}

export function setProse(response: LlmResponse, kind: PartKind, text: string): void {
  if (kind === PartKind.text) response.text = text;
  else if (kind === PartKind.thinking) response.thinking = text;
  else if (kind === PartKind.refusal) response.refusal = text;
  else response.transcript = text;
}

export function prosePart(kind: PartKind, text: string): Part {
  if (kind === PartKind.text) return { text };
  if (kind === PartKind.thinking) return { text, thought: true };
  return kind === PartKind.refusal ? { refusal: text } : { transcript: text };
}

function setArgs(call: { args?: Record<string, unknown> }, info: PartInfo, argsText: string): void {
  if (info.hasJsonArgs) call.args = JSON.parse(argsText);
  else if (!info.isCustom) call.args = {};
}

export function toolCallOf(info: PartInfo, argsText: string): ToolCall {
  const call = { id: info.id, name: info.name, kind: info.isCustom ? "custom" : "function" } as ToolCall;
  if (info.state === PartState.complete) setArgs(call, info, argsText);
  call.argsText = argsText;
  if (info.namespace) call.namespace = info.namespace;
  if (info.members && JSON.parse(info.members).withheld) call.withheld = true;
  if (info.state === PartState.invalid) call.invalid = true;
  return info.verdict && (info.verdict.issues || !call.invalid) ? { ...call, ...info.verdict } : call;
}

function callPart(info: PartInfo, argsText: string): Part {
  const { id, name, state } = info;
  let part: Part;
  if (state === PartState.complete) {
    const functionCall: NonNullable<Part["functionCall"]> = { id, name };
    setArgs(functionCall, info, argsText);
    part = { functionCall, argsText };
  } else {
    const call = { id, name, argsText };
    part = state === PartState.invalid ? { invalidFunctionCall: call } : { partialFunctionCall: call };
  }
  if (info.isCustom) part.callKind = "custom";
  return part;
}

/** The blocks that `Part` has members of their own for. */
const TYPED_BLOCKS = ["executableCode", "codeExecutionResult", "fileData"];

export function blockPart({ name: type, json, state }: PartInfo): Part {
  const part: Part = json && TYPED_BLOCKS.includes(type) ? { [type]: JSON.parse(json) } : {};
  part.providerBlock = state === PartState.complete ? { type, json } : { type, json, incomplete: true };
  return part;
}

/** Adds the members that can reach a part late. */
export function withDetails(part: Part, info: PartInfo): Part {
  if (info.signature) part.thoughtSignature = info.signature;
  if (info.isRedacted) part.redacted = true;
  if (info.kind === PartKind.thinking && info.name) part.providerKey = info.name;
  if (info.namespace) part.namespace = info.namespace;
  if (info.fields) part.providerFields = info.fields;
  return info.members ? Object.assign(part, JSON.parse(info.members)) : part;
}

export function partOf(info: PartInfo, text: string): Part {
  const { kind, name: mimeType } = info;
  if (kind < PartKind.call) return withDetails(prosePart(kind, text), info);
  if (kind === PartKind.call) return withDetails(callPart(info, text), info);
  if (kind === PartKind.block) return withDetails(blockPart(info), info);
  return withDetails({ inlineData: mimeType ? { mimeType, data: text } : { data: text } }, info);
}
