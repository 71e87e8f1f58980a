// What the SDKs' types have beside the common fields.
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, interaction, lines, responses, sse } from "../support/wire.mjs";

const moderation = { output: { flagged: true } };
const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
const imagePiece = (contentBlockIndex, bytes) => ({
  contentBlockDelta: { contentBlockIndex, delta: { image: { source: { bytes: bytes.toString("base64") } } } },
});
const IMAGE = { inlineData: { mimeType: "image/png", data: PNG.toString("base64") } };
const signed = (key) => ({ extra_content: { [key]: { thought_signature: "S" } } });
const unspecified = { promptFeedback: { blockReason: "BLOCKED_REASON_UNSPECIFIED" } };
const cutMessage = (block) =>
  lines({ type: "message", content: [], incomplete_content: [block], stop_reason: "max_tokens" });
const retryAt = (date) => [
  "{}",
  { error: { retryAfterMs: 60_000 } },
  { status: 429, headers: { "retry-after": date, date: "Sun, 06 Dec 2026 08:59:00 GMT" } },
];

testBodies({
  "Responses: moderation": [
    lines(responses.body("completed", [responses.message("Hi")], { moderation })),
    { customMetadata: { moderation } },
  ],
  "Chat: moderation": [
    sse(chat.delta({ content: "Hi" }, "stop", { moderation })),
    { customMetadata: { moderation } },
  ],
  "Chat: a router's envelope that calls itself a completion": [
    lines({
      object: "chat.completion",
      data: { choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] },
    }),
    { text: "Hi" },
  ],
  "Chat: Vertex's signature notes its key": [
    sse(chat.delta({ tool_calls: [{ id: "t", function: { name: "f" }, ...signed("vertex") }] })) + chat.end(),
    { content: { parts: [{ thoughtSignature: "S", providerFields: '{"extra_content":{"vertex":{}}}' }] } },
  ],
  "Chat: a signature after its call": [
    sse(chat.call(undefined, "t", "f", "{}"), chat.delta({ tool_calls: [signed("google")] })) + chat.end(),
    { content: { parts: [{ thoughtSignature: "S", providerFields: null }] } },
  ],
  "Bedrock: images in pieces": [
    sse(imagePiece(0, PNG.subarray(0, 7)), imagePiece(0, PNG.subarray(7)), imagePiece(1, PNG), {
      messageStop: { stopReason: "end_turn" },
    }),
    { content: { parts: [IMAGE, IMAGE] } },
  ],
  "Interactions: an image's source": [
    sse(
      interaction.created,
      interaction.start(0, { type: "model_output" }),
      interaction.delta(0, { type: "image", mime_type: "image/png", data: "QUJD" }),
      interaction.delta(0, { type: "image_annotation_delta", annotations: [{ url: "https://a.example/" }] }),
      interaction.end(),
    ),
    { citations: [{ url: "https://a.example/" }], content: { parts: [{ inlineData: { data: "QUJD" } }] } },
  ],
  "Gemini: an unspecified block beside an answer": [
    sse(unspecified, gemini([{ text: "Hi" }], "STOP")),
    { finishKind: "STOP" },
  ],
  "Gemini: an unspecified block alone": [lines(unspecified), { finishKind: "CONTENT_FILTER" }],
  "Gemini: media after its metadata": [
    lines(gemini([{ imageMetadata: { a: 1 }, ...IMAGE }], "STOP")),
    { content: { parts: [IMAGE] } },
  ],
  "Live: an unsafe prompt": [
    lines({
      serverContent: { turnComplete: true, turnCompleteReason: "UNSAFE_PROMPT_FOR_IMAGE_GENERATION" },
    }),
    { finishKind: "CONTENT_FILTER" },
  ],
  "Anthropic: text that a whole body lists as incomplete": [
    cutMessage({ type: "incomplete_text", text: "Half" }),
    { text: "Half", content: { parts: [{ discarded: true }] } },
  ],
  "Anthropic: a call that it lists so": [
    cutMessage({ type: "incomplete_tool_use", tool_use_id: "t", name: "f", partial_json: "{}" }),
    { toolCalls: [{ id: "t", invalid: true }] },
  ],
  "Anthropic: arguments whose call has no start": [
    sse(claude.start, claude.input(0, "{}"), claude.finish("tool_use"), claude.stop),
    { error: { kind: "truncated", message: /start of a tool call/ } },
  ],
  "a socket's error has its status and headers": [
    lines({ type: "error", status_code: 429, error: { message: "No." }, headers: { "retry-after": 7 } }),
    { error: { kind: "rate_limit", retryAfterMs: 7000 } },
  ],
  "a context overflow by its code": [
    '{"error":{"code":"context_overflow"}}',
    { error: { kind: "context_length" } },
    { status: 400 },
  ],
  "retry-after in RFC 850's form": retryAt("Sunday, 06-Dec-26 09:00:00 GMT"),
  "retry-after in asctime's form": retryAt("Sun Dec  6 09:00:00 2026"),
});
