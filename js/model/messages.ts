import { type Builder, builderOf } from "../base/builder.js";
import { assignAndFreeze, check, checkStrings, isName, isObject, type Optional } from "../base/values.js";
import type { AiMessage } from "./ai-message.js";
import { LABELS, labelsOf, type MessageLabels, type MessageMetadata } from "./labels.js";
import { reopen, type StoredChat, store } from "./stored.js";
import { type UserPart, type UserPartInput, userPart } from "./user-parts.js";

export type ChatMessage = SystemMessage | UserMessage | AiMessage | ToolExecutionResultMessage;

export interface SystemMessageOptions extends MessageLabels {
  text: string;
}

export class SystemMessage {
  declare readonly role: "system";
  declare readonly text: string;
  declare readonly id?: string;
  declare readonly metadata?: MessageMetadata;

  constructor(content: string | SystemMessageOptions) {
    const text = typeof content === "string" ? content : content?.text;
    check(isName(text), "A SystemMessage needs text that is not blank.");
    assignAndFreeze(this, { role: "system", text, ...labelsOf(content) });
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

export class UserMessage {
  declare readonly role: "user";
  declare readonly parts: readonly UserPart[];
  declare readonly id?: string;
  declare readonly metadata?: MessageMetadata;

  constructor(content: string | readonly UserPartInput[] | UserMessageOptions) {
    const parts = Object.freeze(userParts(content));
    check(
      parts.some((part) => !("text" in part) || isName(part.text)),
      "A UserMessage needs text that is not blank, or a file.",
    );
    assignAndFreeze(this, { role: "user", parts, ...labelsOf(content) });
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
export type ToolExecutionResultOptions = { text: string } & Optional<{
  id: string;
  toolName: string;
  isError: boolean;
  metadata: MessageMetadata;
}>;

const RESULT_FIELDS = ["id", "toolName", "text", "isError", "metadata"] as const;

export class ToolExecutionResultMessage {
  declare readonly role: "tool";
  declare readonly id?: string;
  declare readonly toolName?: string;
  declare readonly text: string;
  declare readonly isError: boolean;
  declare readonly metadata?: MessageMetadata;

  constructor(options: ToolExecutionResultOptions) {
    check(
      typeof options?.text === "string",
      "A tool's result needs text; give a value as JSON.stringify(value).",
    );
    const { id, toolName, text } = options;
    const isError = options.isError ?? false;
    checkStrings({ toolName });
    check(id || toolName, "A tool's result needs the id of its call.");
    check(typeof isError === "boolean", "isError must be true or false.");
    assignAndFreeze(this, { role: "tool", ...labelsOf(options), toolName, text, isError });
  }

  static builder(): Builder<ToolExecutionResultOptions, ToolExecutionResultMessage> {
    return builderOf(ToolExecutionResultMessage, {}, RESULT_FIELDS);
  }

  static fromJSON(json: unknown): ToolExecutionResultMessage {
    return reopen(ToolExecutionResultMessage, json, "tool");
  }

  toBuilder(): Builder<ToolExecutionResultOptions, ToolExecutionResultMessage> {
    return builderOf(ToolExecutionResultMessage, this, RESULT_FIELDS);
  }

  toJSON(): StoredChat {
    return store(this);
  }
}
