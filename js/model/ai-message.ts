import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import {
  assignAndFreeze,
  check,
  checkStrings,
  frozenCopy,
  frozenTree,
  isName,
  isObject,
  membersSet,
  type Optional,
} from "../base/values.js";
import { type AnswerMetadata, LABELS, labelsOf, type MessageLabels } from "./labels.js";
import type { Native } from "./native.js";
import { reopen, type StoredChat, store } from "./stored.js";
import type { Dialect, Part } from "./types.js";
import { withSharedPassages } from "./versions.js";

/** A call that may run, as an `AiMessage` holds it. */
export interface ToolExecutionRequest {
  readonly id: string;
  readonly name: string;
  readonly namespace?: string;
  /** JSON text, exactly as the model wrote it; for a custom tool, free text. */
  readonly arguments: string;
}

/** Beside `parts`, each of the first three replaces the parts of its kind, and null removes them. */
export type AiMessageOptions = Optional<{
  text: string;
  thinking: string;
  toolExecutionRequests: readonly ToolExecutionRequest[];
  /** Another name for `toolExecutionRequests`. */
  toolCalls: readonly ToolExecutionRequest[];
  parts: readonly Part[];
  dialect: Dialect;
  wrappedDialect: Dialect;
  model: string;
}> &
  MessageLabels;

const isThinking = (part: Part) => part.thought;
const isText = (part: Part) => part.text !== undefined && !part.thought;
const isCall = (part: Part) => part.functionCall ?? part.invalidFunctionCall ?? part.partialFunctionCall;

const frozenPartOf = /* @__PURE__ */ new WeakMap<Part, Part>();
const frozen = /* @__PURE__ */ new WeakSet<Part>();

/** Copies that a message takes as they are. A snapshot's unchanged parts keep their copies. */
export function frozenParts(parts: readonly Part[]): Part[] {
  return parts.map((part) => {
    const copy = frozenPartOf.get(part) ?? frozenTree(part);
    frozenPartOf.set(part, copy);
    frozen.add(copy);
    return copy;
  });
}

/** The calls among `parts` that may run. */
export function requestsIn(parts: readonly Part[]): ToolExecutionRequest[] {
  return parts.flatMap(({ functionCall: call, argsText, callKind, namespace, withheld }) => {
    if (!call || withheld) return [];
    const text = callKind || argsText?.trim() ? argsText : JSON.stringify(call.args ?? {});
    const request = { id: call.id ?? "", name: call.name ?? "", arguments: text ?? "" };
    return Object.freeze(namespace ? { ...request, namespace } : request);
  });
}

function callPart(request: ToolExecutionRequest, parts: readonly Part[]): Part {
  check(
    isName(request?.name) && typeof request.arguments === "string",
    "A tool execution request needs a name, and its arguments as JSON text.",
  );
  const { id, name, namespace, arguments: argsText } = request;
  checkStrings({ id, namespace });
  const known = parts.find((part) => id && part.functionCall?.id === id);
  // A call that stays keeps its signature.
  if (known?.functionCall?.name === name && known.argsText === argsText) return known;
  return { ...known, functionCall: { id, name }, argsText, ...(namespace && { namespace }) };
}

/** Puts `added` where the first part of its kind was, or else at `place`. */
function replace(parts: readonly Part[], isOfKind: (part: Part) => unknown, added: Part[], place: number) {
  const first = parts.findIndex(isOfKind);
  const kept = parts.filter((part) => !isOfKind(part));
  kept.splice(first < 0 ? place : first, 0, ...added);
  return kept;
}

function partsOf(options: AiMessageOptions): readonly Part[] {
  const { text, thinking, toolCalls, toolExecutionRequests: calls = toolCalls } = options;
  let parts = options.parts ?? [];
  check(Array.isArray(parts) && parts.every(isObject), "parts must be a list of objects.");
  check(Array.isArray(calls ?? []), "toolExecutionRequests must be a list.");
  if (thinking !== undefined)
    parts = replace(parts, isThinking, thinking ? [{ text: thinking, thought: true }] : [], 0);
  if (text !== undefined) {
    const firstCall = parts.findIndex(isCall);
    parts = replace(parts, isText, text === null ? [] : [{ text }], firstCall < 0 ? parts.length : firstCall);
  }
  if (calls === undefined) return parts;
  return replace(parts, isCall, calls?.map((call) => callPart(call, parts)) ?? [], parts.length);
}

const joined = (parts: Part[]) => (parts.length ? parts.map((part) => part.text).join("") : undefined);

function storedMembers(message: AiMessage): StoredChat {
  const { role, parts, dialect, wrappedDialect, model, id, metadata, cache, native } = message;
  return store(
    message,
    membersSet({ role, parts, dialect, wrappedDialect, model, id, metadata, cache, native }),
  );
}

/** What the model said: a view over the ordered parts, which hold all that the next turn needs. */
export class AiMessage {
  declare readonly role: "assistant";
  declare readonly text?: string;
  declare readonly thinking?: string;
  /** The calls that may run. */
  declare readonly toolExecutionRequests: readonly ToolExecutionRequest[];
  declare readonly toolCalls: readonly ToolExecutionRequest[];
  declare readonly parts: readonly Part[];
  /** Signatures and provider blocks go back to this dialect only. */
  declare readonly dialect?: Dialect;
  /** The dialect of the events inside Bedrock's frames, if it was not Converse. */
  declare readonly wrappedDialect?: Dialect;
  declare readonly model?: string;
  declare readonly id?: string;
  declare readonly metadata?: AnswerMetadata;
  declare readonly cache?: boolean;
  declare readonly native?: Native;

  constructor(content: string | AiMessageOptions) {
    const options = typeof content === "string" ? { text: content } : content;
    check(isObject(options as unknown), "An AiMessage takes text or options.");
    const { text, thinking, dialect, wrappedDialect, model } = options;
    checkStrings({ text, thinking, dialect, wrappedDialect, model });
    const parts = Object.freeze(partsOf(options).map((part) => (frozen.has(part) ? part : frozenCopy(part))));
    const calls = Object.freeze(requestsIn(parts));
    assignAndFreeze(this, {
      role: "assistant",
      text: joined(parts.filter(isText)),
      thinking: joined(parts.filter(isThinking)),
      toolExecutionRequests: calls,
      toolCalls: calls,
      parts,
      dialect,
      wrappedDialect,
      model,
      ...labelsOf(options),
    });
    recordUnusedOptions(this, options);
  }

  static builder(): Builder<AiMessageOptions, AiMessage> {
    return new AiMessage({}).toBuilder();
  }

  static fromJSON(json: unknown): AiMessage {
    return reopen(AiMessage, json, "assistant");
  }

  toBuilder(): Builder<AiMessageOptions, AiMessage> {
    const fields = ["text", "thinking", "dialect", "wrappedDialect", "model", ...LABELS] as const;
    return builderOf<AiMessageOptions, AiMessage>(AiMessage, storedMembers(this), fields, [
      "toolExecutionRequests",
      "toolCalls",
      "parts",
    ]);
  }

  toJSON(): StoredChat {
    return withSharedPassages(storedMembers(this));
  }
}
