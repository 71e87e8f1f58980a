// Where a snapshot contradicts the deltas, the result is the snapshot's value or an error.
import { testBodies } from "../support/table.mjs";
import { chat, interaction, responses, sse } from "../support/wire.mjs";

const FAILS = { error: { kind: "truncated", message: /do not add up/ } };
const event = (type, more) => ({ type: `response.${type}`, output_index: 0, ...more });
const texts = (...deltas) => deltas.map((delta) => responses.text(delta));
const itemDone = (item) => event("output_item.done", { item });
const call = (text) => ({ type: "function_call", id: "i", call_id: "c", name: "pay", arguments: text });
const fragments = (...deltas) => [
  event("output_item.added", { item: call("") }),
  ...deltas.map((delta) => event("function_call_arguments.delta", { delta })),
];
const ending = (...items) => responses.end("completed", items);
const PAYS_10 = { toolCalls: [{ args: { eur: 10 }, invalid: null }] };

const TEXT_COPIES = {
  "output_text.done": (text) => [event("output_text.done", { text }), ending()],
  "output_item.done": (text) => [itemDone(responses.message(text)), ending()],
  "response.completed": (text) => [ending(responses.message(text))],
  "response.completed, after the item has closed": (text) => [
    itemDone({ type: "message" }),
    ending(responses.message(text)),
  ],
};

for (const [name, copy] of Object.entries(TEXT_COPIES)) {
  const given = (expected, ...deltas) => [sse(...texts(...deltas), ...copy("Do not go.")), expected];
  testBodies({
    [`${name}: a gap`]: given({ text: "Do go.", ...FAILS }, "Do ", "go."),
    [`${name}: a lost space`]: given(FAILS, "Do", "not go."),
    [`${name}: an overlap`]: given(FAILS, "Do ", "not ", "not ", "go."),
    [`${name}: an overlap at the end`]: given(FAILS, "Do not", " go.", " go."),
    [`${name}: a trimmed copy is the same`]: given({ text: "\nDo not go.\n" }, "\n", "Do not go.\n"),
  });
}

const CALL_COPIES = {
  "function_call_arguments.done": (text) => [
    event("function_call_arguments.done", { arguments: text }),
    ending(),
  ],
  "output_item.done": (text) => [itemDone(call(text)), ending(call(text))],
  "response.completed": (text) => [ending(call(text))],
};

for (const [name, copy] of Object.entries(CALL_COPIES)) {
  const given = (...deltas) => [sse(...fragments(...deltas), ...copy('{"eur":10}')), PAYS_10];
  testBodies({
    [`${name}: a call's gap`]: given('{"eur":1', "}"),
    [`${name}: a call's overlap`]: given('{"eur":1', "0", "0", "}"),
    [`${name}: a call's copy is not JSON`]: [
      sse(...fragments('{"eur":100}'), ...copy('{"eur":1')),
      { toolCalls: [{ invalid: true }] },
    ],
    [`${name}: an empty copy erases nothing`]: [sse(...fragments('{"eur":10}'), ...copy("{}")), PAYS_10],
  });
}

const closedCall = (text, copy) => sse(...fragments(text), itemDone(call(text)), ending(call(copy)));
const chatCopy = (message) => sse({ choices: [{ delta: {}, message, finish_reason: "stop" }] });
const entries = (...list) => ({
  type: "message",
  content: list.map((text) => ({ type: "output_text", text })),
});
const step = (...list) =>
  interaction.end("completed", {
    steps: [{ type: "model_output", content: list.map((text) => ({ type: "text", text })) }],
  });
const stepTexts = (...list) => [
  interaction.created,
  interaction.start(0, { type: "model_output" }),
  ...list.map((text) => interaction.text(0, text)),
];

testBodies({
  "a call that was delivered is contradicted": [
    closedCall('{"eur":100}', '{"eur":10}'),
    { ...FAILS, toolCalls: [{ invalid: true }] },
  ],
  "a call that a gateway writes anew is the same": [
    closedCall('{"a":"é","b":1.0}', '{"b": 1, "a": "\\u00e9"}'),
    { toolCalls: [{ invalid: null }] },
  ],
  "free text takes the copy": [
    sse(
      event("output_item.added", { item: { type: "custom_tool_call", call_id: "c", name: "sh" } }),
      event("custom_tool_call_input.delta", { delta: "rm /a" }),
      event("custom_tool_call_input.done", { input: "rm -i /a" }),
      ending(),
    ),
    { toolCalls: [{ argsText: "rm -i /a" }] },
  ],
  "a gap in a summary": [
    sse(
      event("reasoning_summary_text.delta", { delta: "A C" }),
      event("reasoning_summary_text.done", { text: "A B C" }),
      ending(),
    ),
    FAILS,
  ],
  "a whole entry is lost": [sse(responses.text("B", { content_index: 1 }), ending(entries("A", "B"))), FAILS],
  "a whole message is lost": [
    sse(
      responses.text("B", { item_id: "b", output_index: 1 }),
      ending(responses.message("A", { id: "a" }), responses.message("B", { id: "b" })),
    ),
    FAILS,
  ],
  "a gap in a text that another interrupts": [
    sse(
      responses.text("A"),
      responses.text("x", { output_index: 1 }),
      responses.text("C"),
      event("output_text.done", { text: "ABC" }),
      ending(),
    ),
    FAILS,
  ],
  "several texts under one number": [
    sse(
      ...texts("A"),
      event("output_text.done", { text: "A" }),
      ...texts("B"),
      event("output_text.done", { text: "B" }),
      ending(),
    ),
    { text: "AB" },
  ],
  "Chat: a gap": [chat.texts("Do ", "go.") + chatCopy({ content: "Do not go." }), FAILS],
  "Chat: a call": [
    sse(chat.call(0, "c", "pay", '{"eur":100}')) +
      chatCopy({ tool_calls: [{ id: "c", function: call('{"eur":10}') }] }),
    PAYS_10,
  ],
  "Interactions: a gap": [sse(...stepTexts("Do ", "go."), step("Do not go.")), FAILS],
  "Interactions: a step's texts are joined": [sse(...stepTexts("A", "B"), step("A", "B")), { text: "AB" }],
});

const numbered = [...fragments('{"eur":1', "0", "}"), ending()].map((each, sequence_number) => ({
  ...each,
  sequence_number,
}));
const inOrder = (...numbers) => sse(...numbers.map((number) => numbered[number]));
const refund = { ...call("{}"), name: "refund" };

testBodies({
  "with no copy, numbers that add up": [inOrder(0, 1, 2, 3, 4), PAYS_10],
  "with no copy, a gap in the numbers": [inOrder(0, 1, 3, 4), FAILS],
  "with no copy, a number twice": [inOrder(0, 1, 2, 2, 3, 4), FAILS],
  "an open call takes the copy's name": [
    sse(...fragments("{}"), ending(refund)),
    { toolCalls: [{ name: "refund", invalid: null }] },
  ],
  "a call was delivered under another name": [sse(itemDone(call("{}")), ending(refund)), FAILS],
  "a failed event whose body says completed": [
    sse({ ...ending(call("{}")), type: "response.failed" }),
    { error: { kind: "server" } },
  ],
  "an incomplete event whose body says completed": [
    sse({ ...ending(call("{}")), type: "response.incomplete" }),
    { finishKind: "LENGTH" },
  ],
});
