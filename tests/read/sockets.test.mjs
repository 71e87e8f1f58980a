// On a socket the rules hold per turn.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { readStream } from "llmweave";
import { createWebSocketStream, WebSocket, WebSocketServer } from "ws";
import { channel, settle } from "../support/channel.mjs";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { collect, readAll } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { lines, live } from "../support/wire.mjs";

async function connect(t, options) {
  const { server, url } = await serve(t);
  const accepted = once(new WebSocketServer({ server }), "connection");
  const stream = readStream(createWebSocketStream(new WebSocket(url)), options);
  const [peer] = await accepted;
  t.after(() => peer.terminate());
  const send = (...messages) => {
    for (const message of messages) peer.send(JSON.stringify(message, null, 2));
  };
  return { stream, peer, send };
}

for (const name of ["gemini-live/three-turns.jsonl", "openai-realtime/three-turns.jsonl"]) {
  test(`${name} over a WebSocket`, async (t) => {
    const { bytes, turns } = fixture(name);
    const { stream, peer } = await connect(t);
    for (const line of bytes.toString().trim().split("\n"))
      peer.send(line, { binary: name.startsWith("gemini") });
    peer.close();
    assertMatches(await collect(stream.turns()), turns);
    assertMatches(await stream.final(), turns.at(-1));
  });
}

test("a turn is delivered before the next begins, and break closes the socket", async (t) => {
  const { stream, peer, send } = await connect(t);
  const closed = once(peer, "close");
  send(live.text("1"), live.end);
  for await (const { text } of stream.turns()) {
    assert.equal(stream.snapshot().text, text);
    if (text === "3") break;
    send(live.text(String(Number(text) + 1)), live.end);
  }
  await closed;
  assertMatches(await stream.final(), { text: "3", interrupted: null, finishKind: "STOP" });
});

test("a close in the middle of a turn is truncated", async (t) => {
  const { stream, peer, send } = await connect(t, { throwOnError: false });
  send(live.text("a"), live.end, live.text("b"));
  peer.close();
  assertMatches(await collect(stream.turns()), [
    { error: null },
    { text: "b", error: { kind: "truncated" } },
  ]);
});

test("a tool call goes out while the turn waits for its result", async () => {
  const source = channel(
    JSON.stringify({ toolCall: { functionCalls: [{ id: "f1", name: "f", args: {} }] } }),
  );
  const stream = readStream(source.body);
  for await (const chunk of stream) {
    if (!chunk.toolCalls) continue;
    source.send(lines(live.text("Done."), live.end));
    source.close();
  }
  assertMatches(await stream.final(), { text: "Done.", error: null });
});

test("Stop between turns changes no turn; Stop within one interrupts it", async () => {
  for (const [rest, expected] of [
    ["", { text: "a", interrupted: null }],
    [lines(live.text("b")), { text: "b", interrupted: true }],
  ]) {
    const stream = readStream(channel(lines(live.text("a"), live.end) + rest).body);
    const final = stream.final();
    await settle();
    stream.cancel();
    assertMatches(await final, expected);
  }
});

test("a socket that closes before any turn is no error", async () => {
  assertMatches((await readAll([{ setupComplete: {} }], { status: 101 })).final, { text: null, error: null });
});

test("an error ends its turn; as a value, it lets the next turn follow", async () => {
  const messages = [
    { type: "session.created", session: { object: "realtime.session" } },
    { type: "error", error: { type: "invalid_request_error", message: "No." } },
    { type: "response.created", response: { object: "realtime.response", id: "r2" } },
    { type: "response.output_text.delta", output_index: 0, delta: "a" },
    { type: "response.done", response: { object: "realtime.response", id: "r2", status: "completed" } },
  ];
  await assert.rejects(collect(readStream(messages).turns()), { kind: "invalid_request" });
  assertMatches(await collect(readStream(messages, { throwOnError: false }).turns()), [
    { error: { message: "No." } },
    { text: "a", error: null },
  ]);
});

test("an HTTP response is one turn", async () => {
  const { bytes, expect } = fixture("openai-chat/text.sse");
  assertMatches(await collect(readStream(bytes).turns()), [expect]);
});
