import { check, isObject, misuse } from "../base/values.js";
import { AiMessage, type AiMessageOptions } from "../model/ai-message.js";
import {
  type ChatMessage,
  SystemMessage,
  type SystemMessageOptions,
  ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
  UserMessage,
  type UserMessageOptions,
} from "../model/messages.js";
import { parseStored, type StoredChat } from "../model/stored.js";
import { aiMessageOf } from "./chat-view.js";
import { LlmResponse, type LlmResponseData } from "./llm-response.js";

/** Other libraries' messages have `content` where these have `text` or `parts`. */
type NoContent = { content?: never };

type PlainMessage =
  | ({ role: "system" } & SystemMessageOptions & NoContent)
  | ({ role: "user" } & UserMessageOptions & NoContent)
  | ({ role: "assistant" } & AiMessageOptions & Pick<LlmResponseData, "content">)
  | ({ role: "tool" } & ToolExecutionResultOptions & NoContent);

/** A message, its options with a `role`, an answer, or the parsed stored form of either. */
export type ChatMessageInput = ChatMessage | PlainMessage | (LlmResponseData & { role?: never }) | StoredChat;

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
      return aiMessageOf(LlmResponse.fromJSON(stored), { cache: stored.cache as boolean });
    default:
      throw misuse(`Unknown role "${stored.role}"; use system, user, assistant or tool.`);
  }
}

/** A copy of an `AiMessage` has its views beside its parts. As options they would replace those. */
function withoutViews(copy: AiMessageOptions): AiMessageOptions {
  const views = new AiMessage({ parts: copy.parts });
  const isView = ([name, value]: [string, unknown]) =>
    name !== "parts" && JSON.stringify(value) === JSON.stringify(Reflect.get(views, name));
  return Object.fromEntries(Object.entries(copy).filter((entry) => !isView(entry)));
}

/** OpenAI's messages have members of these names, and the AI SDK's parts have a type. */
function isForeign(input: Record<string, unknown>): boolean {
  const hasType = (part: unknown) => isObject(part) && (part.type ?? "text") !== "text";
  return (
    !!(input.tool_calls ?? input.tool_call_id ?? input.toolCallId) ||
    (input.role !== "tool" && [input.parts].flat().some(hasType))
  );
}

export function messageOf(input: ChatMessageInput, index: number): ChatMessage {
  if (input instanceof LlmResponse) return aiMessageOf(input);
  const classes = [SystemMessage, UserMessage, AiMessage, ToolExecutionResultMessage];
  if (classes.some((Class) => input instanceof Class)) return input as ChatMessage;
  const misuse = `messages[${index}] is no message. Use a message class, an LlmResponse, or { role, text } with the role system, user, assistant or tool. To import another library's messages, use decodeRequest.`;
  const plain = input as PlainMessage;
  const response = input as LlmResponseData;
  check(isObject(input), misuse);
  if ("llmweave" in input) return messageFromJSON(input);
  const { content } = response;
  // ADK's own response. Its Event has the same members, but may be the user's.
  if (!input.role && (isObject(content) ? content.role !== "user" : response.errorCode))
    return aiMessageOf(response);
  check(!("content" in input) || (plain.role === "assistant" && content?.parts), misuse);
  check(!isForeign(input), misuse);
  if (plain.role === "system") return new SystemMessage(plain);
  if (plain.role === "user") return new UserMessage(plain);
  if (plain.role === "tool") return new ToolExecutionResultMessage(plain);
  check(plain.role === "assistant", misuse);
  return new AiMessage(withoutViews({ ...content, ...plain, content: null } as AiMessageOptions));
}
