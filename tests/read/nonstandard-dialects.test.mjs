// Where Bedrock, Ollama, Cohere and Gemini depart from their formats.
import { awsFrames } from "../support/aws-frames.mjs";
import { testBodies } from "../support/table.mjs";
import { claude, gemini, lines, overloaded, sse } from "../support/wire.mjs";

const parts = (...list) => ({ content: { parts: list } });
const frames = (...events) =>
  awsFrames(events.map(([name, payload]) => `${name} ${JSON.stringify(payload)}`).join("\n"));
const delta = (contentBlockIndex, delta) => ["contentBlockDelta", { contentBlockIndex, delta }];
const reasoning = (index, reasoningContent) => delta(index, { reasoningContent });
const use = (contentBlockIndex, toolUseId) => [
  "contentBlockStart",
  { contentBlockIndex, start: { toolUse: { toolUseId, name: "f" } } },
];
const input = (index, input) => delta(index, { toolUse: { input } });
const stop = (stopReason) => ["messageStop", { stopReason }];
const usage = ["metadata", { usage: { inputTokens: 1, outputTokens: 2 } }];
const wrapped = (...events) => frames(...events.map((event) => ["chunk", event]));
const mixed = (index) => [
  frames(
    reasoning(index, { text: "Hm" }),
    delta(index, { text: "a" }),
    delta(index, { text: "b" }),
    use(index, "1"),
    input(index, '{"a":1}'),
    use(index, "2"),
    input(index, ""),
    stop("tool_use"),
  ),
  parts({ text: "Hm" }, { text: "ab" }, { functionCall: { args: { a: 1 } } }, { functionCall: { args: {} } }),
];

testBodies({
  "Gemini: a block's key is no pattern": [
    sse(gemini([{ "p*": { a: 1 }, partMetadata: { b: 2 } }], "STOP")),
    parts({ providerBlock: { type: "p*" }, providerFields: { $json: { partMetadata: { b: 2 } } } }),
  ],
  "Bedrock: one index for every block, and no stops": mixed(0),
  "Bedrock: no indexes": mixed(undefined),
  "Bedrock: empty text between reasoning and a call makes no part": [
    frames(reasoning(0, { text: "Hm" }), delta(1, { text: "" }), use(2, "1"), stop("tool_use")),
    parts({ text: "Hm" }, { functionCall: { id: "1" } }),
  ],
  "Bedrock: a signature without text": [
    frames(reasoning(0, { signature: "s" }), stop("end_turn")),
    parts({ thoughtSignature: "s" }),
  ],
  "Bedrock: usage before the stop, and later metadata without it": [
    frames(delta(0, { text: "a" }), usage, stop("end_turn"), ["metadata", { metrics: {} }]),
    { finishKind: "STOP", tokenUsage: { totalTokenCount: 3 } },
  ],
  "Bedrock: metadata without usage, then with it": [
    frames(stop("end_turn"), ["metadata", { trace: {} }], usage),
    { tokenUsage: { totalTokenCount: 3 } },
  ],
  "Bedrock: metadata is no finish": [
    frames(delta(0, { text: "a" }), usage),
    { text: "a", error: { kind: "truncated" } },
  ],
  "Bedrock: an exception after the stop": [
    frames(stop("end_turn"), ["internalServerException", { message: "No." }]),
    { error: { kind: "server" } },
  ],
  "Bedrock: an exception as an event": [
    lines({ contentBlockDelta: { delta: { text: "a" } } }, { throttlingException: { message: "No." } }),
    { text: "a", error: { kind: "rate_limit", message: "No." } },
  ],
  "Bedrock: an exception with only the model's message": [
    frames(["modelStreamErrorException", { originalStatusCode: 500, originalMessage: "No." }]),
    { error: { message: "No." } },
  ],
  "Bedrock: Anthropic's error, wrapped": [
    wrapped(claude.start, overloaded),
    { error: { kind: "overloaded" } },
  ],
  "Bedrock: OpenAI's events, wrapped": [
    wrapped({ choices: [{ delta: { content: "a" }, finish_reason: "stop" }] }),
    { text: "a", dialect: "bedrock", finishKind: "STOP" },
  ],
  "Bedrock: AWS's answer to an unknown operation, under 200": [
    '{"Output":{"__type":"com.amazon.coral.service#UnknownOperationException"},"Version":"1.0"}',
    { error: { retryable: false, message: /UnknownOperation/ } },
  ],
});

const said = (message, done = false) => ({
  model: "m",
  message: { role: "assistant", content: "", ...message },
  done,
});
const call = (more) => ({ function: { name: "f", arguments: { a: 1 }, ...more } });

testBodies({
  "Ollama: arguments as JSON text": [
    lines(said({ tool_calls: [call({ arguments: '{"a":1}' })] }, true)),
    { toolCalls: [{ args: { a: 1 } }] },
  ],
  "Ollama: equal calls under one index stay apart": [
    lines(
      said({ tool_calls: [call({ index: 0 })] }),
      said({ tool_calls: [call({ index: 0 })] }),
      said({}, true),
    ),
    { toolCalls: [{ name: "f" }, { name: "f" }] },
  ],
  "Ollama: thinking from /api/generate": [
    lines({ response: "", thinking: "Hm", done: false }, { response: "a", done: true }),
    { thinking: "Hm", text: "a" },
  ],
  "Ollama: a whole body that is not done": [
    JSON.stringify(said({ content: "a" })),
    { text: "a", error: { kind: "truncated" } },
  ],
  "Ollama: a failure under a key of its own": [
    lines(said({ content: "a" }), { "error parsing tool call": "No." }),
    { text: "a", error: { retryable: true } },
  ],
});

const cohere = (type, index, message) => ({ type, index, delta: { message } });
const end = (finish_reason, usage) => ({ type: "message-end", delta: { finish_reason, usage } });
const start = (index, id, args) =>
  cohere("tool-call-start", index, { tool_calls: { id, function: { name: "f", arguments: args } } });

testBodies({
  "Cohere: calls whose arguments are null, or whole at the start": [
    sse(
      start(0, "a", "null"),
      { type: "tool-call-end", index: 0 },
      start(1, "b", '{"a":1}'),
      end("TOOL_CALL"),
    ),
    { toolCalls: [{ args: {} }, { args: { a: 1 } }] },
  ],
  "Cohere: a citation of the plan has no place in the text": [
    sse(
      cohere("tool-plan-delta", undefined, { tool_plan: "I look." }),
      cohere("content-delta", 0, { content: { text: "Hello" } }),
    ) +
      sse(
        cohere("citation-start", 0, {
          citations: { type: "PLAN", start: 0, end: 3, sources: [{ id: "d" }] },
        }),
        end("COMPLETE"),
      ),
    { text: "Hello", citations: [{ start: null }] },
  ],
  "Cohere: ERROR without a message": [sse(end("ERROR")), { error: { kind: "server" } }],
  "Cohere: TIMEOUT": [sse(end("TIMEOUT")), { error: { kind: "timeout" } }],
});
