// The kinds of tool call stream that are reported against other clients.
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, sse } from "../support/wire.mjs";

const { call } = chat;
const none = undefined;
const calls = (...events) => sse(...events) + chat.end("tool_calls");
const runs = (...list) => ({
  toolCalls: list.map(([name, args, id]) => ({ name, args, invalid: null, ...(id && { id }) })),
  finishKind: "TOOL_EXECUTION",
});
const invalid = (argsText) => ({ toolCalls: [{ invalid: true, args: null, argsText }] });
const A = ["f", { a: 1 }];
const B = ["g", { b: 2 }];
const both = (...tool_calls) => chat.delta({ tool_calls });
const whole = (id, name, args) => ({ id, type: "function", function: { name, arguments: args } });

testBodies({
  "no index at all": [
    calls(call(none, "a", "f", '{"a"'), call(none, none, none, ":1}"), call(none, "b", "g", '{"b":2}')),
    runs(A, B),
  ],
  "indexes that start at 1 and skip": [
    calls(call(1, "a", "f", '{"a":1}'), call(7, "b", "g", '{"b":2}')),
    runs(A, B),
  ],
  "an index of -1": [calls(call(-1, "a", "f", '{"a"'), call(-1, none, none, ":1}")), runs(A)],
  "indexes as strings": [
    calls(call("0", "a", "f", ""), call("1", "b", "g", '{"b":2}'), call("0", none, none, '{"a":1}')),
    runs(A, B),
  ],
  "a huge index": [calls(call(2 ** 40, "a", "f", '{"a":1}')), runs(A)],
  "a second call's head under index 0, and its tail under 1": [
    calls(call(0, "a", "f", '{"a":1}'), call(0, "b", "g", '{"b"'), call(1, none, none, ":2}")),
    runs(A, B),
  ],
  "an index that rises with each fragment": [
    calls(call(0, "a", "f", ""), call(1, none, none, '{"a"'), call(2, none, none, ":1}")),
    runs(A),
  ],
  "a known id under another index": [calls(call(0, "a", "f", '{"a"'), call(1, "a", none, ":1}")), runs(A)],
  "interleaved calls that only their ids tell apart": [
    calls(
      call(0, "a", "f", '{"a"'),
      call(0, "b", "g", '{"b"'),
      call(0, "a", "", ":1}"),
      call(0, "b", "", ":2}"),
    ),
    runs(A, B),
  ],
  "empty and null ids and names on fragments": [
    calls(
      call(0, "a", "f", null),
      call(0, "", "", '{"a"'),
      call(0, null, null, ":1"),
      call(0, null, "f", "}"),
    ),
    runs([...A, "a"]),
  ],
  "one id for two calls": [calls(call(0, "a", "f", '{"a":1}'), call(1, "a", "g", '{"b":2}')), runs(A, B)],
  "one id for two calls of one tool": [
    calls(call(0, "a", "f", '{"a":1}'), call(1, "a", "f", '{"a":2}')),
    runs(A, ["f", { a: 2 }]),
  ],
  "whole calls with empty ids, all under index 0": [
    calls(call(0, "", "f", '{"a":1}'), call(0, "", "g", '{"b":2}')),
    runs(A, B),
  ],
  "two calls of one tool with no ids, under index 0": [
    calls(call(0, "", "f", '{"a":1}'), call(0, "", "f", '{"a":2}')),
    runs(A, ["f", { a: 2 }]),
  ],
  "two calls in one event, without indexes": [
    calls(both(whole("a", "f", '{"a":1}'), whole("b", "g", '{"b":2}'))),
    runs(A, B),
  ],
  "one index twice in one event": [
    calls(both({ index: 0, ...whole("a", "f", "") }, { index: 0, function: { arguments: '{"a":1}' } })),
    runs(A),
  ],
  "fragments of two calls in each event, without indexes": [
    calls(
      both(whole("a", "f", '{"a"'), whole("b", "g", '{"b"')),
      both(whole("a", "", ":1}"), whole("b", "", ":2}")),
    ),
    runs(A, B),
  ],
  "an id that comes after the name": [
    calls(call(0, none, "f", ""), call(0, "a", none, '{"a":1}')),
    runs([...A, "a"]),
  ],
  "a name in fragments": [
    calls(call(0, "a", "get_", ""), call(0, none, "time", ""), call(0, none, none, "{}")),
    runs(["get_time", {}]),
  ],
  "{} as a placeholder before the arguments": [
    calls(call(0, "a", "f", "{}"), call(0, none, none, '{"a"'), call(0, none, none, ":1}")),
    runs(A),
  ],
  "{} after the arguments": [calls(call(0, "a", "f", '{"a":1}'), call(0, none, none, "{}")), runs(A)],
  "arguments that are sent again as they grow": [
    calls(call(0, "a", "f", '{"a'), call(0, none, none, '{"a":'), call(0, none, none, '{"a":1}')),
    runs(A),
  ],
  "a nested object that starts like its parent": [
    calls(call(0, "a", "f", '{"a":'), call(0, none, none, '{"a":'), call(0, none, none, "1}}")),
    runs(["f", { a: { a: 1 } }]),
  ],
  "an empty entry after the call": [
    calls(call(0, "a", "f", '{"a":1}'), call(1, "", "", ""), both(), both({ index: 0, type: "function" })),
    runs(A),
  ],
  "an empty list of calls beside text": [
    sse(chat.delta({ content: "Hi", tool_calls: [], function_call: { name: "", arguments: "" } })) +
      chat.end(),
    { text: "Hi", toolCalls: null, finishKind: "STOP" },
  ],
  "a finish reason on every fragment": [
    calls(
      chat.delta({ tool_calls: [{ index: 0, ...whole("a", "f", '{"a"') }] }, "tool_calls"),
      chat.delta({ tool_calls: [{ index: 0, function: { arguments: ":1}" } }] }, "tool_calls"),
    ),
    runs(A),
  ],
  "a call after a finish reason": [
    sse(chat.delta({}, "stop"), call(0, "a", "f", '{"a":1}'), "[DONE]"),
    runs(A),
  ],
  "text between the fragments": [
    calls(call(0, "a", "f", '{"a"'), chat.text("\n"), call(0, none, none, ":1}")),
    runs(A),
  ],
  "a last event that repeats the calls in `message`": [
    calls(call(0, "a", "f", '{"a":1}'), {
      choices: [{ delta: {}, message: { tool_calls: [whole("a", "f", '{"a": 1}')] } }],
    }),
    runs(A),
  ],
  "null, and white space, for no arguments": [
    calls(call(0, "a", "f", "null"), call(1, "b", "g", " ")),
    runs(["f", {}], ["g", {}]),
  ],
  "white space after the arguments": [
    calls(call(0, "a", "f", '{"a":1}'), call(0, none, none, "\n")),
    runs(A),
  ],
  "a stray brace is not repaired": [calls(call(0, "a", "f", '{"a":1}}')), invalid('{"a":1}}')],
  "single quotes are not repaired": [calls(call(0, "a", "f", "{'a':1}")), invalid("{'a':1}")],
  "a raw line break is not repaired": [calls(call(0, "a", "f", '{"a":"\n"}')), invalid('{"a":"\n"}')],
  "a leading zero is not JSON": [calls(call(0, "a", "f", '{"a":01}')), invalid('{"a":01}')],
  "a call that is cut before its arguments is not runnable": [
    sse(call(0, "a", "delete_all", "")),
    { ...invalid(""), error: { kind: "truncated" } },
  ],
  "a call whose arguments the length limit cut off entirely is not runnable": [
    sse(call(0, "a", "delete_all", "")) + chat.end("length"),
    { ...invalid(""), finishKind: "LENGTH" },
  ],
});

