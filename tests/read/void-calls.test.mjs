// Rule 3: a call is runnable only if the model finished it and stood by it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, ollama, responses, sse } from "../support/wire.mjs";

const ARGS = '{"a":1}';
const VOID = { invalid: true };
const RUNS = { invalid: null };
const calls = (body, ...toolCalls) => [typeof body === "string" ? body : lines(body), { toolCalls }];

const claudeCall = (index, stop = {}) => [
  claude.open(index, { type: "tool_use", id: `t${index}`, name: "f", input: {} }),
  claude.input(index, ARGS),
  { ...claude.close(index), ...stop },
];
const claudeStream = (reason, ...events) => sse(claude.start, ...events, claude.finish(reason), claude.stop);
const claudeBody = (stop_reason, ...content) => ({ id: "m1", type: "message", content, stop_reason });
const toolUse = (id, input = { a: 1 }) => ({ type: "tool_use", id, name: "f", input });
const fallback = { type: "fallback", to: { model: "other" } };
const bedrockBody = (stopReason) => ({
  output: { message: { content: [{ toolUse: { toolUseId: "a", name: "f", input: { a: 1 } } }] } },
  stopReason,
});
const item = (status) => ({
  type: "function_call",
  id: "i",
  call_id: "a",
  name: "f",
  arguments: ARGS,
  status,
});
const CUT = { incomplete_details: { reason: "max_output_tokens" } };
const chatCalls = (finish, ...args) =>
  sse(...args.map((text, index) => chat.call(index, `t${index}`, "f", text))) + chat.end(finish);

testBodies({
  "closed as incomplete": calls(
    claudeStream("tool_use", ...claudeCall(0), ...claudeCall(1, { incomplete: true })),
    RUNS,
    VOID,
  ),
  "before a fallback": [
    claudeStream("tool_use", ...claudeCall(0), claude.open(1, fallback), claude.close(1), ...claudeCall(2)),
    {
      model: "other",
      toolCalls: [VOID, RUNS],
      content: { parts: [{ discarded: true }, {}, { discarded: null }] },
    },
  ],
  "before a fallback in a whole body": calls(
    claudeBody("tool_use", toolUse("a"), fallback, toolUse("b")),
    VOID,
    RUNS,
  ),
  "Anthropic: in a refused turn": calls(claudeStream("refusal", ...claudeCall(0)), VOID),
  "Chat: in a filtered turn": calls(chatCalls("content_filter", ARGS), VOID),
  "Chat: beside a refusal": calls(sse(chat.delta({ refusal: "No." })) + chatCalls("stop", ARGS), VOID),
  "Gemini: in a filtered turn": calls(gemini([{ functionCall: { name: "f", args: {} } }], "SAFETY"), VOID),
  "Bedrock: after a guardrail": calls(bedrockBody("guardrail_intervened"), VOID),
  "Bedrock: called malformed": calls(bedrockBody("malformed_tool_use"), VOID),
  "Responses: in progress": calls(responses.body("in_progress", [item("in_progress")]), VOID),
  "Responses: in progress at the limit": calls(
    responses.body("incomplete", [item("in_progress")], CUT),
    VOID,
  ),
  "Responses: left in progress by a completed response": calls(
    responses.body("completed", [item("in_progress")]),
    RUNS,
  ),
  "Responses: failed": calls(responses.body("completed", [item("failed")]), VOID),
  "Responses: done, and then incomplete": calls(
    sse(
      { type: "response.output_item.done", output_index: 0, item: item("completed") },
      responses.end("incomplete", [item("incomplete")], CUT),
    ),
    VOID,
  ),
  "at the limit, the last call with no arguments": calls(chatCalls("length", "{}", "{}"), RUNS, VOID),
  "at the limit, a call whose arguments have closed": calls(chatCalls("length", ARGS), RUNS),
  "with no arguments, and no limit": calls(chatCalls("tool_calls", "{}"), RUNS),
  "Anthropic: at the limit in a whole body": calls(
    claudeBody("max_tokens", toolUse("a"), toolUse("b")),
    RUNS,
    VOID,
  ),
  "Bedrock: at the limit in a whole body": calls(bedrockBody("max_tokens"), VOID),
});

testBodies({
  "Bedrock's malformed output": calls(bedrockBody("malformed_model_output"), VOID),
  "an answer in text after a fallback has no call to run": [
    lines(claudeBody("end_turn", toolUse("t0"), fallback, { type: "text", text: "Hi" })),
    { text: "Hi", toolCalls: [VOID], finishKind: "STOP" },
  ],
});

const WITHOUT_IDS = {
  Gemini: (args) => gemini([{ functionCall: { name: "f", args } }], "STOP", { responseId: "r" }),
  Ollama: (args) =>
    ollama("", { message: { tool_calls: [{ function: { name: "f", arguments: args } }] }, done: true }),
  Anthropic: (args) => claudeBody("tool_use", toolUse(undefined, args)),
  Cohere: (args) => ({
    id: "r",
    finish_reason: "TOOL_CALL",
    message: { tool_calls: [{ function: { name: "f", arguments: JSON.stringify(args) } }] },
  }),
  "Chat, in fragments and with no response id": (args) =>
    (
      sse(chat.call(0, null, "f", ""), chat.call(0, null, null, JSON.stringify(args))) + chat.end()
    ).replaceAll("c1", ""),
};

for (const [name, bodyWith] of Object.entries(WITHOUT_IDS)) {
  test(`${name}: made-up ids differ only for calls that differ`, () => {
    const idFor = (usd) => parseResponse(bodyWith({ usd })).toolCalls[0].id;
    assert.notEqual(idFor(1), idFor(5000));
    assert.equal(idFor(1), idFor(1));
  });
}

test("made-up ids differ where the server gives every response one id", () => {
  const streamed = (text) => sse(chat.call(0, null, "f", ""), chat.call(0, null, null, text)) + chat.end();
  const tagged = (text) => chat.answer(`<tool_call>{"name":"f","arguments":${text}}</tool_call>`);
  for (const bodyWith of [streamed, tagged]) {
    const idFor = (text) => parseResponse(bodyWith(text), { toolTags: true }).toolCalls[0].id;
    assert.notEqual(idFor('{"usd":1}'), idFor('{"usd":5000}'));
  }
});

test("the same markup in a later answer gets another id", () => {
  const content = '<tool_call>{"name":"roll","arguments":{}}</tool_call>';
  const bodies = [
    (created_at) => ollama(content, { created_at, done: true }),
    (created) => chat.delta({ content }, "stop", { created }),
  ];
  for (const bodyAt of bodies)
    assert.notEqual(...[1, 2].map((time) => parseResponse(bodyAt(time), { toolTags: true }).toolCalls[0].id));
});
