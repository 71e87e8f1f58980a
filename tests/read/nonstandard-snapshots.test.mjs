// Rules 6 and 7 for what servers say twice, late or in pieces: snapshots, signatures and thinking.
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, live, sse } from "../support/wire.mjs";

const HELLO = { text: "Hello", finishKind: "STOP" };
const parts = (...list) => ({ content: { parts: list } });
const details = (...reasoning_details) => chat.delta({ reasoning_details });

testBodies({
  "reasoning_details: fragments of one block, signed last": [
    sse(
      ...[{ text: "H" }, { text: "m" }, { signature: "s" }].map((more) =>
        details({ type: "reasoning.text", index: 0, ...more }),
      ),
    ) + chat.answer("Hello"),
    parts({ text: "Hm", thoughtSignature: "s" }, { text: "Hello" }),
  ],
  "reasoning_details: mirrored in `reasoning`, with an encrypted block under the same index": [
    sse(
      chat.delta({
        reasoning: "Hm",
        reasoning_details: [{ type: "reasoning.summary", summary: "Hm", index: 0 }],
      }),
    ) +
      sse(details({ type: "reasoning.encrypted", data: "e", index: 0 })) +
      chat.end(),
    { thinking: "Hm", ...parts({ text: "Hm" }, { thoughtSignature: "e" }) },
  ],
  "reasoning_details: two encrypted blocks under one index": [
    sse(...["a", "b"].map((id) => details({ type: "reasoning.encrypted", id, data: id, index: 0 }))) +
      chat.end(),
    parts({ thoughtSignature: "a" }, { thoughtSignature: "b" }),
  ],
  "LiteLLM's thinking_blocks": [
    sse(chat.delta({ reasoning_content: "Hm", thinking_blocks: [{ type: "thinking", thinking: "Hm" }] })) +
      sse(chat.delta({ thinking_blocks: [{ type: "thinking", thinking: "", signature: "s" }] })) +
      chat.end(),
    { thinking: "Hm", ...parts({ thoughtSignature: "s" }) },
  ],
  "thinking that resumes after text": [
    sse(chat.delta({ reasoning: "a" }), chat.text("b"), chat.delta({ reasoning: "c" }), chat.text("d")) +
      chat.end(),
    parts({ text: "a" }, { text: "b" }, { text: "c" }, { text: "d" }),
  ],
  "`message` in place of `delta` in a stream's only event": [
    sse({ choices: [{ message: { content: "Hello" }, finish_reason: "stop" }] }, "[DONE]"),
    HELLO,
  ],
  "`message` that grows beside `delta`": [
    sse({ choices: [{ delta: { content: "Hel" }, message: { content: "Hel" } }] }) +
      sse({ choices: [{ delta: { content: "lo" }, message: { content: "Hello" }, finish_reason: "stop" }] }),
    HELLO,
  ],
  "a whole completion after its own stream": [
    sse(chat.delta({ reasoning_content: "Hm" })) +
      chat.texts("Hel", "lo") +
      sse({
        object: "chat.completion",
        choices: [{ message: { content: "Hello", reasoning_content: "Hm" }, finish_reason: "stop" }],
      }),
    { ...HELLO, thinking: "Hm" },
  ],
  "thinkTags: white space before the tag": [
    chat.answer("\n<think>Hm</think>Hello"),
    { thinking: "Hm" },
    { thinkTags: true },
  ],
  "thinkTags: a snapshot that still has the tags": [
    chat.texts("<think>Hm</think>", "Hello") +
      sse({
        choices: [{ delta: {}, message: { content: "<think>Hm</think>Hello" }, finish_reason: "stop" }],
      }),
    { ...HELLO, thinking: "Hm" },
    { thinkTags: true },
  ],
});

const signature = (index, signature) => claude.delta(index, { type: "signature_delta", signature });
const ending = [claude.finish("end_turn"), claude.stop];
const thinking = (index) => claude.open(index, { type: "thinking", thinking: "Hm", signature: "" });

