// The bodies to read: those of a folder laid out as DIALECT/NAME.EXTENSION, or generated ones.
import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { parseResponse } from "llmweave";
import { seeded } from "../support/random.mjs";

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

export function chatStream(deltas) {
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
    chunk({}, "stop"),
  ];
  return `${sse(events)}data: [DONE]\n\n`;
}

function responsesStream(deltas) {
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
    { type: "response.output_item.added", output_index: 0, item: item("in_progress", []) },
    { type: "response.content_part.added", ...place, part: part("") },
    ...deltas.map((delta) => ({
      type: "response.output_text.delta",
      ...place,
      delta,
      logprobs: [],
      obfuscation: noise(),
    })),
    { type: "response.output_item.done", output_index: 0, item: done },
    { type: "response.completed", response: { ...response("completed", [done]), usage } },
  ];
  return sse(
    events.map((event, sequence_number) => ({ ...event, sequence_number })),
    true,
  );
}

function anthropicStream(deltas) {
  const usage = { input_tokens: 9, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: { id: "msg_1", type: "message", role: "assistant", model: "claude", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...deltas.map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: deltas.length } },
    { type: "message_stop" },
  ];
  return sse(events, true).replace(/}\n/g, () => `${" ".repeat(random.below(16))}}\n`);
}

export function generatedBodies() {
  const makers = {
    "openai-chat": chatStream,
    "openai-responses": responsesStream,
    anthropic: anthropicStream,
  };
  return Object.entries(makers).flatMap(([dialect, make]) =>
    Object.entries({ "generated-long.sse": 1000, "generated.sse": 20 }).map(([name, length]) => {
      const bytes = new TextEncoder().encode(make(Array.from({ length }, () => random.pick(WORDS))));
      return { dialect, name, extension: ".sse", bytes };
    }),
  );
}
