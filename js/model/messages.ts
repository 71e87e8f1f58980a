import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import {
  assignAndFreeze,
  check,
  checkStrings,
  frozenTree,
  isName,
  isObject,
  jsonOf,
  type Optional,
} from "../base/values.js";
import type { AiMessage } from "./ai-message.js";
import { LABELS, labelsOf, type MessageLabels, type MessageMetadata } from "./labels.js";
import type { Native } from "./native.js";
import { reopen, type StoredChat, store } from "./stored.js";
import { type UserPart, type UserPartInput, userPart } from "./user-parts.js";

/** A message of any role. `role` tells them apart. */
export type ChatMessage = SystemMessage | UserMessage | AiMessage | ToolExecutionResultMessage;

/** The members of a `SystemMessage`. */
export interface SystemMessageOptions extends MessageLabels {
  text: string;
}

/** Instructions for the model. One that comes late keeps its place in the history. */
export class SystemMessage {
  declare readonly role: "system";
  declare readonly text: string;
  declare readonly id?: string;
  declare readonly metadata?: MessageMetadata;
  declare readonly cache?: boolean;
  declare readonly native?: Native;

  constructor(content: string | SystemMessageOptions) {
    const options = typeof content === "string" ? { text: content } : content;
    const labels = labelsOf(options ?? {});
    const text = options?.text ?? "";
    check(isName(text) || (text === "" && labels.native), "A SystemMessage needs text that is not blank.");
    assignAndFreeze(this, { role: "system", text, ...labels });
    recordUnusedOptions(this, options);
  }

  static builder(): Builder<SystemMessageOptions, SystemMessage> {
    return builderOf<SystemMessageOptions, SystemMessage>(SystemMessage, {}, ["text", ...LABELS]);
  }

  static fromJSON(json: unknown): SystemMessage {
    return reopen(SystemMessage, json, "system");
  }

  toBuilder(): Builder<SystemMessageOptions, SystemMessage> {
    return builderOf<SystemMessageOptions, SystemMessage>(SystemMessage, this, ["text", ...LABELS]);
  }

  toJSON(): StoredChat {
    return store(this);
  }
}

/** Beside `parts`, `text` replaces the text among them and comes first. */
export type UserMessageOptions = Optional<{ text: string; parts: readonly UserPartInput[] }> & MessageLabels;

function userParts(content: string | readonly UserPartInput[] | UserMessageOptions): UserPart[] {
  if (!isObject(content)) return [content].flat().map(userPart);
  const { text, parts } = content as UserMessageOptions;
  const given = [parts ?? []].flat().map(userPart);
  if (text === undefined) return given;
  const files = given.filter((part) => !("text" in part));
  return text === null ? files : [userPart({ text }), ...files];
}

/** What the user said: text, images and other files. */
export class UserMessage {
  declare readonly role: "user";
  declare readonly parts: readonly UserPart[];
  declare readonly id?: string;
  declare readonly metadata?: MessageMetadata;
  declare readonly cache?: boolean;
  declare readonly native?: Native;

  constructor(content: string | readonly UserPartInput[] | UserMessageOptions) {
    const parts = Object.freeze(userParts(content));
    const options = isObject(content) ? content : {};
    const labels = labelsOf(options);
    check(
      parts.some((part) => !("text" in part) || isName(part.text)) || labels.native,
      "A UserMessage needs text that is not blank, or a file.",
    );
    assignAndFreeze(this, { role: "user", parts, ...labels });
    recordUnusedOptions(this, options);
  }

  /** The text parts, a line each. */
  get text(): string {
    return this.parts.flatMap((part) => ("text" in part ? part.text : [])).join("\n");
  }

  static builder(): Builder<UserMessageOptions, UserMessage> {
    return builderOf<UserMessageOptions, UserMessage>(UserMessage, {}, ["text", ...LABELS], ["parts"]);
  }

  static fromJSON(json: unknown): UserMessage {
    return reopen(UserMessage, json, "user");
  }

  toBuilder(): Builder<UserMessageOptions, UserMessage> {
    return builderOf<UserMessageOptions, UserMessage>(UserMessage, this, ["text", ...LABELS], ["parts"]);
  }

  toJSON(): StoredChat {
    return store(this);
  }
}

/** It answers the call with this `id`; without one, the first unanswered call of `toolName`. */
export type ToolExecutionResultOptions = (
  | { text: string }
  | { parts: readonly UserPartInput[] }
  | { output: unknown }
  | { approved: boolean }
) &
  MessageLabels &
  Optional<{
    toolName: string;
    text: string;
    /** They follow the text: a screenshot, say. */
    parts: readonly UserPartInput[];
    /** The result as a JSON value, for a page. The model gets `text`, by default this value's JSON. */
    output: unknown;
    isError: boolean;
    /** Answers the request for approval that has this `id`. The text of a refusal is its reason. */
    approved: boolean;
  }>;

const RESULT_FIELDS = [
  "id",
  "metadata",
  "cache",
  "toolName",
  "text",
  "output",
  "isError",
  "approved",
] as const;

/** The first releases stored a part of an unknown kind as `{}`, and that must open. */
function resultPart(input: unknown): UserPart | object {
  return isObject(input) && !Object.keys(input).length ? Object.freeze({}) : userPart(input);
}

/** The result of a tool's call, or the user's word on a call that needs approval. */
export class ToolExecutionResultMessage {
  declare readonly role: "tool";
  declare readonly id?: string;
  declare readonly toolName?: string;
  declare readonly text: string;
  declare readonly parts?: readonly UserPart[];
  declare readonly output?: unknown;
  declare readonly isError: boolean;
  declare readonly metadata?: MessageMetadata;
  declare readonly approved?: boolean;
  declare readonly cache?: boolean;
  declare readonly native?: Native;

  constructor(options: ToolExecutionResultOptions) {
    const approved = typeof options?.approved === "boolean" ? options.approved : null;
    const parts = options?.parts ? Object.freeze([options.parts].flat().map(resultPart)) : null;
    const json: string | undefined = jsonOf("A tool's output", options?.output);
    const text = options?.text ?? json ?? (parts || approved !== null ? "" : null);
    check(typeof text === "string", "A tool's result needs text; give any other value as output.");
    const { id, toolName } = options;
    const isError = options.isError ?? false;
    checkStrings({ id, toolName });
    check(id || toolName, "A tool's result needs the id of its call.");
    check(typeof isError === "boolean", "isError must be true or false.");
    // Here null is a value, which `assignAndFreeze` would leave out.
    if (json !== undefined) this.output = frozenTree(JSON.parse(json));
    assignAndFreeze(this, { role: "tool", ...labelsOf(options), toolName, text, parts, isError, approved });
    recordUnusedOptions(this, options);
  }

  static builder(): Builder<ToolExecutionResultOptions, ToolExecutionResultMessage> {
    return builderOf(ToolExecutionResultMessage, {}, RESULT_FIELDS, ["parts"]);
  }

  static fromJSON(json: unknown): ToolExecutionResultMessage {
    return reopen(ToolExecutionResultMessage, json, "tool");
  }

  toBuilder(): Builder<ToolExecutionResultOptions, ToolExecutionResultMessage> {
    return builderOf(ToolExecutionResultMessage, this, RESULT_FIELDS, ["parts"]);
  }

  toJSON(): StoredChat {
    return store(this);
  }
}
