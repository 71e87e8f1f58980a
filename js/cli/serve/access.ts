// Who may use the server.
import { createHash, timingSafeEqual } from "node:crypto";
import { LlmError } from "../../index.js";

/** No web site can have one of these names. The port is free, since a tunnel changes it. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\]|host\.docker\.internal)(:\d+)?$/i;

/** A desktop app has a scheme of its own. "null" is a sandboxed frame or a file. */
const WEB_ORIGIN = /^(https?:|null$)/i;

const digestOf = (key: string) => createHash("sha256").update(key).digest();

/** A client may fill several of these places, and only one with this server's key. */
function keysOf({ headers, url }: Request): string[] {
  return [
    /^Bearer +(.+)/i.exec(headers.get("authorization") ?? "")?.[1],
    headers.get("x-api-key"),
    headers.get("x-goog-api-key"),
    headers.get("api-key"),
    new URL(url).searchParams.get("key"),
  ].filter((key): key is string => !!key);
}

/** Throws the error that the client is to get, unless the request may be served. */
export function checkAccess(request: Request, clientKey: string): void {
  const { headers } = request;
  if (!LOCAL_HOST.test(headers.get("host") ?? ""))
    throw new LlmError("This server answers only as 127.0.0.1 or localhost.", { kind: "permission" });
  if (WEB_ORIGIN.test(headers.get("origin") ?? ""))
    throw new LlmError("This server does not answer web pages.", { kind: "permission" });
  const keys = keysOf(request);
  // Digests have one length, so the time tells nothing of the key's either.
  const wanted = digestOf(clientKey);
  if (keys.some((key) => timingSafeEqual(digestOf(key), wanted))) return;
  const fault = keys.length ? "The API key is wrong" : "The request has no API key";
  throw new LlmError(`${fault}. Use the key that llmweave serve printed or was given.`, {
    kind: "authentication",
  });
}
