// What the tests of the page formats share: a provider that follows a script, and a server before it.
import assert from "node:assert/strict";
import {
  createHandler,
  createModel,
  decodeRequest,
  encodeRequest,
  readStream,
  runTools,
  toResponse,
} from "llmweave";
import { hasOneTurn } from "../relay/support.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { claude, responses, sse } from "../support/wire.mjs";

export const IMAGE = { inlineData: { mimeType: "image/png", data: "iVBORw0KGgo=" } };

/** Blocks of a Claude turn, each with its deltas. */
export const thinking = (text, signature) => [
  { type: "thinking", thinking: "" },
  { type: "thinking_delta", thinking: text },
  { type: "signature_delta", signature },
];
export const saying = (text) => [
  { type: "text", text: "" },
  { type: "text_delta", text },
];
export const calling = (id, name, args = {}, type = "tool_use") => [
  { type, id, name, input: {} },
  { type: "input_json_delta", partial_json: typeof args === "string" ? args : JSON.stringify(args) },
];
export const SEARCH = calling("s1", "web_search", { query: "ash" }, "server_tool_use");
export const PAGES = [{ type: "web_search_result", url: "https://example.com/", encrypted_content: "E" }];
export const FOUND = [{ type: "web_search_tool_result", tool_use_id: "s1", content: PAGES }];

/** It counts 12 tokens in and 30 out. */
export function turn(...blocks) {
  const events = blocks.flatMap(([block, ...deltas], index) => [
    claude.open(index, block),
    ...deltas.map((delta) => claude.delta(index, delta)),
    claude.close(index),
  ]);
  const hasCalls = blocks.some(([{ type }]) => type === "tool_use");
  return sse(claude.start, ...events, claude.finish(hasCalls ? "tool_use" : "end_turn"), claude.stop);
}
export const DONE = turn(saying("Done."));

const MCP = { server_label: "docs", name: "search", arguments: '{"q":"ash"}' };
export const MCP_REQUEST = { type: "mcp_approval_request", id: "mcpr_1", ...MCP };
export const MCP_CALL = {
  type: "mcp_call",
  id: "mcp_1",
  approval_request_id: "mcpr_1",
  output: "A tree",
  ...MCP,
};
export const responseOf = (...items) => sse(responses.end("completed", items));

/** A model whose provider gives these replies in turn. `sent` has the bodies that it got. */
export function scripted(replies, dialect = "anthropic") {
  const sent = [];
  async function fetch(_, init) {
    sent.push(await new Response(init.body).json());
    const reply = replies[sent.length - 1] ?? assert.fail("One request too many.");
    return typeof reply === "string" ? new Response(reply) : reply;
  }
  return { sent, model: createModel({ dialect, modelName: "m", apiKey: "KEY", retries: 0, fetch }) };
}

export const fetchOf = (handler) => (_, init) => handler(new Request("http://127.0.0.1/chat", init));

/** An agent with these tools, and any that its page declares. */
export function serverOf(format, replies, tools = [], dialect = undefined) {
  const { model, sent } = scripted(replies, dialect);
  const answer = ({ request: { messages, toolSpecifications = [] } }) =>
    runTools(model, { messages, tools: [...tools, ...toolSpecifications] });
  return { sent, fetch: fetchOf(createHandler({ format, answer })) };
}

/** The results in a request to Claude, each as [text or blocks, whether it is an error]. */
export const resultsIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool_result")
    .map(({ content, is_error = false }) => [content, is_error]);

const REQUEST_DIALECTS = /^(openai-(chat|responses)|anthropic|gemini(-interactions)?|bedrock|cohere|ollama)$/;

export const streamOf = ({ bytes, status, headers, options }) =>
  readStream(bytes, { status, headers, ...options });

/** What the provider of `answer` is sent after these messages. Arguments are values, as in a page. */
function nextRequest(messages, { model = "m", dialect }) {
  const request = { modelName: model, messages: [...messages, { role: "user", text: "Go on." }] };
  const { body } = encodeRequest(request, { dialect });
  // Without their citations, Claude's texts may be one block or several.
  return JSON.parse(body.replace(/(?<="text":"[^"]*)"},{"type":"text","text":"/g, ""), (key, value) =>
    key === "arguments" && typeof value === "string" ? JSON.parse(value) : value,
  );
}

/** A page keeps no citations, and a refusal only as text. */
function asPagesKeepIt(answer) {
  const parts = (answer.content?.parts ?? []).map(({ citations: _, refusal, ...part }) =>
    refusal === undefined ? part : { ...part, text: refusal },
  );
  return { ...answer.toJSON(), content: { parts } };
}

/**
 * For every fixture that is one finished answer: what a page keeps of it leads to the same next request as
 * the answer itself. `messagesAfter` gives a page's messages, once it has said "Hi" and read a response.
 */
export async function assertAnswersComeBack(format, messagesAfter) {
  let count = 0;
  for (const item of fixtures().filter(hasOneTurn)) {
    const answer = await streamOf(item)
      .final()
      .catch(({ response }) => response);
    if (!["STOP", "TOOL_EXECUTION"].includes(answer?.finishKind) || answer.error) continue;
    if (!REQUEST_DIALECTS.test(answer.dialect)) continue;
    const kept = await messagesAfter(toResponse(streamOf(item), { format }));
    assert.deepEqual(
      nextRequest(decodeRequest(kept, { format }).request.messages, answer),
      nextRequest([{ role: "user", text: "Hi" }, asPagesKeepIt(answer)], answer),
      item.name,
    );
    count++;
  }
  assert.ok(count > 90, `${count} fixtures`);
}
