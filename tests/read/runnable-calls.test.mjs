// The response, its stored message, the handler and a relay agree on which calls may run.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  aggregate,
  LlmResponse,
  messageFromJSON,
  parseResponse,
  readStream,
  runnableCalls,
  toResponse,
} from "llmweave";
import { readAll, stored } from "../support/reading.mjs";
import {
  chat,
  claude,
  gemini,
  interaction,
  lines,
  live,
  overloaded,
  responses,
  sse,
} from "../support/wire.mjs";

const ARGS = '{"a":1}';
const opened = claude.open(0, { type: "tool_use", id: "t", name: "f", input: {} });
const closed = [claude.start, opened, claude.input(0, ARGS), claude.close(0)];
const ending = (reason) => [claude.finish(reason), claude.stop];
const geminiCall = { functionCall: { id: "t", name: "f", args: { a: 1 } } };
const added = {
  type: "response.output_item.added",
  output_index: 0,
  item: { type: "function_call", call_id: "t", name: "f" },
};

/** The body, and the mark that its one call gets. */
const CASES = {
  "a normal stop": [sse(...closed, ...ending("tool_use"))],
  "a closed call, and no stop reason": [sse(...closed, claude.stop)],
  "an open call, and a normal stop": [sse(claude.start, opened, ...ending("tool_use"))],
  "Chat: whole arguments, and no finish reason": [sse(chat.call(0, "t", "f", ARGS), "[DONE]")],
  "the token limit": [sse(...closed, ...ending("max_tokens")), "withheld"],
  "a pause": [sse(...closed, ...ending("pause_turn")), "withheld"],
  "an unknown reason": [sse(chat.call(0, "t", "f", ARGS)) + chat.end("tired"), "withheld"],
  ...Object.fromEntries(
    [
      "UNEXPECTED_TOOL_CALL",
      "TOO_MANY_TOOL_CALLS",
      "MALFORMED_FUNCTION_CALL",
      "MISSING_THOUGHT_SIGNATURE",
    ].map((reason) => [reason, [sse(gemini([geminiCall], reason)), "withheld"]]),
  ),
  "a refusal": [sse(...closed, ...ending("refusal")), "invalid"],
  "an error": [sse(...closed, overloaded), "invalid"],
  "a cut body": [sse(...closed), "invalid"],
  "an open call at the limit": [
    sse(claude.start, opened, claude.input(0, ARGS), ...ending("max_tokens")),
    "invalid",
  ],
  "an open call, and no stop reason": [
    sse(claude.start, opened, claude.input(0, ARGS), claude.stop),
    "invalid",
  ],
  "Chat: no arguments, and no finish reason": [sse(chat.call(0, "t", "f", ""), "[DONE]"), "invalid"],
  "Responses: an open call, and no status": [sse(added, { type: "response.done", response: {} }), "invalid"],
  "Responses: an open call in a cancelled response": [sse(added, responses.end("cancelled")), "invalid"],
  "Interactions: a spent budget": [
    sse(
      interaction.created,
      interaction.call(0, "t", "f"),
      interaction.input(0, ARGS),
      interaction.stop(0),
      interaction.end("budget_exceeded"),
    ),
    "withheld",
  ],
};

async function handled(stream) {
  const ids = [];
  await stream.handle({ onCompleteToolCall: (call) => ids.push(call.toolExecutionRequest.id), onError() {} });
  return ids;
}

const idsOf = (calls) => calls.map(({ id }) => id);

for (const [name, [body, mark]] of Object.entries(CASES)) {
  test(`${name}: the call ${mark ? `is ${mark}` : "runs"}`, async () => {
    const expected = mark ? [] : ["t"];
    const { chunks, final } = await readAll(body);
    const relayed = (await readAll(toResponse(readStream(body)))).final;
    for (const response of [final, aggregate(chunks), relayed, LlmResponse.fromJSON(stored(final))]) {
      assert.deepEqual(
        ["invalid", "withheld"].filter((key) => response.toolCalls[0][key]),
        mark ? [mark] : [],
      );
      assert.deepEqual(idsOf(runnableCalls(response)), expected);
      assert.deepEqual(idsOf(messageFromJSON(stored(response)).toolCalls), expected);
    }
    assert.deepEqual(await handled(readStream(body)), expected);
  });
}

test("a call does not run before its turn has ended, nor after Stop", async () => {
  const stream = readStream(
    (async function* () {
      yield sse(...closed);
      await new Promise(() => {});
    })(),
  );
  for await (const chunk of stream) {
    if (!chunk.toolCalls) continue;
    assert.deepEqual([runnableCalls(chunk), runnableCalls(stream.snapshot())], [[], []]);
    stream.cancel();
  }
  assert.equal((await stream.final()).toolCalls[0].invalid, true);
  assert.deepEqual(stream.messages()[0].toolCalls, []);
});

test("a relay that is cut after a call does not offer it", async () => {
  const frames = await toResponse(readStream(sse(...closed, ...ending("tool_use")))).text();
  const cut = frames.slice(0, frames.indexOf("\n\n", frames.indexOf('"toolCalls"')) + 2);
  assert.equal(parseResponse(cut).toolCalls[0].invalid, true);
});

test("Gemini Live's call runs inside its turn, once, unless it is cancelled", async () => {
  const call = { toolCall: { functionCalls: [geminiCall.functionCall] } };
  let resolve;
  const answered = new Promise((done) => {
    resolve = done;
  });
  async function* socket() {
    yield lines(call);
    await answered;
    yield lines(live.text("Done."), live.end);
  }
  const calls = [];
  await readStream(socket()).handle({ onCompleteToolCall: ({ index }) => resolve(calls.push(index)) });
  assert.deepEqual(calls, [0]);
  assert.deepEqual(
    runnableCalls(parseResponse(lines(call, { toolCallCancellation: { ids: ["t"] } }, live.end))),
    [],
  );
});

test("a call keeps its namespace in its fragments, its message and a relay", async () => {
  const item = { ...added.item, namespace: "billing", arguments: "{}" };
  const body = sse({ ...added, item }, responses.end("completed", [item]));
  for (const source of [body, toResponse(readStream(body))]) {
    const { chunks, final } = await readAll(source);
    const holders = [
      chunks[0].partialToolCall,
      final.toolCalls[0],
      messageFromJSON(stored(final)).toolCalls[0],
    ];
    assert.deepEqual(
      holders.map(({ namespace }) => namespace),
      Array(3).fill("billing"),
    );
  }
});
