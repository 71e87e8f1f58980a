// Warnings for what the constructors did not keep, which the core therefore never sees.
import { unusedOptionsOf } from "../base/unused-options.js";
import type { ChatMessage } from "../model/messages.js";
import type { Part } from "../model/types.js";
import { type ChatMessageInput, messageOf } from "../response/message-of.js";

const withReplacedText = /* @__PURE__ */ new WeakSet<object>();

/** `messageOf`, noting where a plain message's `text` replaces other text among its parts. */
export function requestMessageOf(input: ChatMessageInput, index: number): ChatMessage {
  const message = messageOf(input, index);
  const { text, parts } = input as { text?: string; parts?: (Part | string)[] };
  for (const part of [parts].flat()) {
    const given = typeof part === "string" ? part : !part?.thought && part?.text;
    if (given && text && message.role !== "tool" && !text.includes(given)) withReplacedText.add(message);
  }
  return message;
}

export function leftOutOf(value: object | undefined, place = ""): string[] {
  const warnings = unusedOptionsOf(value)
    .filter((name) => name !== "llmweave")
    .map((name) => `${place}"${name}" was left out: it is unknown or invalid.`);
  if (withReplacedText.has(value as object))
    warnings.push(`${place}"text" replaced the text among the parts.`);
  return warnings;
}
