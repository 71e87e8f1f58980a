import { AbstractChat, DefaultChatTransport } from "ai";

/** Runs the class behind `useChat` on a response, with plain state in place of React's.
 * Given `messages`, it goes on with their last. */
export async function readWithChat(response, onUpdate = () => {}, messages = []) {
  const state = {
    status: "ready",
    messages,
    pushMessage: (message) => state.messages.push(message),
    popMessage: () => state.messages.pop(),
    replaceMessage(index, message) {
      state.messages[index] = message;
      onUpdate(message);
    },
    snapshot: (value) => value,
  };
  const seen = { calls: [] };
  const chat = new (class extends AbstractChat {})({
    state,
    transport: new DefaultChatTransport({ fetch: async () => response }),
    onToolCall: ({ toolCall }) =>
      void seen.calls.push([toolCall.toolCallId, toolCall.toolName, toolCall.input]),
    onFinish: ({ finishReason }) => Object.assign(seen, { finishReason }),
  });
  await chat.sendMessage(messages.length ? undefined : { text: "Hi" });
  return { ...seen, error: chat.error, messages, parts: messages[1]?.parts ?? [] };
}
