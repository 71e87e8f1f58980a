// `llmweave serve` on node:http.
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { bannerOf } from "./banner.js";
import { Exchange } from "./exchange.js";
import { type LogEntry, lineOf } from "./log.js";
import { HELP, readSettings, type Settings } from "./settings.js";

const HOST = "127.0.0.1";

/** Longer than clients keep an idle connection, so that none sends on one that is being closed. */
const IDLE_CONNECTION_MS = 120_000;

/** Throws for a method or a target that a web request cannot have. */
function requestOf(incoming: IncomingMessage, signal: AbortSignal): Request {
  const { method = "", url = "", headersDistinct } = incoming;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(headersDistinct)) headers.set(name, values.join(", "));
  const body = method === "POST" ? (Readable.toWeb(incoming) as ReadableStream) : null;
  const init = { method, headers, body, signal, duplex: "half" };
  if (!url.startsWith("/")) throw new TypeError("The request's target is no path.");
  return new Request(`http://${HOST}${url}`, init);
}

/** Some clients read no answer until they have sent all of their request. */
function discardRest({ body }: Request): void {
  if (body && !body.locked) body.pipeTo(new WritableStream()).catch(() => {});
}

async function serveOne(settings: Settings, incoming: IncomingMessage, outgoing: ServerResponse) {
  const startedAt = performance.now();
  const entry: LogEntry = { method: incoming.method ?? "", path: incoming.url?.replace(/\?.*/s, "") ?? "" };
  const hangUp = new AbortController();
  outgoing.on("close", () => {
    if (outgoing.writableFinished) return;
    entry.failure ??= "the connection closed before the answer's end";
    hangUp.abort();
  });
  let request: Request | undefined;
  try {
    request = requestOf(incoming, hangUp.signal);
    const { status, headers, body } = await new Exchange(settings, entry).respondTo(request);
    discardRest(request);
    if (!hangUp.signal.aborted) entry.status = status;
    outgoing.writeHead(status, Object.fromEntries(headers));
    await pipeline(body ?? [], outgoing);
  } catch (error) {
    entry.failure ??= (error as Error).message;
    if (!outgoing.headersSent) {
      entry.status = request ? 500 : 400;
      outgoing.writeHead(entry.status).end();
    }
  }
  process.stdout.write(lineOf(entry, performance.now() - startedAt));
}

async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const fault = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${message})`;
    throw new Error(`Port ${port} ${fault}; choose another with --port.`);
  }
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}

/** Runs the command. It resolves once the server listens. */
export async function serve(args: string[]): Promise<void> {
  const settings = await readSettings(args);
  if (!settings) {
    process.stdout.write(HELP);
    return;
  }
  const server = createServer({ keepAliveTimeout: IDLE_CONNECTION_MS }, (incoming, outgoing) =>
    serveOne(settings, incoming, outgoing),
  );
  const url = await listen(server, settings.port);
  // A broken connection cancels its provider's request, and no client takes it for a finished answer.
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => server.close().closeAllConnections());
  process.stdout.write(bannerOf(settings, url));
}
