import { createHandler, createModel } from "llmweave";

export const API_FORMATS = ["openai-chat", "openai-responses", "anthropic", "gemini"];
export const PAGE_FORMATS = ["llmweave", "ai-sdk-ui", "ag-ui"];

const messages = [{ role: "user", content: "Hi" }];

const ASKS = {
  "openai-chat": (stream) => ["/v1/chat/completions", { model: "m", stream, messages }],
  "openai-responses": (stream) => ["/v1/responses", { model: "m", stream, input: "Hi" }],
  anthropic: (stream) => ["/v1/messages?beta=true", { model: "m", stream, max_tokens: 9, messages }],
  gemini: (stream) => [
    `/v1beta/models/m:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    { contents: [{ role: "user", parts: [{ text: "Hi" }] }] },
  ],
  llmweave: () => ["/chat", { messages: [{ role: "user", text: "Hi" }] }],
  "ai-sdk-ui": () => [
    "/chat",
    { messages: [{ id: "1", role: "user", parts: [{ type: "text", text: "Hi" }] }] },
  ],
  "ag-ui": () => ["/chat", { threadId: "t", runId: "r", messages: [{ id: "1", ...messages[0] }] }],
};

export function post(path, body, { origin = "http://127.0.0.1", headers, ...init } = {}) {
  return new Request(origin + path, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" || body instanceof ReadableStream ? body : JSON.stringify(body),
    duplex: "half",
    ...init,
  });
}

/** The least that a client of `format` sends. */
export const askOf = (format, { stream = true, ...init } = {}) => post(...ASKS[format](stream), init);

/** What a handler of `format` responds, if this is its `answer`. */
export function responseTo(format, answer, { stream, signal, ...options } = {}) {
  return createHandler({ format, answer, ...options })(askOf(format, { stream, signal }));
}

/** A Chat model whose provider is the function `fetch`. */
export const modelOn = (fetch, options) =>
  createModel({ dialect: "openai-chat", modelName: "m", apiKey: "KEY", retries: 0, fetch, ...options });
