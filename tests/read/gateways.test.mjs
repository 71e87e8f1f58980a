// What gateways and servers of open models do to a response. None of it needs an option.
import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeRequest, parseResponse } from "llmweave";
import { checkChunks } from "../support/invariants.mjs";
import { assertMatches } from "../support/matches.mjs";
import { chat, claude, gemini, lines, sse } from "../support/wire.mjs";

const calls = (...events) => sse(...events) + chat.end("tool_calls");
const message = { type: "message", content: [{ type: "output_text", text: "Hi" }] };

const CASES = {
  "a name ends at <|": [
    calls(chat.call(0, "a", "f<|channel|>json", '{"a"'), chat.call(0, "a", "f<|channel|>json", ":1}")),
    { toolCalls: [{ name: "f", args: { a: 1 } }] },
  ],
  "a name ends at <| in Ollama": [
    lines({ message: { tool_calls: [{ function: { name: "f <|x", arguments: {} } }] }, done: true }),
    { toolCalls: [{ name: "f" }] },
  ],
  "arguments that are encoded twice, in fragments": [
    calls(chat.call(0, "a", "f", '"{\\"a\\":'), chat.call(0, "", "", '\\"{}\\"}"')),
    { toolCalls: [{ args: { a: "{}" }, argsText: '{"a":"{}"}' }] },
  ],
  "a string that holds more than one object stays a string": [
    calls(chat.call(0, "a", "f", '"{}{}"')),
    { toolCalls: [{ argsText: '"{}{}"' }] },
  ],
  "a body in a data envelope": [
    JSON.stringify({ code: 0, data: gemini([{ text: "Hi" }], "STOP") }),
    { text: "Hi", dialect: "gemini", error: null },
  ],
  "a stream in data envelopes": [
    sse({ data: chat.text("H") }, { data: chat.text("i") }, { data: chat.delta({}, "stop") }),
    { text: "Hi", finishKind: "STOP" },
  ],
  "an envelope with an id and a status": [
    JSON.stringify({ id: "1", status: "ok", data: gemini([{ text: "Hi" }], "STOP") }),
    { text: "Hi", error: null },
  ],
  "an output that has no items is no response": [
    JSON.stringify({ id: "1", status: "succeeded", output: ["Hel", "lo"] }),
    { error: { kind: "malformed" } },
  ],
  "embeddings are no response": [
    JSON.stringify({ data: [{ embedding: [1] }], usage: { prompt_tokens: 1 } }),
    { error: { kind: "malformed", retryable: false } },
  ],
  "an Anthropic body that calls itself a chat.completion": [
    JSON.stringify({
      object: "chat.completion",
      content: [{ type: "text", text: "Hi" }],
      stop_reason: "end_turn",
    }),
    { text: "Hi", dialect: "anthropic" },
  ],
  "other data is no response": [JSON.stringify({ data: { id: 1 } }), { error: { kind: "malformed" } }],
  "a Responses body that calls itself a chat.completion": [
    JSON.stringify({ object: "chat.completion", status: "completed", output: [message] }),
    { text: "Hi", dialect: "openai-responses", finishKind: "STOP" },
  ],
  "a Chat body that calls itself a response": [
    JSON.stringify({ object: "response", output: [], choices: [{ message: { content: "Hi" } }] }),
    { text: "Hi", dialect: "openai-chat" },
  ],
  "thinking as a number and as { text }": [
    sse(...[0, { text: " Hm" }, { effort: "low" }].map((reasoning) => chat.delta({ reasoning }))) +
      chat.end(),
    { thinking: "0 Hm" },
  ],
  "text as a number and as { text }": [
    sse(claude.start, claude.text(0, 1.5), claude.text(0, { text: " kg" }), claude.finish("end_turn")),
    { text: "1.5 kg" },
  ],
};

for (const [name, [body, expected]] of Object.entries(CASES))
  test(name, async () => assertMatches((await checkChunks(body))[0], expected));

test("an empty reasoning_content goes back with its calls, and only then", () => {
  const empty = sse(chat.delta({ reasoning_content: "" }));
  const answer = parseResponse(empty + calls(chat.call(0, "a", "f", "{}")));
  const messages = [{ role: "user", text: "Hi" }, answer, { role: "tool", id: "a", text: "1" }];
  const { body } = encodeRequest({ modelName: "m", messages }, { dialect: "openai-chat" });
  assert.equal(JSON.parse(body).messages[1].reasoning_content, "");
  assert.deepEqual(parseResponse(empty + chat.answer("Hi")).content.parts, [{ text: "Hi" }]);
});