testBodies({
  "Anthropic: an empty signature erases nothing": [
    sse(claude.start, thinking(0), signature(0, "s"), signature(0, ""), ...ending),
    parts({ text: "Hm", thoughtSignature: "s" }),
  ],
  "Anthropic: a signature after its block's stop": [
    sse(claude.start, thinking(0), claude.close(0), claude.text(1, "a"), signature(0, "s"), ...ending),
    parts({ text: "Hm", thoughtSignature: "s" }, { text: "a" }),
  ],
  "Anthropic: content and a stop reason in message_start": [
    sse({
      type: "message_start",
      message: {
        content: [{ type: "tool_use", id: "a", name: "f", input: { a: 1 } }],
        stop_reason: "tool_use",
      },
    }) + sse(claude.stop),
    { toolCalls: [{ args: { a: 1 } }], finishKind: "TOOL_EXECUTION" },
  ],
  "Anthropic: a later message_delta without a reason": [
    sse(
      claude.start,
      claude.text(0, "a"),
      claude.finish("max_tokens"),
      claude.finish(null, { output_tokens: 31 }),
      claude.stop,
    ),
    { finishKind: "LENGTH", tokenUsage: { outputTokenCount: 31 } },
  ],
  "Anthropic: a count that falls is the latest": [
    sse(
      claude.start,
      claude.finish("end_turn", { input_tokens: 2, cache_read_input_tokens: 10 }),
      claude.stop,
    ),
    { tokenUsage: { inputTokenCount: 12, cachedInputTokenCount: 10 } },
  ],
  "Anthropic: an empty text block leaves the others apart": [
    sse(
      claude.start,
      claude.text(0, "a"),
      claude.open(1, { type: "text", text: "" }),
      claude.text(2, "b"),
      ...ending,
    ),
    { content: { parts: { $includes: [{ text: "a" }, { text: "b" }] } } },
  ],
  "Gemini: signed parts are not merged": [
    sse(
      gemini([{ text: "a", thoughtSignature: "1" }]),
      gemini([{ text: "b", thoughtSignature: "2" }], "STOP"),
    ),
    parts({ text: "a", thoughtSignature: "1" }, { text: "b", thoughtSignature: "2" }),
  ],
  "Gemini: a call that is repeated under its id, unsigned": [
    sse(gemini([{ functionCall: { id: "a", name: "f", args: { a: 1 } }, thoughtSignature: "s" }])) +
      sse(gemini([{ functionCall: { id: "a", name: "f", args: { a: 1 } } }], "STOP")),
    parts({ functionCall: { id: "a" }, thoughtSignature: "s" }),
  ],
  "Gemini: a part that is only a signature": [
    sse(gemini([{ thoughtSignature: "s" }, { text: "Hello" }], "STOP")),
    { ...HELLO, content: { parts: { $includes: [{ thoughtSignature: "s" }] } } },
  ],
  "Gemini: STOP before the text": [
    sse(gemini([], "STOP"), gemini([{ text: "Hello" }], "STOP"), "[DONE]"),
    HELLO,
  ],
  "Gemini: grounding that each chunk repeats": [
    sse(
      ...["Hel", "lo"].map((text) => ({
        candidates: [
          {
            ...gemini([{ text }], "STOP").candidates[0],
            groundingMetadata: {
              groundingChunks: [{ web: { uri: "u" } }],
              groundingSupports: [{ segment: { endIndex: 3 }, groundingChunkIndices: [0] }],
            },
          },
        ],
      })),
    ),
    {
      citations: [{ url: "u", start: 0, end: 3 }],
      groundingMetadata: { groundingChunks: [{}], groundingSupports: [{}] },
    },
  ],
  "Gemini: a call whose partialArgs are cut is not runnable": [
    sse(
      gemini(
        [
          {
            functionCall: {
              name: "f",
              partialArgs: [{ jsonPath: "$.a", numberValue: 1 }],
              willContinue: true,
            },
          },
        ],
        "MAX_TOKENS",
      ),
    ),
    { toolCalls: [{ invalid: true }], finishKind: "LENGTH" },
  ],
  "Live: a transcript that follows its turn's end opens no failing turn": [
    lines(live.text("Hello"), live.end, { serverContent: { inputTranscription: { text: "Bye" } } }),
    { error: null },
  ],
  "Live: usage that follows its turn's end opens no failing turn": [
    lines(live.text("Hello"), live.end, { usageMetadata: { promptTokenCount: 5 } }),
    HELLO,
  ],
});

