// Rules 5 to 7 for framing, text, usage and finishes.
import { awsFrame, awsFrames } from "../support/aws-frames.mjs";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, sse } from "../support/wire.mjs";

const HELLO = { text: "Hello", finishKind: "STOP" };
const around = (noise) => [chat.texts("Hel") + noise + chat.answer("lo"), HELLO];
const hello = chat.answer("Hel", "lo");

testBodies({
  "no space after data:": [hello.replaceAll("data: ", "data:"), HELLO],
  "more space after data:": [hello.replaceAll("data: ", "data:  "), HELLO],
  "carriage returns alone": [hello.replaceAll("\n", "\r"), HELLO],
  "no blank lines between events": [hello.replaceAll("\n\n", "\n"), HELLO],
  "a doubled data: prefix": [hello.replaceAll("data: ", "data: data: "), HELLO],
  "an event over several data lines": [hello.replaceAll(',"choices"', ',\ndata: "choices"'), HELLO],
  "two events in one data line": [
    sse(lines(chat.text("Hel"), chat.text("lo")).replaceAll("\n", "")) + chat.end(),
    HELLO,
  ],
  "empty data": around("data:\n\ndata: \n\ndata\n\n"),
  "data: null": around("data: null\n\n"),
  "data: {}": around("data: {}\n\n"),
  "a heartbeat that is no JSON": around("data: ping\n\nevent: ping\ndata: 2026-01-01 00:00:00\n\n"),
  "a comment that a gateway has wrapped": around("data: : OPENROUTER PROCESSING\n\n"),
  "ids, retry and unknown fields": around("id: 7\nretry: 100\nx-trace: 1\n\n"),
  "Anthropic's ping in an OpenAI stream": around('event: ping\ndata: {"type":"ping"}\n\n'),
  "an unknown event before the first known one": [sse({ type: "ping" }, { cost: "0" }) + hello, HELLO],
  "null for choices, a choice and a delta": around(
    sse({ choices: null }, { choices: [null] }, { choices: [{ index: 0, delta: null }] }),
  ),
  "an error member that is null or empty": around(
    sse({ ...chat.text(""), error: null }, { ...chat.text(""), error: "" }, { ...chat.text(""), error: {} }),
  ),
  "a base_resp that reports success": around(sse({ ...chat.text(""), base_resp: { status_code: 0 } })),
  "[DONE] twice, and rubbish after it": [`${hello}data: [DONE]\n\n0\r\n`, HELLO],
  "[DONE] with trailing space": [`${chat.texts("Hello")}data: [DONE] \n\n`, HELLO],
  "a finish reason and no [DONE]": [sse(chat.delta({ content: "Hello" }, "stop")), HELLO],
  "keep-alive space before a whole body": [
    `\n \n: wait\n\n${JSON.stringify({ choices: [{ message: { content: "Hello" }, finish_reason: "stop" }] })}`,
    HELLO,
  ],
  "a broken event is not skipped": [
    `${chat.texts("Hel")}data: {"choices":[{"delta":{"content":"lo\n\n${chat.answer("!")}`,
    { text: "Hel", error: { kind: "malformed" } },
  ],
  "invalid UTF-8 becomes U+FFFD": [Buffer.from(chat.answer("a\xffb"), "latin1"), { text: "a\ufffdb" }],
  "line separators and a BOM inside text": [
    chat.answer("\ufeffa\u2028", "\u0085b"),
    { text: "\ufeffa\u2028\u0085b" },
  ],
  "text that looks like framing": [chat.answer("[DONE]", "\n\ndata: x"), { text: "[DONE]\n\ndata: x" }],
  "equal deltas are all kept": [chat.answer("ha", "ha", "haha"), { text: "hahahaha" }],
  "a pair split across deltas of thinking": [
    sse(chat.delta({ reasoning: "\ud83d" }), chat.delta({ reasoning: "\ude00" })) + chat.end(),
    { thinking: "😀" },
  ],
  "thinking and text in one delta": [
    sse(chat.delta({ content: "b", reasoning_content: "a" })) + chat.end(),
    { content: { parts: [{ text: "a", thought: true }, { text: "b" }] } },
  ],
  "empty thinking beside each delta of text": [
    sse(...["Hel", "lo"].map((content) => chat.delta({ content, reasoning_content: "" }))) + chat.end(),
    { content: { parts: [{ text: "Hello" }] } },
  ],
  "a number as content": [sse(chat.text("Room "), chat.text(42)) + chat.end(), { text: "Room 42" }],
  "the legacy completions API": [
    sse(
      { object: "text_completion", choices: [{ index: 0, text: "Hello", finish_reason: "stop" }] },
      "[DONE]",
    ),
    HELLO,
  ],
  "empty id and model never overwrite": [
    sse({ id: "", model: "", choices: [] }, chat.text("Hi"), { id: "", model: "", choices: [] }) + chat.end(),
    { id: "c1", model: "m" },
  ],
  "the latest usage wins, and null erases nothing": [
    sse(chat.usage(5, 1), chat.usage(5, 2), chat.usage(null, 3), { choices: [], usage: null }) + chat.end(),
    {
      tokenUsage: { inputTokenCount: 5, outputTokenCount: 3, totalTokenCount: 8, reasoningTokenCount: null },
    },
  ],
  "Groq's usage": [
    sse(chat.delta({}, "stop", { x_groq: { usage: { prompt_tokens: 5, completion_tokens: 2 } } })),
    { tokenUsage: { totalTokenCount: 7 } },
  ],
  "DeepSeek's cache count": [
    sse(chat.delta({}, "stop", { usage: { prompt_tokens: 5, prompt_cache_hit_tokens: 4 } })),
    { tokenUsage: { inputTokenCount: 5, cachedInputTokenCount: 4 } },
  ],
  "usage under the Responses API's names": [
    sse(chat.delta({}, "stop", { usage: { input_tokens: 5, output_tokens: 2 } })),
    { tokenUsage: { inputTokenCount: 5, outputTokenCount: 2 } },
  ],
  "counts that are no counts": [
    sse(chat.delta({}, "stop", { usage: { prompt_tokens: -1, completion_tokens: 2 } })),
    { tokenUsage: { inputTokenCount: null, outputTokenCount: 2 } },
  ],
  "the last finish reason wins": [
    sse(
      chat.delta({ content: "a" }, "stop"),
      chat.delta({ content: "b" }, "length"),
      chat.delta({}),
      "[DONE]",
    ),
    { text: "ab", finishKind: "LENGTH" },
  ],
  'the word "null" is no finish reason': [
    sse(chat.delta({ content: "a" }, "null")),
    { text: "a", error: { kind: "truncated" } },
  ],
  "an unknown finish reason": [
    chat.texts("a") + chat.end("sunset"),
    { finishKind: "OTHER", finishReason: "OTHER", providerFinishReason: "sunset", errorCode: null },
  ],
  "a length stop with no content": [chat.end("length"), { finishKind: "LENGTH", errorCode: "MAX_TOKENS" }],
  "a normal stop with no content": [chat.end(), { finishKind: "STOP", errorCode: null }],
  ...Object.fromEntries(
    Object.entries({
      STOP: ["STOP", "eos", "eos_token", "end_turn", "stop_sequence"],
      LENGTH: ["max_tokens", "model_length"],
      CONTENT_FILTER: ["sensitive"],
    }).flatMap(([finishKind, words]) =>
      words.map((word) => [`the finish reason ${word}`, [chat.texts("a") + chat.end(word), { finishKind }]]),
    ),
  ),
  ...Object.fromEntries(
    ["error", "network_error", "insufficient_system_resource"].map((word) => [
      `the finish reason ${word} is a failure`,
      [chat.texts("a") + chat.end(word), { text: "a", error: { retryable: true } }],
    ]),
  ),
});

