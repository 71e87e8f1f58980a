// A chat's list of messages: their ids, and where a run's own belong among them.
import type { MessageLabels } from "../model/labels.js";
import {
  type ChatMessage,
  ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
} from "../model/messages.js";
import { type ChatMessageInput, messageFromJSON, messageOf } from "../response/message-of.js";

/** By way of the stored form, which keeps members that this release does not know. */
export function withLabels(message: ChatMessage, labels: MessageLabels): ChatMessage {
  return messageFromJSON({ ...message.toJSON(), ...labels });
}

/** A message that has no id gets one from its place, so that it is the same after each reload. */
export function openMessages(inputs: readonly ChatMessageInput[]): ChatMessage[] {
  const messages = inputs.map(messageOf);
  const taken = new Set(messages.map(({ id }) => id));
  return messages.map((message, index) => {
    // A tool's message has the id of its call.
    if (message.id || message.role === "tool") return message;
    let id = `message-${index}`;
    while (taken.has(id)) id += "+";
    return withLabels(message, { id });
  });
}

/** The last answer, marked so that its calls no longer wait. */
export function withLastAnswerStopped(messages: readonly ChatMessage[]): ChatMessage[] {
  const at = messages.findLastIndex(({ role }) => role === "assistant");
  return messages.map((message, index) =>
    index === at ? withLabels(message, { metadata: { ...message.metadata, ending: "stopped" } }) : message,
  );
}

/** Whether the chat ends in replies to calls, of which one is approved and has no result. */
export function hasUnusedApproval(messages: readonly ChatMessage[]): boolean {
  const replies = messages.slice(messages.findLastIndex(({ role }) => role !== "tool") + 1);
  const latest = new Map(replies.map((reply) => [reply.id, reply as ToolExecutionResultMessage]));
  return [...latest.values()].some(({ approved }) => approved);
}

const pageAnswers = /* @__PURE__ */ new WeakSet<ToolExecutionResultMessage>();

/** The page's own answer to a call, which no run can give again. */
export function pageAnswer(options: ToolExecutionResultOptions): ToolExecutionResultMessage {
  const message = new ToolExecutionResultMessage(options);
  pageAnswers.add(message);
  return message;
}

const isFromPage = (message: ToolExecutionResultMessage) =>
  message.approved !== undefined || pageAnswers.has(message);

const streamIdOf = ({ id = "" }: ChatMessage) => id.slice(0, id.lastIndexOf("-"));

/**
 * The messages before a run that is being read again, which has `again` so far. They are `otherwise` if the
 * chat has nothing of that run, and undefined if the chat has gone on since.
 */
export function messagesBefore(
  again: readonly ChatMessage[],
  shown: readonly ChatMessage[],
  otherwise: readonly ChatMessage[],
): readonly ChatMessage[] | undefined {
  const answer = again.find(({ role }) => role === "assistant");
  const isOfRun = (message: ChatMessage) =>
    answer && message.role === "assistant" && streamIdOf(message) === streamIdOf(answer);
  const at = shown.findIndex(isOfRun);
  const isLater = (message: ChatMessage) =>
    message.role === "tool" ? isFromPage(message) : !isOfRun(message);
  if (at >= 0 && shown.slice(at).some(isLater)) return undefined;

  // A run can begin with the results of calls that were approved before it.
  const before = at < 0 ? [...otherwise] : shown.slice(0, at);
  for (const result of again.slice(0, answer && again.indexOf(answer)).reverse()) {
    const last = before.at(-1);
    if (last?.role === "tool" && last.id === result.id && last.text === result.text) before.pop();
  }
  return before;
}