const use = (index, id, name, input) => claude.open(index, { type: "tool_use", id, name, input });
const message = (...events) => sse(claude.start, ...events, claude.finish("tool_use"), claude.stop);

testBodies({
  "Anthropic: the input in the block's start": [
    message(use(0, "a", "f", { a: 1 }), claude.close(0)),
    runs(A),
  ],
  "Anthropic: the input in the start and in deltas too": [
    message(use(0, "a", "f", { a: 1 }), claude.input(0, '{"a":'), claude.input(0, "1}"), claude.close(0)),
    runs(A),
  ],
  "Anthropic: a start without input, and no block stop": [
    message(use(2, "a", "f"), claude.input(2, '{"a":1}')),
    runs(A),
  ],
  "Anthropic: every block under index 0": [
    message(
      ...[claude.open(0, { type: "text", text: "" }), claude.text(0, "Hi"), claude.close(0)],
      ...[use(0, "a", "f", {}), claude.input(0, '{"a":1}'), claude.close(0)],
      ...[use(0, "b", "g", {}), claude.input(0, '{"b":2}'), claude.close(0)],
    ),
    { text: "Hi", ...runs(A, B) },
  ],
  "Anthropic: interleaved blocks": [
    message(
      use(0, "a", "f", {}),
      use(1, "b", "g", {}),
      claude.input(1, '{"b":2}'),
      claude.input(0, '{"a":1}'),
    ),
    runs(A, B),
  ],
  "Anthropic: a block's start twice": [
    message(use(0, "a", "f", {}), use(0, "a", "f", {}), claude.input(0, '{"a":1}'), claude.close(0)),
    runs(A),
  ],
  "Anthropic: calls that failed the schema must not run": [
    sse(claude.start, use(0, "a", "f", {}), claude.input(0, '{"a":1}'), claude.close(0)) +
      sse(claude.finish("schema_enforcement_failed"), claude.stop),
    { toolCalls: [{ invalid: true }], finishKind: "OTHER" },
  ],
  "Gemini: no args": [sse(gemini([{ functionCall: { name: "f" } }], "STOP")), runs(["f", {}])],
  "Gemini: args as JSON text": [
    sse(gemini([{ functionCall: { name: "f", args: '{"a":1}' } }], "STOP")),
    runs(A),
  ],
});

