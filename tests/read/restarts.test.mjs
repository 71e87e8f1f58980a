// An answer that starts again under the same id, or none, is not joined to the first.
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, ollama, responses, sse } from "../support/wire.mjs";

const role = (content = "", more) => sse(chat.delta({ role: "assistant", content }, null, more));
const stop = sse(chat.delta({}, "stop"));
const second = (text) => ({ text, error: { message: /second answer/ } });
const said = (text, ...rest) => gemini([{ text }], ...rest);
const call = (index, id) => sse(chat.call(index, id, "f", "{}"));
const added = { type: "response.output_item.added", output_index: 0, item: { type: "message", id: "m" } };
const paid = (id) => ({ type: "function_call", id, call_id: id, name: "pay", arguments: "{}" });
const ending = (item) => responses.end("completed", [item]);

testBodies({
  "Chat: text after the finish": [
    role() + chat.texts("Yes.") + stop + role() + chat.answer("No."),
    second("Yes."),
  ],
  "Chat: a role with its text": [role("Yes.") + stop + role("No.") + chat.end(), second("Yes.")],
  "Chat: a call after the finish": [
    role() + call(0, "a") + stop + role() + call(0, "b") + chat.end(),
    second(null),
  ],
  "Chat: the first words again": [
    role() + chat.texts("It", " is") + role() + chat.answer("It", " was"),
    second("It is"),
  ],
  "Chat: a role in every delta, and a new id": [
    role("It") + role(" is") + role("It", { id: "c2" }) + chat.end(),
    second("It is"),
  ],
  "Chat: a role in every delta, and text after the finish": [
    role("Ye") + role("s.") + sse(chat.delta({ role: "assistant" }, "stop")) + role("No.") + chat.end(),
    second("Yes."),
  ],
  "Chat: no role, and the first words after the finish": [
    chat.texts("It", " is") + stop + chat.answer("It", " was"),
    second("It is"),
  ],
  "Chat: a role, and another first call": [
    role() + call(0, "a") + role() + call(0, "b") + chat.end(),
    { ...second(null), toolCalls: [{ invalid: true }] },
  ],
  "Responses: an item begins again": [
    sse(added, responses.text("It"), added, responses.text("It is"), ending(responses.message("It is"))),
    { error: { kind: "truncated" } },
  ],
  "Responses: the end of another response": [
    sse(responses.created("r0"), { type: "response.output_item.done", item: paid("a") }, ending(paid("b"))),
    { ...second(null), toolCalls: [{ invalid: true }, { invalid: true }] },
  ],
  "Chat: a role beside usage starts nothing": [
    role() + chat.texts("Yes.") + stop + role() + sse("[DONE]"),
    { text: "Yes." },
  ],
  "Chat: a role in mid-answer starts nothing": [
    role() + chat.texts("It") + role() + chat.answer(" is"),
    { text: "It is" },
  ],
  "Chat: a role in every delta may repeat a word": [
    role("a") + sse(chat.delta({})) + role("a") + chat.end(),
    { text: "aa" },
  ],
  "Chat: a further call after the finish": [
    role() + call(0, "a") + stop + role() + call(1, "b") + chat.end(),
    { toolCalls: [{}, {}] },
  ],
  "Gemini: two whole bodies": [lines(said("Yes.", "STOP"), said("No.", "STOP")), second("Yes.")],
  "Gemini: two streams": [sse(said("Y"), said("es.", "STOP"), said("No.", "STOP")), second("Yes.")],
  "Gemini: STOP on every event is one answer": [
    sse(said("Y", "STOP"), said("es.", "STOP")),
    { text: "Yes." },
  ],
  "Ollama: another model": [
    lines(ollama("Yes."), ollama("No.", { model: "other", done: true })),
    second("Yes."),
  ],
  "Anthropic: a whole message after a cut stream": [
    sse(claude.start, claude.text(0, "Ye"), {
      id: "m1",
      type: "message",
      content: [{ type: "text", text: "Yes." }],
    }),
    second("Ye"),
  ],
});
