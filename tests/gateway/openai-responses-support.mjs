import { createHandler, createModel, decodeRequest, encodeRequest } from "llmweave";
import OpenAI from "openai";
import { claude, sse } from "../support/wire.mjs";

export const format = "openai-responses";

export const user = (content) => ({ role: "user", content });
export const tool = (name, more) => ({ type: "function", name, parameters: { type: "object" }, ...more });
export const call = (call_id, name = "f", more = {}) => ({
  type: "function_call",
  call_id,
  name,
  arguments: "{}",
  ...more,
});
export const output = (call_id, output = "ok") => ({ type: "function_call_output", call_id, output });

/** A client's request as `dialect` gets it from encodeRequest, which passes everything on. */
export function translate(request, dialect) {
  const decoded = decodeRequest({ model: "m", ...request }, { format });
  const { body, warnings } = encodeRequest(decoded.request, { dialect });
  return { body: JSON.parse(body), warnings: [...decoded.warnings, ...warnings] };
}

/**
 * A gateway whose provider gives `answers` in turn, and then the last again. Each is a body, or a function
 * from the request to one or to a Response. `sent` has the provider's requests.
 */
export function gateway(dialect, answers, { keepAliveMs, ...options } = {}) {
  const sent = [];
  async function provider(_, { body }) {
    sent.push(await new Response(body).json());
    const next = answers[sent.length - 1] ?? answers.at(-1);
    const answer = typeof next === "function" ? next(sent.at(-1)) : next;
    return answer instanceof Response ? answer : new Response(answer);
  }
  const settings = { modelName: "m", baseUrl: "http://127.0.0.1:1", apiKey: "KEY", retries: 0 };
  const model = createModel({ dialect, ...settings, fetch: provider, ...options });
  return { sent, ...clientOf(({ request }) => model(request), { keepAliveMs }) };
}

/** The official SDK in front of a handler. `ask` gives the whole response, however it came. */
export function clientOf(answer, options) {
  const handler = createHandler({ format, answer, ...options });
  const fetch = (url, init) => handler(new Request(url, init));
  const api = new OpenAI({ baseURL: "http://127.0.0.1/v1", apiKey: "KEY", maxRetries: 0, fetch }).responses;
  function ask(request, stream = true) {
    const body = { model: "m", input: "Hi", ...request };
    return stream ? api.stream(body).finalResponse() : api.create(body);
  }
  return { api, fetch, ask };
}

/** An Anthropic stream of whole blocks. */
export const claudeSays = (...blocks) =>
  sse(
    claude.start,
    ...blocks.flatMap((block, index) => [claude.open(index, block), claude.close(index)]),
    claude.finish(blocks.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn"),
    claude.stop,
  );
