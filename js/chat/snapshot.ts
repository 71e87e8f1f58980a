import { isSameList } from "../base/values.js";
import type { ChatMessage } from "../model/messages.js";
import type { ChatSnapshot, PartialCall } from "./types.js";

const LISTS = ["messages", "events", "partialCalls", "waitingCalls"] as const;

export function partialCallsOf(message: ChatMessage | undefined): PartialCall[] {
  return message?.role === "assistant" ? message.parts.flatMap((part) => part.partialFunctionCall ?? []) : [];
}

/** `next`, frozen. It and each of its lists keep the identity that they had `before`, if they are the same. */
export function frozenSnapshot(next: ChatSnapshot, before: ChatSnapshot | undefined): ChatSnapshot {
  const lists = LISTS.map((name) => {
    const isSame = before && isSameList(next[name], before[name]);
    return [name, isSame ? before[name] : Object.freeze([...next[name]])];
  });
  const snapshot = { ...next, ...Object.fromEntries(lists) };
  return before && isSameList(Object.values(snapshot), Object.values(before))
    ? before
    : Object.freeze(snapshot);
}
