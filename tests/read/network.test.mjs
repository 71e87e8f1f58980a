// Faults on real loopback sockets: the right kind, what had arrived, and nothing left behind.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent, get } from "node:http";
import { afterEach, test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { readStream } from "llmweave";
import { activeTimers } from "../support/channel.mjs";
import { assertMatches } from "../support/matches.mjs";
import { readAll } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { chat } from "../support/wire.mjs";

const START = `${chat.texts("Grü")}data: {"choi`;
const PATIENT = { idleTimeoutMs: 60_000, throwOnError: false };

const CLIENTS = {
  fetch: () => (url) => fetch(url),
  "node:http": (t) => {
    const agent = new Agent({ keepAlive: true });
    t.after(() => agent.destroy());
    return (url) => new Promise((resolve, reject) => get(url, { agent }, resolve).on("error", reject));
  },
};

afterEach(() => assert.equal(activeTimers(), 0));

/** Serves one request, and gives the server's side of it. */
async function exchange(t, request, options) {
  const { server, url } = await serve(t);
  const stream = readStream(request(url), { ...PATIENT, ...options });
  const [{ socket }, response] = await once(server, "request");
  return { stream, socket, response, closed: new Promise((resolve) => socket.on("close", resolve)) };
}

for (const [name, client] of Object.entries(CLIENTS)) {
  for (const [fault, act, kind] of [
    ["a reset mid-event", ({ socket }) => socket.resetAndDestroy(), "network"],
    ["a close without the last HTTP chunk", ({ socket }) => socket.end(), "network"],
    ["a clean end mid-event", ({ response }) => response.end(), "truncated"],
  ]) {
    test(`${name}: ${fault}`, async (t) => {
      const peer = await exchange(t, client(t));
      peer.response.write(START);
      for await (const chunk of peer.stream) if (chunk.text) act(peer);
      assertMatches(await peer.stream.final(), {
        text: "Grü",
        interrupted: null,
        error: { kind, retryable: true },
      });
    });
  }

  test(`${name}: a reset in an error's body keeps the status`, async (t) => {
    const { stream, response, socket } = await exchange(t, client(t));
    response.writeHead(429, { "retry-after": "3" }).write('{"err', () => socket.end());
    assertMatches((await stream.final()).error, { kind: "rate_limit", retryAfterMs: 3000 });
  });

  test(`${name}: a hang-up before the response`, async (t) => {
    const { stream, socket } = await exchange(t, client(t));
    socket.destroy();
    assertMatches((await stream.final()).error, { kind: "network", message: /closed|hang up/ });
  });

  test(`${name}: a stall`, async (t) => {
    const { stream, response, closed } = await exchange(t, client(t), { idleTimeoutMs: 800 });
    response.write(START);
    assertMatches(await stream.final(), { text: "Grü", interrupted: true, error: { kind: "timeout" } });
    await closed;
  });

  test(`${name}: a byte at a time`, async (t) => {
    const { stream, response } = await exchange(t, client(t));
    const final = stream.final();
    for (const byte of Buffer.from(chat.answer("Grü", "ße 🌍"))) {
      response.write(Buffer.of(byte));
      await setImmediate();
    }
    response.end();
    assertMatches(await final, { text: "Grüße 🌍", error: null });
  });

  test(`${name}: a slow reader holds the server back, and leaving closes the socket`, async (t) => {
    const { stream, response, closed } = await exchange(t, client(t));
    const piece = chat.texts("x".repeat(2 ** 16));
    const most = 2 ** 26;
    let sent = 0;
    const flood = () => {
      do sent += piece.length;
      while (response.write(piece) && sent < most);
    };
    response.on("drain", () => sent < most && flood());
    flood();
    for await (const _ of stream) {
      for (let before; before !== sent; await setTimeout(50)) before = sent;
      break;
    }
    assert.ok(sent < most / 2, `${sent} bytes were sent`);
    await closed;
  });

  test(`${name}: a server that never ends a finished answer is let go`, async (t) => {
    const { stream, response, closed } = await exchange(t, client(t));
    response.write(chat.answer("a"));
    assertMatches(await stream.final(), { text: "a", error: null });
    await closed;
  });

  test(`${name}: an answer leaves its connection fit for the next`, async (t) => {
    const request = client(t);
    const { stream, response, socket } = await exchange(t, request);
    response.write(chat.answer("a"));
    await stream.final();
    response.end();
    await setTimeout(50);
    assert.equal(socket.destroyed, false);
  });
}

test("a retry makes a new request, and Stop closes one that has no response yet", async (t) => {
  let requests = 0;
  const { server, url } = await serve(t, (_, response) => {
    if (++requests === 1) response.writeHead(503, { "retry-after-ms": "1" }).end();
    if (requests === 2) response.end(chat.answer("a"));
  });
  const source = ({ signal }) => fetch(url, { signal });
  assertMatches((await readAll(source, { retries: 1 })).final, { text: "a", error: null });

  const stream = readStream(source, { retries: 1 });
  const [, response] = await once(server, "request");
  stream.cancel();
  await once(response, "close");
  assert.ok((await stream.final()).interrupted);
});
