import type { Decoder } from "../decode/decoder.js";
import type { HeadersLike } from "../decode/options.js";

/** What a source may throw. The official SDKs put the provider's error body in `error`. */
interface Thrown {
  name?: unknown;
  message?: unknown;
  cause?: Thrown;
  status?: unknown;
  headers?: HeadersLike;
  error?: unknown;
}

const LONGEST_CAUSE_CHAIN = 4;

function causeChain(thrown: unknown): Thrown[] {
  const chain: Thrown[] = [];
  for (
    let next = thrown;
    next !== undefined && next !== null && chain.length < LONGEST_CAUSE_CHAIN;
    next = (next as Thrown).cause
  ) {
    chain.push(typeof next === "object" ? next : { message: String(next) });
  }
  return chain;
}

/** The official SDKs' errors are all named "Error", so the class counts too. */
function namesOf(thrown: unknown): string {
  const { name, constructor: type } = Object(thrown);
  return `${String(name)} ${type?.name}`;
}

export function isTimeout(thrown: unknown): boolean {
  return causeChain(thrown).some((link) => namesOf(link).includes("TimeoutError"));
}

export function isAbort(thrown: unknown): boolean {
  return namesOf(thrown).includes("AbortError") && !isTimeout(thrown);
}

/** The HTTP status of a provider's refusal that an SDK has thrown. */
export function statusOf(thrown: unknown): number | undefined {
  const status = (thrown as Thrown | undefined)?.status;
  return typeof status === "number" && status >= 400 ? status : undefined;
}

export function headersOf(thrown: unknown): HeadersLike | undefined {
  return (thrown as Thrown | undefined)?.headers;
}

/** "fetch failed" and "terminated" say nothing without their causes. */
export function messageOf(thrown: unknown): string {
  const messages = causeChain(thrown).map((link) => link.message);
  return messages.filter(Boolean).join(": ") || "The connection failed.";
}

/** Ends a body with what its source threw. */
export function failWith(decoder: Decoder, thrown: unknown): void {
  const { error, message } = Object(thrown) as Thrown;
  if (statusOf(thrown) || (typeof error === "object" && error && !(error instanceof Error))) {
    decoder.failWithBody(
      statusOf(thrown) ?? 0,
      "",
      error ? JSON.stringify({ error }) : String(message),
      thrown,
    );
    return;
  }
  // An SDK throws what JSON.parse does.
  const kind = causeChain(thrown).some((link) => link instanceof SyntaxError) ? "malformed" : "network";
  decoder.fail(isTimeout(thrown) ? "timeout" : kind, messageOf(thrown), thrown);
}
