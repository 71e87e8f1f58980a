import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { WebSocketServer } from "ws";
import { launchChromium } from "../support/chromium.mjs";
import { EXPECTED } from "../support/exercise.mjs";
import { serveSite } from "../support/site.mjs";

const entry = new URL(import.meta.resolve("llmweave"));
const browser = await launchChromium();
after(() => browser.close());

async function open(t, options) {
  const site = await serveSite(t, entry, options);
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(site.url);
  return { ...site, page };
}

const withPolicy = (policy) => ({ headers: { "content-security-policy": policy } });

test("a page and a Worker load it as a plain module", async (t) => {
  const { page } = await open(t, withPolicy("default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"));
  assert.deepEqual(await page.evaluate(() => globalThis.results), [EXPECTED, EXPECTED]);
});

test("where a policy forbids wasm, the error names the fix", async (t) => {
  const { page } = await open(t, withPolicy("default-src 'self'"));
  const results = await page.evaluate(() => globalThis.results);
  assert.equal(results.length, 2);
  for (const result of results) assert.match(result, /add 'wasm-unsafe-eval' to script-src/);
});

test("break closes the connection and keeps what had arrived", async (t) => {
  let closed;
  const { page } = await open(t, {
    fallback(_, response) {
      closed = once(response, "close");
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.write('data: {"choices":[{"delta":{"content":"Hel"}}]}\n\n');
    },
  });
  const final = await page.evaluate(async () => {
    const stream = globalThis.llmweave.readStream(fetch("/answer"));
    for await (const chunk of stream) if (chunk.text) break;
    return (await stream.final()).toJSON();
  });
  assert.deepEqual([final.text, final.interrupted], ["Hel", true]);
  await closed;
});

test("a WebSocket's binary messages, which arrive as blobs, are read turn by turn", async (t) => {
  const { page, server, url } = await open(t);
  new WebSocketServer({ server }).on("connection", (socket) => {
    for (const text of ["One", "Two"]) {
      socket.send(Buffer.from(JSON.stringify({ serverContent: { modelTurn: { parts: [{ text }] } } })));
      socket.send(Buffer.from('{"serverContent":{"turnComplete":true}}'));
    }
    socket.close();
  });
  const texts = await page.evaluate(
    async (address) => {
      const socket = new WebSocket(address);
      const messages = new ReadableStream({
        start(controller) {
          socket.onmessage = ({ data }) => controller.enqueue(data);
          socket.onclose = () => controller.close();
        },
      });
      const turns = await Array.fromAsync(globalThis.llmweave.readStream(messages).turns());
      return turns.map((turn) => turn.text);
    },
    url.replace("http", "ws"),
  );
  assert.deepEqual(texts, ["One", "Two"]);
});
