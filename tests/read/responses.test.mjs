// OpenAI Responses: over a socket, with tools that the client runs, and with approvals.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { createChat, encodeRequest, parseResponse, readStream, toResponse } from "llmweave";
import { createWebSocketStream, WebSocket, WebSocketServer } from "ws";
import { channel } from "../support/channel.mjs";
import { checkChunks } from "../support/invariants.mjs";
import { collect, stored } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { lines, sse } from "../support/wire.mjs";

const turn = (id, delta) => [
  { type: "response.created", sequence_number: 0, response: { id } },
  { type: "response.output_text.delta", sequence_number: 1, output_index: 0, delta },
  { type: "response.completed", sequence_number: 2, response: { id, status: "completed" } },
];
const TWO_TURNS = [...turn("r1", "one"), ...turn("r2", "two")];
const turnsOf = (source, options) => collect(readStream(source, { ...options, throwOnError: false }).turns());
const summaryOf = (turns) => turns.map(({ text, error }) => error?.kind ?? text);
const bodyOf = (...output) => ({ id: "r", object: "response", status: "completed", output });

test("a socket has many turns", async (t) => {
  const { server, url } = await serve(t, () => {});
  const connection = once(new WebSocketServer({ server }), "connection");
  const stream = readStream(createWebSocketStream(new WebSocket(url)));
  const [socket] = await connection;
  const turns = stream.turns();
  for (const [id, text] of [
    ["r1", "one"],
    ["r2", "two"],
  ]) {
    for (const event of turn(id, text)) socket.send(JSON.stringify(event));
    const { value } = await turns.next();
    assert.deepEqual([value.id, value.text], [id, text]);
  }
  socket.close();
  assert.equal((await turns.next()).done, true);
});

test("parsed messages need status 101, and the relay carries every turn", async () => {
  const near = await checkChunks(TWO_TURNS, { status: 101 });
  assert.deepEqual(summaryOf(near), ["one", "two"]);
  assert.deepEqual(stored(await turnsOf(toResponse(readStream(TWO_TURNS, { status: 101 })))), stored(near));
});

test("an error ends one turn of a socket, and closing inside a turn is truncated", async () => {
  const error = { type: "error", status: 400, error: { code: "bad_input", message: "No." } };
  const body = lines(...turn("r1", "one"), error, ...turn("r2", "two"), turn("r3")[0]);
  assert.deepEqual(summaryOf(await turnsOf(body)), ["one", "invalid_request", "two", "truncated"]);
});

test("a socket goes on after an error that is its first message", async () => {
  const error = {
    type: "error",
    status: 400,
    error: { code: "previous_response_not_found", message: "No." },
  };
  assert.deepEqual(summaryOf(await turnsOf([error, ...TWO_TURNS], { status: 101 })), [
    "not_found",
    "one",
    "two",
  ]);
  assert.deepEqual(summaryOf(await turnsOf([error], { status: 101 })), ["not_found"]);
});

test("an HTTP body ends at its terminal event, though it stays open", async () => {
  for (const [body, status] of [[sse(...TWO_TURNS)], [lines(...TWO_TURNS), 200]])
    assert.deepEqual(summaryOf(await turnsOf(channel(body).body, { status })), ["one"]);
});

test("any call item that the client executes is a call, and goes back as it came", () => {
  const item = { id: "i", type: "map_read_call", call_id: "c", execution: "client", zoom: 3 };
  const answer = parseResponse(bodyOf(item, { ...item, id: "k", call_id: "d", execution: "server" }));
  assert.deepEqual(
    answer.toolCalls.map(({ id, name, kind, args }) => [id, name, kind, args.zoom]),
    [["c", "map_read", "custom", 3]],
  );
  const messages = [{ role: "user", text: "Hi" }, answer];
  const { body } = encodeRequest({ modelName: "m", messages }, { dialect: "openai-responses" });
  assert.deepEqual(JSON.parse(body).input[1], item);
});

test("a request for approval is there to answer, in a chat too", async () => {
  const item = { id: "p", type: "mcp_approval_request", name: "ask", arguments: "{}", server_label: "wiki" };
  const body = JSON.stringify(bodyOf(item));
  const asked = { id: "p", name: "ask", arguments: "{}", serverLabel: "wiki" };
  assert.deepEqual((await checkChunks(body))[0].approvalRequests, [asked]);

  const sent = [];
  const chat = createChat({
    request({ messages }) {
      sent.push(encodeRequest({ modelName: "m", messages }, { dialect: "openai-responses" }));
      return toResponse(readStream(sent.length > 1 ? sse(...turn("r2", "Yes.")) : body));
    },
  });
  assert.deepEqual((await chat.send("Hi")).waitingCalls, [{ ...asked, args: {}, needsApproval: true }]);
  await chat.answer({ id: "p", approved: true });
  assert.deepEqual(JSON.parse(sent[1].body).input.slice(1), [
    item,
    { type: "mcp_approval_response", approval_request_id: "p", approve: true },
  ]);
  assert.deepEqual(sent[1].warnings, []);
});
