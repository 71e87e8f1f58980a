// A provider that follows a test's script. A step is { text, calls?, signature?, isCut? } or { status },
// or a function from the request to one. The last step is repeated.
import { json } from "node:stream/consumers";
import { serve } from "../support/serve.mjs";
import { chat, claude, gemini, sse } from "../support/wire.mjs";

let callCount = 0;

function claudeStream({ text, calls = [], signature, isCut }) {
  const thought = [
    { type: "thinking_delta", thinking: "Let me see." },
    { type: "signature_delta", signature },
  ];
  const blocks = [
    ...(signature ? [[{ type: "thinking", thinking: "" }, thought]] : []),
    [{ type: "text", text: "" }, [{ type: "text_delta", text }]],
    ...calls.map(({ name, args }) => [
      { type: "tool_use", id: `toolu_${++callCount}`, name, input: {} },
      [{ type: "input_json_delta", partial_json: JSON.stringify(args) }],
    ]),
  ];
  const events = blocks.flatMap(([block, deltas], index) => [
    claude.open(index, block),
    ...deltas.map((delta) => claude.delta(index, delta)),
    claude.close(index),
  ]);
  const ending = isCut ? [] : [claude.finish(calls.length ? "tool_use" : "end_turn"), claude.stop];
  return sse(claude.start, ...events, ...ending);
}

function geminiStream({ text, calls = [], signature, isCut }) {
  const parts = [{ text }, ...calls.map((functionCall) => ({ functionCall }))];
  parts[calls.length ? 1 : 0].thoughtSignature = signature;
  const usageMetadata = { promptTokenCount: 12, candidatesTokenCount: 30, totalTokenCount: 42 };
  const ending = isCut ? [] : [gemini([], "STOP", { usageMetadata })];
  return sse(...parts.map((part) => gemini([part])), ...ending);
}

/** Each `read` gives what tests look at, in one shape. `parts` are the conversation's, with their roles. */
const DIALECTS = {
  anthropic: {
    write: claudeStream,
    read({ tools = [], messages }) {
      const parts = messages.flatMap(({ role, content }) =>
        (typeof content === "string" ? [{ text: content }] : content).map((part) => ({ role, ...part })),
      );
      return {
        tools: tools.map(({ name }) => name),
        said: parts.filter(({ role, text }) => role === "assistant" && text).map(({ text }) => text),
        signatures: parts.flatMap(({ signature }) => signature ?? []),
        images: parts.flatMap((part) => part.content ?? part).flatMap(({ source }) => source?.data ?? []),
        results: parts.filter(({ type }) => type === "tool_result"),
      };
    },
  },
  gemini: {
    write: geminiStream,
    read({ tools = [], contents }) {
      const parts = contents.flatMap(({ role, parts }) => parts.map((part) => ({ role, ...part })));
      return {
        tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
        said: parts.filter(({ role, text }) => role === "model" && text).map(({ text }) => text),
        signatures: parts.flatMap(({ thoughtSignature }) => thoughtSignature ?? []),
        images: parts.flatMap(({ inlineData }) => inlineData?.data ?? []),
        results: parts.filter(({ functionResponse }) => functionResponse),
      };
    },
  },
  // A server without a parser for its model's calls: text alone, a few characters at a time.
  "openai-chat": {
    write: ({ text }) => chat.answer(...text.match(/.{1,5}/gs)),
    read: ({ tools = [], messages }) => ({
      tools: tools.map((tool) => tool.function.name),
      calls: messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name)),
      results: messages.filter(({ role }) => role === "tool"),
    }),
  },
};

/** It lasts until the test `t` ends. `requests` has what it was asked. */
export async function startProvider(t, dialect, script) {
  const { read, write } = DIALECTS[dialect];
  const requests = [];
  const { url } = await serve(t, async (incoming, outgoing) => {
    const request = read(await json(incoming));
    const given = script[requests.length] ?? script.at(-1);
    requests.push(request);
    const step = typeof given === "function" ? given(request) : given;
    if (step.status)
      outgoing.writeHead(step.status, { "retry-after": "1" }).end('{"error":{"message":"Busy."}}');
    else outgoing.writeHead(200, { "content-type": "text/event-stream" }).end(write(step));
  });
  return { url, requests };
}
