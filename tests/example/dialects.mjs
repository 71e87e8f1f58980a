// How each HTTP dialect streams a turn that makes a call, and one of text in two pieces.
import { awsFrames } from "../support/aws-frames.mjs";
import { chat, claude, gemini, interaction, lines, sse } from "../support/wire.mjs";

const frames = (...events) =>
  awsFrames(events.map(([type, event]) => `${type} ${JSON.stringify(event)}`).join("\n"));
const bedrockText = (text) => ["contentBlockDelta", { contentBlockIndex: 0, delta: { text } }];
const cohereText = (text) => ({ type: "content-delta", index: 0, delta: { message: { content: { text } } } });
const responsesText = (delta) => ({
  type: "response.output_text.delta",
  item_id: "msg_1",
  output_index: 0,
  content_index: 0,
  delta,
});
const responsesEnd = { type: "response.completed", response: { status: "completed" } };
const ollamaEnd = { model: "m", done: true, done_reason: "stop" };

/** `key` is the header that carries the API key "key", if that is not `authorization`. */
export const DIALECTS = {
  "openai-chat": {
    call: (id, name, args) => sse(chat.call(0, id, name, JSON.stringify(args))) + chat.end("tool_calls"),
    begin: (text) => chat.texts(text),
    finish: (text) => chat.answer(text),
  },
  "openai-responses": {
    call: (id, name, args) =>
      sse(
        {
          type: "response.output_item.done",
          output_index: 0,
          item: { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: JSON.stringify(args) },
        },
        responsesEnd,
      ),
    begin: (text) => sse(responsesText(text)),
    finish: (text) => sse(responsesText(text), responsesEnd),
  },
  anthropic: {
    key: "x-api-key",
    call: (id, name, args) =>
      sse(
        claude.start,
        claude.open(0, { type: "thinking", thinking: "Hm.", signature: "signed" }),
        claude.close(0),
        claude.open(1, { type: "tool_use", id, name, input: {} }),
        claude.input(1, JSON.stringify(args)),
        claude.close(1),
        claude.finish("tool_use"),
        claude.stop,
      ),
    begin: (text) => sse(claude.start, claude.open(0, { type: "text", text: "" }), claude.text(0, text)),
    finish: (text) => sse(claude.text(0, text), claude.close(0), claude.finish("end_turn"), claude.stop),
  },
  gemini: {
    key: "x-goog-api-key",
    call: (_, name, args) =>
      sse(gemini([{ functionCall: { name, args }, thoughtSignature: "signed" }], "STOP")),
    begin: (text) => sse(gemini([{ text }])),
    finish: (text) => sse(gemini([{ text }], "STOP")),
  },
  "gemini-interactions": {
    key: "x-goog-api-key",
    call: (id, name, args) =>
      sse(
        interaction.created,
        interaction.start(0, { type: "thought", signature: "signed" }),
        interaction.stop(0),
        interaction.call(1, id, name),
        interaction.input(1, JSON.stringify(args)),
        interaction.stop(1),
        interaction.end("requires_action"),
      ),
    begin: (text) =>
      sse(interaction.created, interaction.start(0, { type: "model_output" }), interaction.text(0, text)),
    finish: (text) => sse(interaction.text(0, text), interaction.stop(0), interaction.end()),
  },
  bedrock: {
    call: (toolUseId, name, args) =>
      frames(
        ["contentBlockStart", { contentBlockIndex: 0, start: { toolUse: { toolUseId, name } } }],
        ["contentBlockDelta", { contentBlockIndex: 0, delta: { toolUse: { input: JSON.stringify(args) } } }],
        ["messageStop", { stopReason: "tool_use" }],
      ),
    begin: (text) => frames(bedrockText(text)),
    finish: (text) => frames(bedrockText(text), ["messageStop", { stopReason: "end_turn" }]),
  },
  ollama: {
    call: (_, name, args) =>
      lines({ ...ollamaEnd, message: { tool_calls: [{ function: { name, arguments: args } }] } }),
    begin: (content) => lines({ model: "m", message: { content }, done: false }),
    finish: (content) => lines({ ...ollamaEnd, message: { content } }),
  },
  cohere: {
    call: (id, name, args) =>
      sse(
        {
          type: "tool-call-start",
          index: 0,
          delta: { message: { tool_calls: { id, function: { name, arguments: JSON.stringify(args) } } } },
        },
        { type: "message-end", delta: { finish_reason: "TOOL_CALL" } },
      ),
    begin: (text) => sse(cohereText(text)),
    finish: (text) => sse(cohereText(text), { type: "message-end", delta: { finish_reason: "COMPLETE" } }),
  },
};
