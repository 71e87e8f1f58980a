// A relay on node:http, and a client that reads it: node examples/relay-node-http.mjs
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { readStream, toResponse } from "llmweave";
import { startProvider } from "./loopback-provider.mjs";

/**
 * Sends a web `Response`. `Readable.fromWeb` is what cancels its body as soon as the client leaves.
 * @param {Response} response
 * @param {import("node:http").ServerResponse} outgoing
 */
export async function send({ status, headers, body }, outgoing) {
  outgoing.writeHead(status, Object.fromEntries(headers)).flushHeaders();
  try {
    await pipeline(
      Readable.fromWeb(/** @type {import("node:stream/web").ReadableStream} */ (body)),
      outgoing,
    );
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ERR_STREAM_PREMATURE_CLOSE")
      console.error(error);
  }
}

/**
 * @param {string} providerUrl
 * @param {(answer: import("llmweave").LlmResponse) => void} store
 */
export function createRelay(providerUrl, store) {
  return createServer(async (_request, outgoing) => {
    const messages = [{ role: "user", content: "Plan one day in Lisbon." }];
    const body = JSON.stringify({ model: "loopback-1", stream: true, messages });
    // With a function as source, a client that leaves also aborts a request that has no answer yet.
    const stream = readStream(
      ({ signal }) => fetch(`${providerUrl}/v1/chat/completions`, { method: "POST", body, signal }),
      { throwOnError: false },
    );
    await send(toResponse(stream), outgoing);
    store(await stream.final());
  });
}

async function main() {
  const provider = await startProvider();
  const relay = createRelay(provider.url, (answer) =>
    console.log(`\n\nThe server stores ${answer.tokenUsage?.outputTokenCount} tokens.`),
  );
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (relay.address());

  for await (const chunk of readStream(fetch(`http://127.0.0.1:${port}`))) {
    if (chunk.text) process.stdout.write(chunk.text);
  }
  relay.close().closeAllConnections();
  await provider.close();
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) await main();
