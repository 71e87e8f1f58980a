import { check } from "../base/values.js";
import type { Tool } from "../decode/tool-check.js";
import { checkOptions } from "../read/options.js";
import { Conversation } from "./conversation.js";
import type { Chat, ChatOptions } from "./types.js";

/**
 * A chat's state for a page, as a store with no framework in it.
 *
 * @example
 * const chat = createChat({
 *   request: ({ messages, signal }) =>
 *     fetch("/chat", {
 *       method: "POST",
 *       headers: { "content-type": "application/json" },
 *       body: JSON.stringify({ messages }),
 *       signal,
 *     }),
 * });
 * chat.subscribe(({ messages }) => draw(messages));
 * chat.send("Hello");
 */
export function createChat<T = unknown, const Tools extends Tool = Tool>(
  options: ChatOptions<T, Tools>,
): Chat<T, Tools> {
  check(
    typeof options?.request === "function",
    "createChat needs request: ({ messages, signal }) => fetch(url, { method: 'POST', body, signal }).",
  );
  checkOptions(options, "createChat", ["request", "rejoin", "stop", "onToolCall", "messages"]);
  for (const name of ["rejoin", "stop", "onToolCall"] as const)
    check(!options[name] || typeof options[name] === "function", `The option ${name} must be a function.`);
  const conversation = new Conversation(options as unknown as ChatOptions);
  const chat: Chat = {
    subscribe: conversation.store.subscribe,
    getSnapshot: conversation.store.getSnapshot,
    send: (message) => conversation.send(message),
    answer: (result) => conversation.answer(result),
    retry: () => conversation.retry(),
    rejoin: () => conversation.rejoin(),
    setMessages: (messages) => conversation.setMessages(messages),
    stop: () => conversation.stop(),
  };
  return chat as unknown as Chat<T, Tools>;
}
