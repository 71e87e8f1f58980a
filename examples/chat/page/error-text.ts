// An error in plain words.
import type { LlmError, LlmErrorKind } from "llmweave/client";

const BROKE_OFF = "The connection broke before the answer was complete.";

const TEXTS: Record<LlmErrorKind, string> = {
  authentication: "The provider did not accept the server's key.",
  permission: "The server's key may not use this model.",
  not_found: "The provider does not know this model or address.",
  invalid_request: "The request was refused.",
  context_length: "This chat is too long for the model. Start a new one.",
  content_filter: "The provider's content filter refused this request.",
  rate_limit: "The model is getting too many requests.",
  quota: "The account has used up its credit or quota.",
  overloaded: "The model is overloaded right now.",
  timeout: "The model took too long to answer.",
  server: "Something went wrong on the server.",
  network: BROKE_OFF,
  truncated: BROKE_OFF,
  malformed: "The answer could not be read.",
  limit: "The answer grew too long.",
  unknown: "Something went wrong.",
};

/** Here only the provider's or the server's own message says what to change. */
const KINDS_WITH_DETAIL: LlmErrorKind[] = ["not_found", "invalid_request", "limit"];

export function errorText({ kind, message, retryAfterMs }: LlmError): string {
  const detail = KINDS_WITH_DETAIL.includes(kind) && message;
  const wait = retryAfterMs && `Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
  return [TEXTS[kind], detail, wait].filter(Boolean).join(" ");
}
