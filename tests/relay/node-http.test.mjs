import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { readStream } from "llmweave";
import { createRelay } from "../../examples/relay-node-http.mjs";
import { serve } from "../support/serve.mjs";
import { chatEvent, sse } from "./support.mjs";

const options = { timeout: 30_000 };

/** The example's relay, before a provider that answers with `handler`. */
async function startRelay(t, handler) {
  const provider = await serve(t, handler);
  const relay = createRelay(provider.url, (answer) => relay.emit("stored", answer));
  const { url } = await serve(t, (request, response) => relay.emit("request", request, response));
  return { url, upstream: once(provider.server, "request"), stored: once(relay, "stored") };
}

test("the example prints the answer", options, async () => {
  const example = fileURLToPath(new URL("../../examples/relay-node-http.mjs", import.meta.url));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [example]);
  assert.match(stdout, /^Start high and walk downhill.*plan for you\./s);
  assert.match(stdout, /The server stores 141 tokens/);
  assert.equal(stderr, "");
});

test("a client that leaves in a silence closes the provider's connection", options, async (t) => {
  const { url, upstream, stored } = await startRelay(t, (_, out) =>
    out.write(sse(chatEvent({ content: "Hi" }))),
  );
  const closed = upstream.then(([, response]) => once(response, "close"));
  for await (const chunk of readStream(fetch(url))) if (chunk.text) break;
  await closed;
  const [{ text, interrupted }] = await stored;
  assert.deepEqual([text, interrupted], ["Hi", true]);
});

test("a client that leaves before the provider's headers aborts the request", options, async (t) => {
  const { url, upstream, stored } = await startRelay(t, () => {});
  const [{ body }, [, response]] = await Promise.all([fetch(url), upstream]);
  await Promise.all([once(response, "close"), body.cancel()]);
  assert.equal((await stored)[0].interrupted, true);
});
