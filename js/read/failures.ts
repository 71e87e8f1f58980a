import type { Decoder } from "../decode/decoder.js";
import type { HeadersLike } from "../decode/options.js";
import type { Body } from "./source.js";

/** The response that a client keeps on its error. axios has the body in `data`, got in `body`. */
interface Refusal {
  status?: unknown;
  statusCode?: unknown;
  headers?: HeadersLike;
  data?: unknown;
  body?: unknown;
  bodyUsed?: boolean;
}

/** What a source may throw. Cohere's SDK has the body in `body`, most others in `error`. */
interface Thrown extends Refusal {
  name?: unknown;
  message?: unknown;
  cause?: Thrown;
  error?: unknown;
  response?: Refusal;
  /** Ollama's. */
  status_code?: unknown;
  /** Cohere's. Its status is made up if no response came. */
  rawResponse?: Refusal;
  /** These three are AWS's. An exception inside a stream has only `$fault`. */
  $metadata?: { httpStatusCode?: unknown };
  $response?: Refusal;
  $fault?: unknown;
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

/** `CanceledError` is axios's. */
export function isAbort(thrown: unknown): boolean {
  return /AbortError|CanceledError/.test(namesOf(thrown)) && !isTimeout(thrown);
}

/** The HTTP status of a provider's refusal that a client has thrown. */
export function statusOf(thrown: unknown): number | undefined {
  const error: Thrown = Object(thrown);
  const status =
    error.status ??
    error.statusCode ??
    error.status_code ??
    error.$metadata?.httpStatusCode ??
    error.response?.status ??
    error.response?.statusCode;
  return typeof status === "number" && status >= 400 ? status : undefined;
}

export function headersOf(thrown: unknown): HeadersLike | undefined {
  const error: Thrown = Object(thrown);
  return error.headers ?? (error.response ?? error.$response ?? error.rawResponse)?.headers;
}

/** The body of that refusal, if the client has kept it: unread, as text or bytes, or parsed. */
export function refusalBodyOf(thrown: unknown): Body | undefined {
  const error: Thrown = Object(thrown);
  const body = error.body ?? error.response?.data ?? error.response?.body;
  if (!statusOf(thrown) || body == null || error.response?.bodyUsed) return undefined;
  if (typeof body !== "object") return [String(body)];
  return Symbol.asyncIterator in body ? (body as Body) : [body];
}

/** "fetch failed" and "terminated" say nothing without their causes. */
export function messageOf(thrown: unknown): string {
  const messages = causeChain(thrown).map((link) => link.message);
  return messages.filter(Boolean).join(": ") || "The connection failed.";
}

/** Ends a body with what its source threw. */
export function failWith(decoder: Decoder, thrown: unknown): void {
  const { error, name, message, $fault }: Thrown = Object(thrown);
  if (statusOf(thrown) || $fault || (typeof error === "object" && error && !(error instanceof Error))) {
    // Of AWS's errors, only its exceptions have the provider's own message.
    const body = error || $fault ? JSON.stringify({ error: error || message }) : String(message);
    decoder.failWithBody(statusOf(thrown) ?? 0, $fault ? String(name) : "", body, thrown);
    return;
  }
  // An SDK throws what JSON.parse does.
  const kind = causeChain(thrown).some((link) => namesOf(link).includes("SyntaxError"))
    ? "malformed"
    : "network";
  decoder.fail(isTimeout(thrown) ? "timeout" : kind, messageOf(thrown), thrown);
}
