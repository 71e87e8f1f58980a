// One text answer in each HTTP dialect, as lists of framed events: those before, of and after its texts.
import { chat, claude, cohere, gemini, lines, ollama, responses, sse } from "./wire.mjs";

const named = (event) => `event: ${event.type}\n${sse(event)}`;

const framed = (frame, start, deltas, end) => ({
  start: start.map((event) => frame(event)),
  deltas: deltas.map((event) => frame(event)),
  end: end.map((event) => frame(event)),
});

export const whole = ({ start, deltas, end }) => [...start, ...deltas, ...end].join("");

export const ANSWERS = {
  "openai-chat": (id, ...texts) =>
    framed(
      sse,
      [chat.delta({ role: "assistant" }, null, { id })],
      texts.map((content) => chat.delta({ content }, null, { id })),
      [chat.delta({}, "stop", { id }), { ...chat.usage(1, 2), id }],
    ),
  "openai-responses": (id, ...texts) =>
    framed(
      named,
      [responses.created(id)],
      texts.map((text) => responses.text(text)),
      [responses.end("completed", [], { id })],
    ),
  anthropic: (id, ...texts) =>
    framed(
      named,
      [{ type: "message_start", message: { id } }, claude.open(0, { type: "text", text: "" })],
      texts.map((text) => claude.text(0, text)),
      [claude.finish("end_turn"), claude.stop],
    ),
  gemini: (responseId, ...texts) =>
    framed(
      sse,
      [],
      texts.map((text) => gemini([{ text }], undefined, { responseId })),
      [gemini([], "STOP", { responseId })],
    ),
  bedrock: (_, ...texts) =>
    framed(
      lines,
      [{ messageStart: { role: "assistant" } }],
      texts.map((text) => ({ contentBlockDelta: { delta: { text } } })),
      [{ messageStop: { stopReason: "end_turn" } }, { metadata: { usage: { inputTokens: 1 } } }],
    ),
  cohere: (id, ...texts) =>
    framed(named, [{ type: "message-start", id }], texts.map(cohere.text), [
      { type: "message-end", delta: { finish_reason: "COMPLETE" } },
    ]),
  ollama: (_, ...texts) =>
    framed(
      lines,
      [],
      texts.map((text) => ollama(text)),
      [ollama("", { done: true, done_reason: "stop" })],
    ),
};
