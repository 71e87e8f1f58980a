// A chat page and its relay: node examples/chat/server.mjs
// It answers from a scripted provider, or from a real one given BASE_URL, API_KEY and MODEL.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { readStream, toResponse } from "llmweave";
import { send } from "../relay-node-http.mjs";
import { assets } from "./assets.mjs";
import { chooseProvider, requestFor } from "./provider.mjs";

const provider = await chooseProvider(process.env);

/** @param {import("node:http").IncomingMessage} request */
async function chat(request) {
  try {
    const { url, init } = requestFor(provider, await json(request));
    const stream = readStream(({ signal }) => fetch(url, { ...init, signal }));
    // The page is not told all of an error, such as which key was refused.
    stream.final().catch((error) => console.error(`${error.kind}: ${JSON.stringify(error.message)}`));
    return toResponse(stream);
  } catch (error) {
    return Response.json({ error: { message: String(error) } }, { status: 400 });
  }
}

/** @param {import("node:http").IncomingMessage} request */
async function route(request) {
  // Any web page can send requests to a loopback port, and these spend the user's key.
  const { host = "", origin = `http://${host}` } = request.headers;
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || origin !== `http://${host}`) {
    return new Response("This server answers only its own page.", { status: 403 });
  }
  if (request.method === "POST" && request.url === "/chat") return chat(request);
  const asset = assets.get(request.url ?? "");
  return asset ? new Response(asset.body, asset) : new Response("Not found.", { status: 404 });
}

const server = createServer(async (request, outgoing) => send(await route(request), outgoing));
await once(server.listen(Number(process.env.PORT ?? 0), "127.0.0.1"), "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
console.log(`Chat with ${provider.model} at http://127.0.0.1:${port}`);
