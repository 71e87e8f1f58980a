// Serves GET /ANSWER_ID from Redis, from the frame after Last-Event-ID on. It keeps no state and
// needs no llmweave, so any number of these can stand in for each other.
//   node examples/resume/serve.mjs REDIS_URL
import { once } from "node:events";
import { createServer } from "node:http";
import { pipeline } from "node:stream/promises";
import { createClient } from "redis";

const KEEP_ALIVE_MS = 15_000;

const [url] = process.argv.slice(2);
if (!url) throw new Error("Usage: serve.mjs REDIS_URL");

// A blocking read occupies its connection, so each response has its own.
const newClient = () =>
  createClient({ url, socket: { reconnectStrategy: false } }).on("error", console.error);

/** @param {ReturnType<typeof newClient>} redis @param {string} key @param {string} id */
async function* framesAfter(redis, key, id) {
  await redis.connect();
  for (;;) {
    const reply = await redis.xRead({ key, id }, { BLOCK: KEEP_ALIVE_MS, COUNT: 100 });
    if (!reply && !(await redis.exists(key))) return;
    if (!reply) yield ": keep-alive\n\n";
    for (const entry of reply?.[0]?.messages ?? []) {
      id = entry.id;
      yield entry.message.frame;
      if (entry.message.frame.endsWith("\ndata: [DONE]\n\n")) return;
    }
  }
}

const server = createServer(async (request, response) => {
  const answerId = request.url?.slice(1) ?? "";
  const lastEventId = String(request.headers["last-event-id"] ?? 0);
  if (!/^[\w-]+$/.test(answerId) || !/^\d{1,15}$/.test(lastEventId)) {
    response.writeHead(400).end("Ask for /ANSWER_ID, with a number as Last-Event-ID.");
    return;
  }
  const redis = newClient();
  response.on("close", () => redis.isOpen && redis.destroy());
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
  // Whichever side fails, the connection drops and the client resumes.
  await pipeline(framesAfter(redis, `answer:${answerId}`, `0-${lastEventId}`), response).catch(() => {});
});
await once(server.listen(0, "127.0.0.1"), "listening");
console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`);
