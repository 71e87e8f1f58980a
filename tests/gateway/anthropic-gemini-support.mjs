import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import {
  createHandler,
  createModel,
  decodeRequest,
  encodeRequest,
  parseResponse,
  readStream,
} from "llmweave";
import { fixtures } from "../support/fixtures.mjs";
import { chat, claude, gemini, responses, sse } from "../support/wire.mjs";

export const collect = async (stream) => {
  const items = [];
  for await (const item of await stream) items.push(item);
  return items;
};

/** A handler of both formats as a `fetch`, and the official SDKs in front of it. */
export function clientsOf(answer, options) {
  const handler = createHandler({ format: ["anthropic", "gemini"], answer, ...options });
  const fetch = (url, init) => handler(new Request(url, init));
  const baseUrl = "http://127.0.0.1";
  return {
    fetch,
    post: (path, body) =>
      fetch(baseUrl + path, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      }),
    messages: new Anthropic({ baseURL: baseUrl, apiKey: "KEY", maxRetries: 0, fetch }).messages,
    google: new GoogleGenAI({ apiKey: "KEY", httpOptions: { baseUrl, fetch } }),
  };
}

/** The same, with a provider that gives `bodies` in turn. `sent` has its requests. */
export function gateway(dialect, bodies, { keepAliveMs, ...options } = {}) {
  const sent = [];
  async function fetch(_, { body }) {
    sent.push(await new Response(body).json());
    const next = bodies[sent.length - 1] ?? bodies.at(-1);
    return typeof next === "function" ? next() : new Response(next);
  }
  const settings = { modelName: "m", baseUrl: "http://127.0.0.1:1", apiKey: "KEY", retries: 0 };
  const model = createModel({ dialect, ...settings, fetch, ...options });
  return { sent, ...clientsOf(({ request }) => model(request), { keepAliveMs }) };
}

/** Each fixture of one turn: `direct` is its response, and `answer` gives its stream. */
export const ONE_TURN = fixtures()
  .filter(({ dialect }) => !/live|realtime/.test(dialect))
  .map(({ name, bytes, status, headers, options }) => {
    const direct = parseResponse(bytes, { status, headers, ...options });
    const parts = direct.content?.parts ?? [];
    return {
      name,
      direct,
      answer: () => readStream(bytes, { status, headers, ...options }),
      prose: parts
        .map((part) => (!part.thought && (part.text ?? part.refusal ?? part.transcript)) || "")
        .join(""),
      calls: (direct.finishKind === "TOOL_EXECUTION" ? direct.toolCalls : [])
        .filter(({ invalid }) => !invalid)
        .map(({ id, name, kind, args, argsText }) => [
          id,
          name,
          kind === "custom" ? { input: argsText } : args,
        ]),
    };
  });

/** A client's request as `dialect` gets it from encodeRequest, which passes everything on. */
export function translate(format, request, dialect) {
  const decoded = decodeRequest(request, { format, path: "/v1beta/models/m:generateContent" });
  const { body, warnings } = encodeRequest(decoded.request.toBuilder().modelName("m").build(), { dialect });
  return { body: JSON.parse(body), warnings: [...decoded.warnings, ...warnings] };
}

/** Half an answer, and the rest once `resume` is called. */
export function pausedAnswer(first = chat.texts("A")) {
  let resume;
  const start = (out) => {
    out.enqueue(Buffer.from(first));
    resume = () => {
      out.enqueue(Buffer.from(chat.answer("sh.")));
      out.close();
    };
  };
  const body = new ReadableStream({ start });
  return { body: () => new Response(body), resume };
}

const CLAUDE_BLOCKS = [
  { type: "thinking", thinking: "Hm.", signature: "S1" },
  { type: "redacted_thinking", data: "S2" },
  { type: "text", text: "Wait." },
  { type: "tool_use", id: "a", name: "f", input: { n: 1 } },
  { type: "tool_use", id: "b", name: "f", input: { n: 2 } },
];
const GEMINI_PARTS = [
  { text: "Wait." },
  { functionCall: { name: "f", args: { n: 1 } }, thoughtSignature: "U0lH" },
  { functionCall: { name: "f", args: { n: 2 } } },
];
const OPENAI_ITEMS = [
  {
    type: "reasoning",
    id: "rs_1",
    summary: [{ type: "summary_text", text: "Hm." }],
    encrypted_content: "S1",
  },
  { type: "function_call", id: "fc_1", call_id: "a", name: "f", arguments: '{"n":1}' },
];
const KIMI_CALL = { id: "functions.f:0", type: "function", function: { name: "f", arguments: "{}" } };
const chatCalls = (message) => sse(chat.delta(message)) + chat.end("tool_calls");
const DEEPSEEK = { reasoning_content: "Hm.", tool_calls: [{ ...KIMI_CALL, id: "a" }] };

/** Answers with calls: the dialect, the body, where the next request has it, and what that must be. */
export const SIGNED = {
  "Anthropic's signatures": [
    "anthropic",
    JSON.stringify({ type: "message", content: CLAUDE_BLOCKS, stop_reason: "tool_use" }),
    ({ messages }) => messages[1].content,
    CLAUDE_BLOCKS,
  ],
  "Gemini's signature": [
    "gemini",
    sse(gemini(GEMINI_PARTS, "STOP")),
    ({ contents }) => contents[1].parts,
    GEMINI_PARTS,
  ],
  "OpenAI's reasoning and ids": [
    "openai-responses",
    JSON.stringify(responses.body("completed", OPENAI_ITEMS)),
    ({ input }) => input.slice(1, 3),
    OPENAI_ITEMS,
  ],
  "DeepSeek's reasoning": [
    "openai-chat",
    chatCalls(DEEPSEEK),
    ({ messages }) => messages[1].reasoning_content,
    "Hm.",
  ],
  "Kimi's call id": [
    "openai-chat",
    chatCalls({ tool_calls: [KIMI_CALL] }),
    ({ messages }) => [messages[1].tool_calls, messages[2].tool_call_id],
    [[KIMI_CALL], KIMI_CALL.id],
  ],
};

export const claudeStream = (...events) =>
  sse(claude.start, ...events, claude.finish("end_turn"), claude.stop);
