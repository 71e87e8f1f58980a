// How a chat stands, in the user's words.
import type { AiMessage, ChatMessage, ChatSnapshot } from "llmweave/client";
import { isEmpty, type Outcome, outcomeOf } from "../protocol.js";
import type { Trouble } from "./state/api.js";

const STOPPED = "You stopped this answer.";

const OUTCOMES: Record<Outcome["kind"], string> = {
  authentication: "The provider did not accept the server's key.",
  permission: "The server's key may not use this model.",
  not_found: "The provider does not know this model or address.",
  invalid_request: "The provider refused the request. The server's log says why.",
  context_length: "This chat is too long for the model. Start a new one.",
  content_filter: "The provider's content filter refused this request.",
  rate_limit: "The model is getting too many requests.",
  quota: "The account has used up its credit or quota.",
  overloaded: "The model is overloaded right now.",
  timeout: "The model took too long to answer.",
  server: "The provider has a fault on its side.",
  network: "The server cannot reach the provider.",
  truncated: "The provider hung up before the answer was complete.",
  malformed: "The provider's answer could not be read.",
  limit: "The answer grew too long, or took too many steps.",
  unknown: "The answer failed. The server's log says why.",
  stopped: STOPPED,
  server_stopped: "The chat server stopped before the answer was complete.",
  empty: "The model gave an empty answer.",
};

const ENDINGS = {
  stopped: STOPPED,
  length: "This answer reached the token limit, so its end is missing.",
  filtered: "The provider's content filter cut this answer short.",
  error: "This answer broke off.",
};

export const TROUBLES: Record<Trouble, string> = {
  offline: "You are offline.",
  unreachable: "The chat server cannot be reached.",
  fault: "The chat server has a fault.",
  changed: "This chat had changed, so the page has caught up.",
  too_large: "The message is too large.",
  refused: "The chat server refused the request.",
};

/** For an action that was not taken, once the page can follow the server again. */
export const REFUSALS: Record<Trouble, string> = {
  ...TROUBLES,
  offline: "You were offline.",
  unreachable: "The chat server could not be reached.",
};

export interface Note {
  text: string;
  isError: boolean;
  retryAt?: number | undefined;
}

function answerNote(answer: AiMessage): string | undefined {
  const ending = answer.metadata?.ending;
  if (ending) return ENDINGS[ending];
  if (answer.parts.some((part) => part.invalidFunctionCall))
    return "The model wrote a call that cannot be run.";
  return isEmpty(answer) ? OUTCOMES.empty : undefined;
}

/** Why this message, the last before a question or the chat's end, is not a whole answer. */
export function noteOn(message: ChatMessage, isLast: boolean): Note | undefined {
  const own = message.role === "assistant" ? answerNote(message) : undefined;
  // On an answer, an outcome may be that of a failed Retry, which is of no interest once the chat has gone on.
  const outcome = isLast || message.role !== "assistant" ? outcomeOf(message) : undefined;
  if (outcome) {
    const isError = outcome.kind !== "stopped" && outcome.kind !== "empty";
    const isWhole = message.role === "assistant" && !own;
    const why = isWhole && outcome.kind === "stopped" ? undefined : OUTCOMES[outcome.kind];
    const text = [...new Set([own, isWhole && "No new answer came.", why])].filter(Boolean).join(" ");
    return { text, isError, retryAt: outcome.retryAt };
  }
  const text = message.role === "assistant" ? own : "No answer came.";
  return text ? { text, isError: false } : undefined;
}

/** The note at the end of a chat that has no run under way. */
export function closingNote({ messages, status }: ChatSnapshot, isSettling: boolean): Note | undefined {
  const last = messages.at(-1);
  if (status === "stopped") return { text: STOPPED, isError: false };
  return last && status !== "waiting" && !isSettling ? noteOn(last, true) : undefined;
}

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Such as "in 20 seconds" or "in 24 hours". It rounds up, so that the user does not come back too early. */
export function waitText(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? (["second", 1] as const);
  return new Intl.RelativeTimeFormat("en").format(Math.ceil(seconds / size), unit);
}