const event = (name, more) => ({ type: `response.${name}`, output_index: 0, content_index: 0, ...more });
const completed = (...output) => ({ type: "response.completed", response: { status: "completed", output } });
const message = (text, more) => ({ type: "message", content: [{ type: "output_text", text }], ...more });
const summary = (...texts) => ({
  type: "reasoning",
  summary: texts.map((text) => ({ type: "summary_text", text })),
});

testBodies({
  "Responses: text only in output_text.done": [
    sse(event("output_text.done", { text: "Hello" }), completed()),
    HELLO,
  ],
  "Responses: thinking only in reasoning_text.done": [
    sse(event("reasoning_text.done", { text: "Hm" }), completed()),
    { thinking: "Hm" },
  ],
  "Responses: the first delta is in the added item too": [
    sse(
      event("output_item.added", { item: message("Hel") }),
      event("content_part.added", { part: { type: "output_text", text: "Hel" } }),
    ) +
      sse(
        event("output_text.delta", { delta: "Hel" }),
        event("output_text.delta", { delta: "lo" }),
        completed(message("Hello")),
      ),
    HELLO,
  ],
  "Responses: the added call has its arguments, and deltas repeat them": [
    sse(
      event("output_item.added", {
        item: { type: "function_call", call_id: "a", name: "f", arguments: '{"a":1}' },
      }),
    ) +
      sse(...['{"a"', ":1}"].map((delta) => event("function_call_arguments.delta", { delta })), completed()),
    { toolCalls: [{ args: { a: 1 } }] },
  ],
  "Responses: streamed as reasoning text, repeated as a summary": [
    sse(
      event("reasoning_text.delta", { delta: "Hm" }),
      event("output_item.done", { item: summary("Hm") }),
      completed(summary("Hm")),
    ),
    { thinking: "Hm" },
  ],
  "Responses: a content_index that counts the deltas": [
    sse(
      ...["Hel", "lo"].map((delta, content_index) => event("output_text.delta", { delta, content_index })),
    ) + sse(event("output_item.done", { item: message("Hello") }), completed(message("Hello"))),
    HELLO,
  ],
  "Responses: thinking and text under one index": [
    sse(event("reasoning_text.delta", { delta: "Hm" }), event("output_text.delta", { delta: "Hello" })) +
      sse(completed(summary("Hm"), message("Hello"))),
    { ...HELLO, thinking: "Hm" },
  ],
  "Responses: a snapshot that is trimmed adds nothing": [
    sse(event("output_text.delta", { delta: "\n\nHello" }), completed(message("Hello"))),
    { text: "\n\nHello" },
  ],
  "Responses: two messages with equal text are both kept": [
    sse(event("output_item.done", { item: message("a", { id: "1" }) })) +
      sse(completed(message("a", { id: "1" }), message("a", { id: "2" }))),
    { text: "aa" },
  ],
  "Responses: encrypted reasoning only in the terminal event": [
    sse(
      event("output_item.done", { item: summary("Hm") }),
      completed({ ...summary("Hm"), encrypted_content: "e" }),
    ),
    parts({ text: "Hm", thoughtSignature: "e" }),
  ],
  "Responses: response.completed with the status incomplete": [
    sse({
      type: "response.completed",
      response: { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } },
    }),
    { finishKind: "LENGTH" },
  ],
  "Responses: response.completed with the status failed": [
    sse({ type: "response.completed", response: { status: "failed", error: { message: "No." } } }),
    { error: { message: "No." } },
  ],
  "Responses: an incomplete call is not runnable": [
    sse({
      type: "response.incomplete",
      response: {
        status: "incomplete",
        incomplete_details: { reason: "max_output_tokens" },
        output: [{ type: "function_call", call_id: "a", name: "f", arguments: "", status: "incomplete" }],
      },
    }),
    { toolCalls: [{ invalid: true }] },
  ],
});
