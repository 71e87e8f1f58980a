// Gemini Interactions: statuses, snapshots, resumed streams, and calls that must not run.
import { testBodies } from "../support/table.mjs";
import { interaction, sse } from "../support/wire.mjs";

const { created, start, delta, text, call, input, stop, end } = interaction;
const parts = (...list) => ({ content: { parts: list } });
const whole = (status, steps, more) => JSON.stringify({ id: "i1", status, steps, ...more });
const update = (status, more) => ({
  event_type: "interaction.status_update",
  interaction_id: "i1",
  status,
  ...more,
});
const output = (words) => ({ type: "model_output", content: [{ type: "text", text: words }] });
const question = { type: "user_input", content: [{ type: "text", text: "Why?" }] };
const listedCall = (id) => ({ type: "function_call", id, name: "f", arguments: { a: 1 } });
const opening = [created, start(0, { type: "model_output" }), text(0, "Hi")];
const truncated = { error: { kind: "truncated" } };
const lacksStart = { error: { kind: "truncated", message: /lacks the start/ } };
const second = { text: "Hi", error: { message: /second answer/ } };

const STATUSES = {
  completed: { finishKind: "STOP" },
  requires_action: { finishKind: "STOP" },
  incomplete: { finishKind: "LENGTH" },
  requires_continuation: { finishKind: "OTHER", needsContinuation: true },
  cancelled: { finishKind: "OTHER", needsContinuation: null },
  budget_exceeded: { finishKind: "OTHER", needsContinuation: null },
  idle: { finishKind: "OTHER", needsContinuation: null },
  a_new_one: { finishKind: "OTHER", needsContinuation: null },
  failed: { error: { kind: "server" } },
};

for (const [status, ending] of Object.entries(STATUSES)) {
  const expected = { text: "Hi", providerFinishReason: status, ...ending };
  testBodies({
    [`${status}, whole`]: [whole(status, [output("Hi")]), expected],
    [`${status}, in the last event`]: [sse(...opening, stop(0), end(status)), expected],
    [`${status}, in an update that ends the body`]: [sse(...opening, update(status)), expected],
  });
}

for (const status of ["queued", "in_progress"]) {
  const pending = { id: "i1", needsContinuation: true, errorCode: null };
  testBodies({
    [`${status}, whole, is to be polled`]: [whole(status, undefined, { object: "interaction" }), pending],
    [`${status}, with only an id, is read if the dialect is named`]: [
      whole(status),
      pending,
      { dialect: "gemini-interactions" },
    ],
    [`${status}, in an update, is no finish`]: [sse(...opening, update(status)), truncated],
  });
}

