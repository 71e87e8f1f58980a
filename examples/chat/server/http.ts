// Serves routes with node:http, on loopback and to this server's own page alone.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { ReadableStream as NodeStream } from "node:stream/web";

/** A method and a path, in which each `:id` stands for a further argument of the handler. */
export type Route = [
  pattern: string,
  handle: (request: Request, ...ids: string[]) => Response | Promise<Response>,
];

const MAX_BODY_BYTES = 32 * 2 ** 20;

export function refusal(status: number, message: string): Response {
  return Response.json({ error: { message } }, { status });
}

/** Any web page can send requests to a loopback port, and these spend the user's key. */
function isFromOwnPage({ headers }: IncomingMessage): boolean {
  const { host = "", origin = `http://${host}` } = headers;
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && origin === `http://${host}`;
}

async function toRequest(incoming: IncomingMessage): Promise<Request> {
  const { method = "GET", url, headers } = incoming;
  return new Request(`http://${headers.host}${url}`, {
    method,
    headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    body: method === "POST" ? new Uint8Array(await buffer(incoming)) : null,
  });
}

async function respond(routes: readonly Route[], incoming: IncomingMessage): Promise<Response> {
  const { method, url = "", headers } = incoming;
  if (!isFromOwnPage(incoming)) return refusal(403, "This server answers only its own page.");
  if (headers["transfer-encoding"]) return refusal(411, "A body needs a Content-Length.");
  if (Number(headers["content-length"]) > MAX_BODY_BYTES) return refusal(413, "The body is too large.");
  for (const [pattern, handle] of routes) {
    const match = `${method} ${url}`.match(`^${pattern.replaceAll(":id", "([\\w-]{1,64})")}(?:\\?.*)?$`);
    if (match) return handle(await toRequest(incoming), ...match.slice(1));
  }
  return refusal(404, "Not found.");
}

async function send({ status, headers, body }: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.writeHead(status, { "cache-control": "no-store", ...Object.fromEntries(headers) }).flushHeaders();
  // This fails when the client leaves, and then cancels the body.
  await pipeline(body ? Readable.fromWeb(body as NodeStream) : [], outgoing).catch(() => {});
}

/** Resolves to the server's address. */
export async function listen(routes: readonly Route[], port: number): Promise<string> {
  const server = createServer(async (incoming, outgoing) => {
    const response = await respond(routes, incoming).catch((error) => {
      console.error(error);
      return refusal(500, "The chat server failed.");
    });
    await send(response, outgoing);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
