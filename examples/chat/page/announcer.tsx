// Tells a screen reader of each run once it has ended. Word by word, it would stutter.
import type { ChatSnapshot } from "llmweave/client";
import { useMemo } from "react";
import { isDecision } from "../protocol.js";
import { isBusy } from "./state/session.js";
import { plainText } from "./text/blocks.js";
import { closingNote } from "./words.js";

/** An error is left to its own alert. */
function announcementOf(snapshot: ChatSnapshot, isSettling: boolean): string {
  const { messages, waitingCalls } = snapshot;
  if (isBusy(snapshot) || isSettling) return "Answering.";
  const note = closingNote(snapshot, false);
  if (note?.isError) return "";
  const start = messages.findLastIndex((message) => message.role === "user" || isDecision(message));
  const texts = messages
    .slice(start + 1)
    .flatMap((message) =>
      message.role === "assistant" ? [message.text, ...message.parts.map((part) => part.refusal)] : [],
    );
  const requests = waitingCalls.map(({ name }) => `${name} needs your approval.`);
  return [...texts, note?.text, ...requests].filter(Boolean).join("\n\n");
}

export function Announcer({ snapshot, isSettling }: { snapshot: ChatSnapshot; isSettling: boolean }) {
  const text = announcementOf(snapshot, isSettling);
  return (
    <div role="status" className="announcer">
      {useMemo(() => plainText(text), [text])}
    </div>
  );
}
