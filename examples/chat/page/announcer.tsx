// Tells a screen reader of each run once it has ended. Word by word, it would stutter.
import type { ChatSnapshot } from "llmweave/client";
import { PlainText } from "./markdown.js";
import { closingNote, isBusy } from "./status.js";

/** An error is left to its own alert. */
function announcementOf(snapshot: ChatSnapshot): string {
  const { messages, error, waitingCalls } = snapshot;
  if (isBusy(snapshot)) return "Answering.";
  if (error) return "";
  // A run begins after the user's question or decision.
  const start = messages.findLastIndex(
    (message) => message.role === "user" || (message.role === "tool" && message.approved !== undefined),
  );
  const texts = messages
    .slice(start + 1)
    .flatMap((message) => (message.role === "assistant" ? message.parts : []))
    .map((part) => (part.thought ? undefined : (part.text ?? part.refusal)));
  const requests = waitingCalls.map(({ name }) => `${name} needs your approval.`);
  const note = closingNote(snapshot);
  return [...texts, ...(note ? [note] : requests)].filter(Boolean).join("\n\n");
}

export function Announcer({ snapshot }: { snapshot: ChatSnapshot }) {
  return (
    <div role="status" className="announcer">
      <PlainText text={announcementOf(snapshot)} />
    </div>
  );
}