const item = (call_id, name, args) => ({ type: "function_call", call_id, name, arguments: args });
const added = (output_index, item) => ({ type: "response.output_item.added", output_index, item });
const done = (output_index, item) => ({ type: "response.output_item.done", output_index, item });
const fragment = (where, delta) => ({ type: "response.function_call_arguments.delta", ...where, delta });
const completed = (...output) => ({ type: "response.completed", response: { status: "completed", output } });

testBodies({
  "Responses: calls only in the terminal event": [sse(completed(item("a", "f", '{"a":1}'))), runs(A)],
  "Responses: an item that was never added": [sse(done(0, item("a", "f", '{"a":1}')), completed()), runs(A)],
  "Responses: every item under index 0": [
    sse(done(0, item("a", "f", '{"a":1}')), done(0, item("b", "g", '{"b":2}'))) +
      sse(completed(item("a", "f", '{"a":1}'), item("b", "g", '{"b":2}'))),
    runs(A, B),
  ],
  "Responses: fragments that name only their item": [
    sse(added(none, { id: "x", ...item("a", "f", "") }), added(none, { id: "y", ...item("b", "g", "") })) +
      sse(fragment({ item_id: "x" }, '{"a":1}'), fragment({ item_id: "y" }, '{"b":2}'), completed()),
    runs(A, B),
  ],
  "Responses: a fragment before its item": [
    sse(fragment({ output_index: 0 }, '{"a":1}'), done(0, item("a", "f", '{"a":1}')), completed()),
    runs([...A, "a"]),
  ],
  "Responses: a snapshot completes the fragments": [
    sse(added(0, item("a", "f", "")), fragment({ output_index: 0 }, '{"a"')) +
      sse(done(0, item("a", "f", '{"a":1}')), completed()),
    runs(A),
  ],
  "Responses: a snapshot supplies a lost first fragment": [
    sse(added(0, item("a", "f", "")), fragment({ output_index: 0 }, ":1}")) +
      sse(done(0, item("a", "f", '{"a":1}')), completed()),
    runs(A),
  ],
  "Responses: an empty snapshot erases nothing": [
    sse(added(0, item("a", "f", "")), fragment({ output_index: 0 }, '{"a":1}')) +
      sse(done(0, item("a", "f", "")), completed(item("a", "f", "{}"))),
    runs(A),
  ],
});
