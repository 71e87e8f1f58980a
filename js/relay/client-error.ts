import { LlmError } from "../model/error.js";
import { isApplicationsOwn } from "../model/error-origin.js";
import type { ClientError } from "./event-record.js";

/** Sees every failure, with all its details. If it returns a string, the client gets that as the message. */
export type ErrorListener = (error: LlmError) => unknown;

/** An exception of the server's own code, whose text stays there. */
function errorOfException(cause: unknown): LlmError {
  if (cause instanceof LlmError) return cause;
  return new LlmError(cause instanceof Error ? cause.message : String(cause), { raw: true, cause });
}

/** A listener that fails must not keep the client from hearing of the first failure. */
function wordOf(onError: ErrorListener | undefined, error: LlmError): string | undefined {
  try {
    const word = onError?.(error);
    if (word instanceof Promise) word.catch(() => {});
    return typeof word === "string" ? word : undefined;
  } catch {
    return undefined;
  }
}

/** Tells `onError`, and decides what the client is told. */
export function reportError(thrown: unknown, onError: ErrorListener | undefined): ClientError {
  const error = errorOfException(thrown);
  const isOwn = isApplicationsOwn(thrown);
  return { error, isOwn, message: wordOf(onError, error) ?? (isOwn ? error.message : "") };
}
