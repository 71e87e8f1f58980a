import { check, isObject } from "../base/values.js";
import { AiMessage } from "../model/ai-message.js";
import {
  type ChatMessage,
  SystemMessage,
  ToolExecutionResultMessage,
  UserMessage,
} from "../model/messages.js";
import { parseStored, type StoredChat } from "../model/stored.js";
import { aiMessageOf } from "./chat-view.js";
import { LlmResponse } from "./llm-response.js";

/** A message, an answer, or the parsed stored form of either. */
export type ChatMessageInput = ChatMessage | LlmResponse | StoredChat;

/** Reopens any stored message, given as text or parsed. A stored `LlmResponse` gives an `AiMessage`. */
export function messageFromJSON(json: unknown): ChatMessage {
  const stored = parseStored(json);
  switch (stored.role) {
    case "system":
      return SystemMessage.fromJSON(stored);
    case "user":
      return UserMessage.fromJSON(stored);
    case "assistant":
      return AiMessage.fromJSON(stored);
    case "tool":
      return ToolExecutionResultMessage.fromJSON(stored);
    case undefined:
      return aiMessageOf(LlmResponse.fromJSON(stored));
    default:
      throw new TypeError(`Unknown role "${stored.role}"; use system, user, assistant or tool.`);
  }
}

export function messageOf(input: ChatMessageInput, index: number): ChatMessage {
  if (input instanceof LlmResponse) return aiMessageOf(input);
  const classes = [SystemMessage, UserMessage, AiMessage, ToolExecutionResultMessage];
  if (classes.some((Class) => input instanceof Class)) return input as ChatMessage;
  check(
    isObject(input) && "llmweave" in input,
    `messages[${index}] is no message. Use a SystemMessage, UserMessage, AiMessage, ToolExecutionResultMessage or LlmResponse.`,
  );
  return messageFromJSON(input);
}
