// Prints an answer, and goes on at the next server whenever a connection drops.
//   node examples/resume/read.mjs ANSWER_ID SERVER_URL...
import { readStream } from "llmweave";

const [answerId, ...servers] = process.argv.slice(2);
if (!answerId || !servers.length) throw new Error("Usage: read.mjs ANSWER_ID SERVER_URL...");

const stream = readStream(({ attempt, lastEventId, signal }) => {
  const server = servers[attempt % servers.length];
  if (lastEventId) console.error(`[resuming after frame ${lastEventId} at ${server}]`);
  return fetch(`${server}/${answerId}`, {
    headers: lastEventId ? { "last-event-id": lastEventId } : {},
    signal,
  });
});
for await (const chunk of stream) {
  process.stdout.write(chunk.thinking ?? chunk.text ?? chunk.partialToolCall?.partialArguments ?? "");
}
