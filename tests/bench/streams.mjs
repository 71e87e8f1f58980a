// The bodies to read: those of a folder laid out as DIALECT/NAME.EXTENSION, or generated ones.
import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { parseResponse } from "llmweave";
import { fixtures } from "../support/fixtures.mjs";
import { seeded } from "../support/random.mjs";
import { inEvents } from "./loops.mjs";

const LONG_STREAM = 500;

export function bodiesIn(folder) {
  const dialects = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const bodies = dialects.flatMap(({ name: dialect }) =>
    readdirSync(join(folder, dialect)).map((name) => ({
      dialect,
      name,
      extension: extname(name),
      bytes: new Uint8Array(readFileSync(join(folder, dialect, name))),
    })),
  );
  return bodies.filter(({ bytes }) => !parseResponse(bytes).error);
}

/** The traffic that users have: streams of under 500 events, each as a list of them. */
export function ordinaryStreams(bodies, dialect) {
  const own = bodies.filter((body) => body.dialect === dialect && body.extension === ".sse");
  return own.map(({ bytes }) => inEvents(bytes)).filter((events) => events.length < LONG_STREAM);
}

export const sse = (events, isNamed) =>
  events
    .map((event) => `${isNamed ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");

const random = seeded(1);
const WORDS = ' the| of| stream| parser|,|.| a| token| naïve| "quoted"|\n\n| response| and| 42'.split("|");
const noise = () =>
  random
    .below(2 ** 31)
    .toString(36)
    .repeat(2)
    .slice(random.below(8));

const ARGUMENTS = ['{"city', '":"', "Oslo", '","days":', "3}"];

export function chatStream(deltas, hasCall) {
  const call = {
    index: 0,
    id: "call_9fQ2xLm4Tz7KdR1vB6nYpW3c",
    type: "function",
    function: { name: "forecast", arguments: "" },
  };
  const fragments = [call, ...ARGUMENTS.map((text) => ({ index: 0, function: { arguments: text } }))];
  const usage = {
    prompt_tokens: 90,
    completion_tokens: deltas.length,
    total_tokens: 90 + deltas.length,
    prompt_tokens_details: { cached_tokens: 0, audio_tokens: 0 },
    completion_tokens_details: { reasoning_tokens: 0, audio_tokens: 0 },
  };
  const chunk = (delta, finish_reason = null) => ({
    id: "chatcmpl-C5ZxQ1m7vJ3kLr8TtYw2HbNn4PqXs",
    object: "chat.completion.chunk",
    created: 1755000000,
    model: "gpt-4.1-mini-2025-04-14",
    service_tier: "default",
    system_fingerprint: "fp_6f2eabb9a5",
    choices: [{ index: 0, delta, logprobs: null, finish_reason }],
    usage: null,
    obfuscation: noise(),
  });
  const events = [
    chunk({ role: "assistant", content: "" }),
    ...deltas.map((content) => chunk({ content })),
    ...(hasCall ? fragments : []).map((fragment) => chunk({ tool_calls: [fragment] })),
    chunk({}, hasCall ? "tool_calls" : "stop"),
    { ...chunk(), choices: [], usage },
  ];
  return `${sse(events)}data: [DONE]\n\n`;
}

function responsesCall() {
  const item = {
    id: "fc_68a1f2c3d4e5f607",
    type: "function_call",
    call_id: "call_9fQ2xLm4",
    name: "forecast",
  };
  const place = { item_id: item.id, output_index: 1 };
  const done = { ...item, status: "completed", arguments: ARGUMENTS.join("") };
  return [
    {
      type: "response.output_item.added",
      output_index: 1,
      item: { ...item, status: "in_progress", arguments: "" },
    },
    ...ARGUMENTS.map((delta) => ({ type: "response.function_call_arguments.delta", ...place, delta })),
    { type: "response.function_call_arguments.done", ...place, arguments: done.arguments },
    { type: "response.output_item.done", output_index: 1, item: done },
  ];
}

function responsesStream(deltas, hasCall) {
  const call = hasCall ? responsesCall() : [];
  const id = "msg_68a1f2c3d4e5f60718293a4b5c6d7e8f90a1b2c3d4e5f607";
  const place = { item_id: id, output_index: 0, content_index: 0 };
  const part = (text) => ({ type: "output_text", annotations: [], text });
  const item = (status, content) => ({ id, type: "message", status, role: "assistant", content });
  const done = item("completed", [part(deltas.join(""))]);
  const response = (status, output) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model: "gpt-5",
    status,
    output,
  });
  const usage = { input_tokens: 9, output_tokens: deltas.length };
  const events = [
    { type: "response.created", response: response("in_progress", []) },
    { type: "response.in_progress", response: response("in_progress", []) },
    { type: "response.output_item.added", output_index: 0, item: item("in_progress", []) },
    { type: "response.content_part.added", ...place, part: part("") },
    ...deltas.map((delta) => ({
      type: "response.output_text.delta",
      ...place,
      delta,
      logprobs: [],
      obfuscation: noise(),
    })),
    { type: "response.output_text.done", ...place, text: done.content[0].text, logprobs: [] },
    { type: "response.content_part.done", ...place, part: done.content[0] },
    { type: "response.output_item.done", output_index: 0, item: done },
    ...call,
    {
      type: "response.completed",
      response: { ...response("completed", hasCall ? [done, call.at(-1).item] : [done]), usage },
    },
  ];
  return sse(
    events.map((event, sequence_number) => ({ ...event, sequence_number })),
    true,
  );
}

function anthropicStream(deltas, hasCall) {
  const block = { type: "tool_use", id: "toolu_01A9fQ2xLm4Tz7KdR1vB6nYp", name: "forecast", input: {} };
  const call = [
    { type: "content_block_start", index: 1, content_block: block },
    ...ARGUMENTS.map((partial_json) => ({
      type: "content_block_delta",
      index: 1,
      delta: { type: "input_json_delta", partial_json },
    })),
    { type: "content_block_stop", index: 1 },
  ];
  const usage = { input_tokens: 9, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: { id: "msg_1", type: "message", role: "assistant", model: "claude", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...deltas.map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
    { type: "content_block_stop", index: 0 },
    ...(hasCall ? call : []),
    {
      type: "message_delta",
      delta: { stop_reason: hasCall ? "tool_use" : "end_turn" },
      usage: { output_tokens: deltas.length },
    },
    { type: "message_stop" },
  ];
  return sse(events, true).replace(/}\n/g, () => `${" ".repeat(random.below(16))}}\n`);
}

/** Gemini sends several tokens at a time, and its usage with each event. */
function geminiStream(deltas, hasCall) {
  const parts = [];
  for (let at = 0; at < deltas.length; at += 4) parts.push({ text: deltas.slice(at, at + 4).join("") });
  if (hasCall) parts.push({ functionCall: { name: "forecast", args: JSON.parse(ARGUMENTS.join("")) } });
  const events = parts.map((part, index) => ({
    candidates: [
      {
        content: { parts: [part], role: "model" },
        finishReason: part === parts.at(-1) ? "STOP" : undefined,
        index: 0,
      },
    ],
    usageMetadata: {
      promptTokenCount: 90,
      candidatesTokenCount: 4 * index + 4,
      totalTokenCount: 4 * index + 94,
      promptTokensDetails: [{ modality: "TEXT", tokenCount: 90 }],
    },
    modelVersion: "gemini-2.5-flash",
    responseId: "Xq2haPz1Lr7MkdUP4tGv8Ak",
  }));
  return sse(events);
}

const MAKERS = {
  "openai-chat": chatStream,
  "openai-responses": responsesStream,
  anthropic: anthropicStream,
  gemini: geminiStream,
};

/** In tokens. As in recorded traffic, most answers are short, so that a stream's fixed cost counts. */
const LENGTHS = [2, 3, 5, 8, 12, 16, 22, 30, 60, 200];

function generated(dialect, length, hasCall) {
  const deltas = Array.from({ length }, () => random.pick(WORDS));
  const bytes = new TextEncoder().encode(MAKERS[dialect](deltas, hasCall));
  return { dialect, name: `${length}.sse`, extension: ".sse", bytes };
}

export const longStreams = () =>
  ["openai-chat", "openai-responses", "anthropic"].map((dialect) => generated(dialect, 1000));

/** Streams, of which every other one ends in a tool call, and the whole bodies among the fixtures. */
export function generatedBodies() {
  const streams = Object.keys(MAKERS).flatMap((dialect) =>
    LENGTHS.map((length, index) => generated(dialect, length, index % 2 === 0)),
  );
  const whole = fixtures().filter(({ name, expect }) => name.endsWith(".json") && expect && !expect.error);
  return [
    ...streams,
    ...whole.map(({ dialect, name, bytes }) => ({ dialect, name, extension: ".json", bytes })),
  ];
}
