// examples/tool-loop.mjs, unchanged, against a loopback server for each dialect.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { awsFrames } from "../support/aws-frames.mjs";
import { serve } from "../support/serve.mjs";
import { interaction } from "../support/wire.mjs";
import { readHistory } from "./rules.mjs";

const example = fileURLToPath(new URL("../../examples/tool-loop.mjs", import.meta.url));
const [id, name, args] = ["call_7", "get_time", { zone: "Asia/Tokyo" }];
const argsText = JSON.stringify(args);
const STATE = "state-that-must-return";
const WORDS = "It is \u001b[2Jlate.";

const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const frames = (...events) =>
  awsFrames(events.map(([type, event]) => `${type} ${JSON.stringify(event)}`).join("\n"));
const chat = (delta, finish_reason) =>
  `${sse({ choices: [{ index: 0, delta, finish_reason }] })}data: [DONE]\n\n`;
const responses = (...output) =>
  sse(...output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })), {
    type: "response.completed",
    response: { status: "completed", output },
  });
const anthropic = (stop_reason, ...blocks) =>
  sse(
    { type: "message_start", message: { content: [] } },
    ...blocks.flatMap((content_block, index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason } },
    { type: "message_stop" },
  );
const gemini = (part) =>
  sse({ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] });
const ollama = (message) => `${JSON.stringify({ model: "m", message, done: true, done_reason: "stop" })}\n`;

const BEARER = ["authorization", "Bearer key"];
const PROVIDERS = {
  "openai-chat": {
    path: "/chat/completions",
    calling: chat(
      { reasoning_content: STATE, tool_calls: [{ index: 0, id, function: { name, arguments: argsText } }] },
      "tool_calls",
    ),
    answering: chat({ content: WORDS }, "stop"),
  },
  "openai-responses": {
    path: "/responses",
    calling: responses(
      { type: "reasoning", id: "rs_1", summary: [], encrypted_content: STATE },
      { type: "function_call", id: "fc_1", call_id: id, name, arguments: argsText },
    ),
    answering: responses({ type: "message", id: "msg_1", content: [{ type: "output_text", text: WORDS }] }),
  },
  anthropic: {
    path: "/v1/messages",
    key: ["x-api-key", "key"],
    calling: anthropic(
      "tool_use",
      { type: "thinking", thinking: "Hm.", signature: STATE },
      { type: "tool_use", id, name, input: args },
    ),
    answering: anthropic("end_turn", { type: "text", text: WORDS }),
  },
  gemini: {
    path: "/v1beta/models/m:streamGenerateContent?alt=sse",
    key: ["x-goog-api-key", "key"],
    calling: gemini({ functionCall: { name, args }, thoughtSignature: STATE }),
    answering: gemini({ text: WORDS }),
  },
  "gemini-interactions": {
    path: "/v1beta/interactions",
    key: ["x-goog-api-key", "key"],
    calling: sse(
      interaction.start(0, { type: "thought", signature: STATE }),
      interaction.call(1, id, name),
      interaction.input(1, argsText),
      interaction.end("requires_action"),
    ),
    answering: sse(interaction.created, interaction.text(0, WORDS), interaction.end()),
  },
  bedrock: {
    path: "/model/m/converse-stream",
    calling: frames(
      [
        "contentBlockDelta",
        { contentBlockIndex: 0, delta: { reasoningContent: { text: "Hm.", signature: STATE } } },
      ],
      ["contentBlockStart", { contentBlockIndex: 1, start: { toolUse: { toolUseId: id, name } } }],
      ["contentBlockDelta", { contentBlockIndex: 1, delta: { toolUse: { input: argsText } } }],
      ["messageStop", { stopReason: "tool_use" }],
    ),
    answering: frames(
      ["contentBlockDelta", { contentBlockIndex: 0, delta: { text: WORDS } }],
      ["messageStop", { stopReason: "end_turn" }],
    ),
  },
  ollama: {
    path: "/api/chat",
    calling: ollama({ thinking: STATE, tool_calls: [{ function: { name, arguments: args } }] }),
    answering: ollama({ content: WORDS }),
  },
  cohere: {
    path: "/v2/chat",
    calling: sse(
      { type: "tool-plan-delta", delta: { message: { tool_plan: STATE } } },
      {
        type: "tool-call-start",
        index: 0,
        delta: { message: { tool_calls: { id, function: { name, arguments: argsText } } } },
      },
      { type: "message-end", delta: { finish_reason: "TOOL_CALL" } },
    ),
    answering: sse(
      { type: "content-delta", index: 0, delta: { message: { content: { text: WORDS } } } },
      { type: "message-end", delta: { finish_reason: "COMPLETE" } },
    ),
  },
};

for (const [dialect, { path, key = BEARER, calling, answering }] of Object.entries(PROVIDERS)) {
  test(`the tool loop on ${dialect}`, async (t) => {
    const seen = [];
    const { url } = await serve(t, async (request, response) => {
      seen.push({ path: request.url, key: request.headers[key[0]], body: await text(request) });
      response.end(seen.length === 1 ? calling : answering);
    });
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [example, dialect, url, "m"], {
      env: { ...process.env, API_KEY: "key" },
    });
    assert.deepEqual([stdout, stderr], ["It is [2Jlate.\n", ""]);
    assert.deepEqual(
      seen.map((request) => [request.path, request.key]),
      Array(2).fill([path, key[1]]),
    );
    assert.match(seen[0].body, /IANA time zone/);
    assert.ok(seen[1].body.includes(STATE));
    const [call] = readHistory(dialect, seen[1].body).calls;
    assert.deepEqual([call.name, call.args], [name, args]);
    assert.match(call.result.text, /\d:\d\d/);
  });
}
