// How a chat stands, in the user's words.
import type { AiMessage, ChatSnapshot } from "llmweave/client";

const STOPPED = "You stopped this answer.";

const ENDING_NOTES: Record<string, string> = {
  stopped: STOPPED,
  length: "This answer reached the token limit, so its end is missing.",
  filtered: "The provider's content filter cut this answer short.",
  error: "This answer broke off.",
};

export const isBusy = ({ status }: ChatSnapshot) => status === "sending" || status === "streaming";

/** Why an answer is not whole. */
export function endingNote({ metadata }: AiMessage): string | undefined {
  return ENDING_NOTES[String(metadata?.ending)];
}

/** Why a chat with no run under way does not end in a whole answer. Stored messages tell most of it. */
export function closingNote({ messages, status }: ChatSnapshot): string | undefined {
  const last = messages.at(-1);
  if (status === "stopped") return STOPPED;
  if (last?.role !== "assistant") return last && status !== "waiting" ? "No answer came." : undefined;
  const hasInvalidCall = last.parts.some((part) => part.invalidFunctionCall);
  return endingNote(last) ?? (hasInvalidCall ? "The model wrote a call that cannot be run." : undefined);
}
