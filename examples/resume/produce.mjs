// Reads the provider to the end, whoever is listening, and appends each frame to a Redis stream.
//   node examples/resume/produce.mjs REDIS_URL ANSWER_ID
import { readStream, toResponse } from "llmweave";
import { createClient } from "redis";
import { startProvider } from "../loopback-provider.mjs";

const KEEP_SECONDS = 600;

const [url, answerId] = process.argv.slice(2);
if (!url || !answerId) throw new Error("Usage: produce.mjs REDIS_URL ANSWER_ID");

const redis = await createClient({ url }).connect();
const provider = await startProvider({ delayMs: 15 });
const request = { model: "loopback-1", stream: true, messages: [{ role: "user", content: "Plan my day." }] };
const stream = readStream(
  fetch(`${provider.url}/v1/chat/completions`, { method: "POST", body: JSON.stringify(request) }),
);

// Without keep-alives each piece of the body is one frame, and their ids count from 1.
const key = `answer:${answerId}`;
let id = 0;
for await (const piece of toResponse(stream, { keepAliveMs: 0 }).body ?? []) {
  await redis
    .multi()
    .xAdd(key, `0-${++id}`, { frame: Buffer.from(piece) })
    .expire(key, KEEP_SECONDS)
    .exec();
}
await Promise.all([redis.close(), provider.close()]);
console.log(JSON.stringify(await stream.final()));