testBodies({
  "a failure takes its kind and message from `errors`": [
    whole("failed", [], { errors: [{ code: "permission_denied", message: "No." }] }),
    { error: { kind: "permission", message: "No." } },
  ],
  "with another status, `errors` are diagnostics": [
    whole("completed", [output("Hi")], { errors: [{ message: "Slow." }] }),
    { finishKind: "STOP", customMetadata: { errors: [{ message: "Slow." }] } },
  ],
  "an output's error beats the status": [
    whole("completed", [{ ...output("Hi"), error: { code: 13, message: "Broke." } }]),
    { text: "Hi", error: { kind: "server", message: "Broke." } },
  ],
  "a server tool's error is only its result": [
    whole("completed", [{ type: "mcp_server_tool_result", is_error: true, error: { message: "No." } }]),
    parts({ providerBlock: { type: "mcp_server_tool_result" } }),
  ],
  "[DONE] is no finish": [sse(...opening, stop(0), "[DONE]"), truncated],
  "an agent is the model, and what the next request needs is kept": [
    whole("requires_continuation", [], { agent: "a", continuation_token: "t", environment_id: "e" }),
    { model: "a", customMetadata: { continuation_token: "t", environment_id: "e" } },
  ],
  "a cut stream keeps its checkpoint and its counts, but not a step's own": [
    sse(...opening, update("in_progress", { continuation_token: "t" }), {
      ...stop(0),
      usage: { total_output_tokens: 7 },
      step_usage: { total_output_tokens: 2 },
    }),
    { ...truncated, customMetadata: { continuation_token: "t" }, tokenUsage: { outputTokenCount: 7 } },
  ],
  "unknown events and deltas are skipped, and an unknown step is a block": [
    sse(
      { event_type: "interaction.connected" },
      ...opening,
      {},
      { event_type: "step.ping", index: 0, status: "done" },
      { event_type: "other", status: "failed" },
      delta(0, { type: "scent" }),
      text(0, "!"),
      start(1, { type: "dance", moves: 2 }),
      end(),
    ),
    parts({ text: "Hi!" }, { providerBlock: { type: "dance", json: '{"type":"dance","moves":2}' } }),
  ],
  "an annotation without a source is no citation": [
    sse(
      ...opening,
      delta(0, {
        type: "text_annotation_delta",
        annotations: [{ type: "word_info", text: "Hi", end_index: 2 }],
      }),
      end(),
    ),
    { text: "Hi", citations: null, customMetadata: { annotations: [{ type: "word_info" }] } },
  ],
  "a server tool's arguments may come in fragments": [
    sse(
      created,
      start(0, { type: "mcp_server_tool_call", id: "m" }),
      input(0, '{"a"'),
      input(0, ":1}"),
      stop(0),
      end(),
    ),
    {
      toolCalls: null,
      ...parts({
        providerBlock: { json: { $json: { type: "mcp_server_tool_call", id: "m", arguments: { a: 1 } } } },
      }),
    },
  ],
  "the spelling of Google's migration guide": [
    sse(
      { type: "interaction.created", interaction: { id: "i1", status: "created" } },
      { type: "step.start", index: 0, step: { type: "thought" } },
      { type: "step.delta", index: 0, delta: { type: "thought", text: "Hm" } },
      { type: "step.start", index: 1, step: { type: "function_call", id: "a", name: "f" } },
      { type: "step.delta", index: 1, delta: { type: "arguments", partial_arguments: '{"a":1}' } },
      { type: "step.stop", index: 1, status: "waiting" },
      { type: "interaction.requires_action", interaction: { id: "i1", status: "requires_action" } },
    ),
    { thinking: "Hm", toolCalls: [{ args: { a: 1 } }], finishKind: "TOOL_EXECUTION" },
  ],

  "calls may interleave": [
    sse(created, call(0, "a", "f"), call(1, "b", "f"), input(1, '{"b":2}'), input(0, '{"a":1}'), end()),
    {
      toolCalls: [
        { id: "a", args: { a: 1 } },
        { id: "b", args: { b: 2 } },
      ],
      finishKind: "TOOL_EXECUTION",
    },
  ],
  "a step that starts at a used index is a new step": [
    sse(...opening, stop(0), start(0, listedCall("a")), stop(0), start(0, listedCall("b")), stop(0), end()),
    parts({ text: "Hi" }, { functionCall: { id: "a" } }, { functionCall: { id: "b" } }),
  ],
  "fragments replace the arguments of the start": [
    sse(created, start(0, listedCall("a")), input(0, '{"a":1,'), input(0, '"b":2}'), stop(0), end()),
    { toolCalls: [{ args: { a: 1, b: 2 } }] },
  ],
  "a call that is cut after its start does not run with {}": [
    sse(created, call(0, "a", "f")),
    { ...truncated, toolCalls: [{ invalid: true }] },
  ],
  "nor does one that the limit stops there": [
    sse(created, call(0, "a", "f"), stop(0), end("incomplete")),
    { toolCalls: [{ invalid: true }], finishKind: "LENGTH" },
  ],
  "a call that ends an unfinished body does not run": [
    whole("incomplete", [listedCall("a"), listedCall("b")]),
    { toolCalls: [{ invalid: null }, { invalid: true }] },
  ],
  "a call that has its result does not run again": [
    whole("requires_action", [
      listedCall("a"),
      { type: "function_result", call_id: "a", result: "ok" },
      listedCall("b"),
    ]),
    parts(
      { invalidFunctionCall: { id: "a" }, discarded: true },
      { providerBlock: { type: "function_result" } },
      { functionCall: { id: "b" } },
    ),
  ],
  "a stored interaction's input and earlier turns are not its answer": [
    whole("completed", [question, output("Old"), listedCall("a"), question, output("Hi")]),
    parts({ text: "Hi" }),
  ],

  "steps in the last event repeat nothing": [
    sse(
      ...opening,
      stop(0),
      start(1, listedCall("a")),
      stop(1),
      end("requires_action", { steps: [question, output("Hi"), listedCall("a")] }),
    ),
    parts({ text: "Hi" }, { functionCall: { id: "a" } }),
  ],
  "they fill what the stream left out": [
    sse(
      ...opening,
      call(1, "a", "f"),
      end("requires_action", { steps: [output("Hi there"), listedCall("a"), listedCall("b")] }),
    ),
    {
      text: "Hi there",
      toolCalls: [
        { id: "a", args: { a: 1 } },
        { id: "b", args: { a: 1 } },
      ],
    },
  ],
  "they may be the whole stream": [sse(end("completed", { steps: [output("Hi")] })), { text: "Hi" }],

  "a second answer is not joined": [sse(...opening, ...opening, end()), second],
  "nor is it when neither has an id": [sse(...opening, ...opening, end()).replaceAll('"i1"', '""'), second],
  "resumed inside the first step": [sse(text(0, "lo"), stop(0), end()), lacksStart],
  "resumed at a later step": [
    sse(start(1, listedCall("a")), stop(1), end()),
    { ...lacksStart, toolCalls: null },
  ],
  "resumed inside a later step, after the opening again": [sse(created, text(1, "lo"), end()), lacksStart],
  "resumed at the last event": [sse(end()), lacksStart],
  "resumed before the first step, which loses nothing": [
    sse(update("in_progress"), ...opening.slice(1), end()),
    { id: "i1", text: "Hi" },
  ],
  "a first step that is never announced": [sse(created, text(0, "Hi"), end()), { text: "Hi" }],
  "indexes that count from 1": [sse(created, start(1, output("Hi")), end()), { text: "Hi" }],
});