const text = (index) => claude.open(index, { type: "text", text: "" });
const ending = [claude.finish("end_turn"), claude.stop];
const delta = (output_index, delta) => ({
  type: "response.output_text.delta",
  output_index,
  content_index: 0,
  delta,
});
const message = (text) => ({ type: "message", role: "assistant", content: [{ type: "output_text", text }] });
const completed = (...output) => ({ type: "response.completed", response: { status: "completed", output } });
const converse = 'contentBlockDelta {"contentBlockIndex":0,"delta":{"text":"Hello"}}\n';
const converseEnd = awsFrames('messageStop {"stopReason":"end_turn"}');
const flipped = (bytes, at) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));

testBodies({
  "Anthropic: no message_start and no block start": [sse(claude.text(0, "Hello"), ...ending), HELLO],
  "Anthropic: message_start twice": [
    sse(claude.start, claude.start, claude.text(0, "Hello"), ...ending),
    HELLO,
  ],
  "Anthropic: text in the block's start": [
    sse(claude.start, claude.open(0, { type: "text", text: "Hel" }), claude.text(0, "lo"), ...ending),
    HELLO,
  ],
  "Anthropic: a delta after its block's stop": [
    sse(claude.start, text(0), claude.text(0, "Hel"), claude.close(0), claude.text(0, "lo"), ...ending),
    HELLO,
  ],
  "Anthropic: thinking and text under one index": [
    sse(claude.start, text(0), claude.delta(0, { type: "thinking_delta", thinking: "Hm" })) +
      sse(claude.text(0, "Hello"), ...ending),
    { ...HELLO, thinking: "Hm" },
  ],
  "Anthropic: no message_delta": [sse(claude.start, claude.text(0, "Hello"), claude.stop), HELLO],
  "Anthropic: a gateway's [DONE] is not its terminal event": [
    sse(claude.start, claude.text(0, "Hello"), "[DONE]"),
    { text: "Hello", error: { kind: "truncated" } },
  ],
  "Anthropic: the type only in the event's name": [
    'event: content_block_delta\ndata: {"index":0,"delta":{"type":"text_delta","text":"Hello"}}\n\n' +
      "event: message_stop\ndata: {}\n\n",
    HELLO,
  ],
  "Anthropic: counts that are repeated are not added": [
    sse(claude.start, claude.finish("end_turn", { input_tokens: 12, output_tokens: 30 }), claude.stop),
    { tokenUsage: { inputTokenCount: 12, outputTokenCount: 30 } },
  ],
  "Gemini: STOP on every chunk": [
    sse(gemini([{ text: "Hel" }], "STOP"), gemini([{ text: "lo" }], "STOP")),
    HELLO,
  ],
  "Gemini: usage alone, first and last": [
    sse({ usageMetadata: { promptTokenCount: 5 } }, gemini([{ text: "Hello" }], "STOP")) +
      sse({ usageMetadata: { trafficType: "ON_DEMAND" } }),
    { ...HELLO, tokenUsage: { inputTokenCount: 5 } },
  ],
  "Gemini: content without parts": [
    JSON.stringify({ candidates: [{ content: { role: "model" }, finishReason: "MAX_TOKENS" }] }),
    { errorCode: "MAX_TOKENS" },
  ],
  "Gemini: thought is false": [sse(gemini([{ text: "Hello", thought: false }], "STOP")), HELLO],
  "Gemini: Code Assist's envelope": [sse({ response: gemini([{ text: "Hello" }], "STOP") }), HELLO],
  "Gemini: a segment past the end of the text": [
    sse({
      candidates: [
        {
          ...gemini([{ text: "é" }], "STOP").candidates[0],
          citationMetadata: { citations: [{ startIndex: 0, endIndex: 900, uri: "u" }] },
        },
      ],
    }),
    { citations: [{ start: 0, end: 1 }] },
  ],
  "Responses: text only in the terminal event": [sse(completed(message("Hello"))), HELLO],
  "Responses: a snapshot completes the deltas": [sse(delta(0, "Hel"), completed(message("Hello"))), HELLO],
  "Responses: a snapshot without the reasoning item does not repeat the text": [
    sse({ type: "response.output_item.added", output_index: 0, item: { type: "reasoning", summary: [] } }) +
      sse(delta(1, "Hello"), completed(message("Hello"))),
    HELLO,
  ],
  "Responses: a snapshot with one more item does not repeat the text": [
    sse(delta(0, "Hello"), completed({ type: "reasoning", summary: [] }, message("Hello"))),
    HELLO,
  ],
  "Responses: deltas without indexes": [
    sse({ type: "response.output_text.delta", delta: "Hello" }, completed(message("Hello"))),
    HELLO,
  ],
  "Responses: null for output": [
    sse(delta(0, "Hello"), { type: "response.completed", response: { output: null } }),
    HELLO,
  ],
  "Responses: a gateway's own events first": [
    sse({ type: "codex.rate_limits" }, { type: "keepalive" }, delta(0, "Hello"), completed()),
    HELLO,
  ],
  "Responses: response.done as the terminal event": [
    sse(delta(0, "Hello"), { type: "response.done", response: { object: "response", status: "completed" } }),
    HELLO,
    { dialect: "openai-responses" },
  ],
  "Realtime: the finished input transcript completes its deltas": [
    lines(
      { type: "conversation.item.input_audio_transcription.delta", item_id: "i", delta: "Hel" },
      { type: "conversation.item.input_audio_transcription.completed", item_id: "i", transcript: "Hello" },
      { type: "response.done", response: { object: "realtime.response", status: "completed" } },
    ),
    { inputTranscript: "Hello" },
  ],
  "Bedrock: an unknown event": [Buffer.concat([awsFrames(`novelty {}\n${converse}`), converseEnd]), HELLO],
  "Bedrock: a wrong prelude checksum": [
    Buffer.concat([awsFrames(converse), flipped(converseEnd, 9)]),
    { text: "Hello", error: { kind: "malformed" } },
  ],
  "Bedrock: a wrong message checksum": [
    Buffer.concat([awsFrames(converse), flipped(converseEnd, converseEnd.length - 8)]),
    { text: "Hello", error: { kind: "malformed" } },
  ],
  "Bedrock: an error frame": [
    awsFrame({ ":message-type": "error", ":error-code": "InternalFailure", ":error-message": "It broke." }),
    { error: { kind: "server", message: "It broke." } },
  ],
  "Bedrock: the SDK's parsed events": [
    sse({ contentBlockDelta: { delta: { text: "Hello" } } }, { messageStop: { stopReason: "end_turn" } }),
    HELLO,
  ],
  "Ollama: text on the last line, and no reason": [
    lines({ message: { content: "Hello" }, done: true }),
    HELLO,
  ],
  "thinkTags: a block that never closes": [
    chat.texts("<think>Hm") + chat.end("length"),
    { thinking: "Hm", text: null },
    { thinkTags: true },
  ],
  "thinkTags: the start of a tag at the very end": [
    chat.answer("a <thi"),
    { text: "a <thi" },
    { thinkTags: true },
  ],
  "without thinkTags the tags are text": [chat.answer("<think>a</think>"), { text: "<think>a</think>" }],
});
