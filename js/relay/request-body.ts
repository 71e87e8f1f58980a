import { check } from "../base/values.js";
import { LlmError } from "../model/error.js";

/** The default limit. */
export const MAX_REQUEST_BYTES = 32 * 2 ** 20;

/** A fault of the client's, which it is told in these words. */
export function badRequest(status: number, message: string, cause?: unknown): LlmError {
  const kind = status === 404 ? "not_found" : "invalid_request";
  return new LlmError(message, { kind, status, ...(cause !== undefined && { cause }) });
}

/** Another site's form can post only other types without the browser asking this server first. */
function checkHeaders({ headers }: Request): void {
  if (!/^application\/json\s*(;|$)/i.test(headers.get("content-type") ?? ""))
    throw badRequest(415, "Send the request with the header content-type: application/json.");
}

function joined(pieces: Uint8Array[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** Reads a JSON request's bytes, and stops as soon as there are too many. */
export async function bodyOf(request: Request, maxBytes: number): Promise<Uint8Array> {
  const tooLarge = () => badRequest(413, `The request is larger than the limit of ${maxBytes} bytes.`);
  checkHeaders(request);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();
  check(!request.bodyUsed, "The request's body has been read; let other code read request.clone().");
  // Firefox gives no request a `body`.
  const reader = (request.body ?? (await request.blob()).stream()).getReader();
  const pieces: Uint8Array[] = [];
  let length = 0;
  for (;;) {
    const { done, value } = await reader.read().catch((cause) => {
      throw cause instanceof LlmError
        ? cause
        : badRequest(400, "The request ended before its body did.", cause);
    });
    if (done) break;
    pieces.push(value);
    length += value.length;
    if (length <= maxBytes) continue;
    // Cancelling would have some servers drop the connection before the client has its answer.
    reader.releaseLock();
    throw tooLarge();
  }
  return pieces.length === 1 ? (pieces[0] as Uint8Array) : joined(pieces, length);
}
