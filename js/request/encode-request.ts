import { checkKnownOptions } from "../base/known-options.js";
import { jsonOf } from "../base/values.js";
import type { Dialect } from "../model/types.js";
import type { ChatRequest, ChatRequestOptions } from "./chat-request.js";
import { encodeInCore } from "./core-encoder.js";
import { sourceOf } from "./decode-request.js";
import { requestJson } from "./stored-request.js";

/** The dialects that are spoken over HTTP. */
export type RequestDialect = Exclude<Dialect, "openai-realtime" | "gemini-live" | "llmweave">;

/** Where a request goes, and whether its answer is to be a stream. */
export interface EncodeOptions {
  dialect: RequestDialect;
  /** The server, where several share the dialect. Its differences are then allowed for. */
  provider?:
    | "azure"
    | "vertex"
    | "mistral"
    | "deepseek"
    | "groq"
    | "openrouter"
    | "ollama"
    | "llama.cpp"
    | "vllm"
    | undefined;
  /** Asks for a stream, with usage. Default false. */
  stream?: boolean | undefined;
  /** The provider's own fields. Objects are merged into the body, lists are added to, and null removes. */
  extraBody?: object | undefined;
}

/** What to POST. */
export interface EncodedRequest {
  /** With its query. It follows the base URL that the provider's own SDK uses. */
  path: string;
  /** Add your credentials. */
  headers: Record<string, string>;
  /** JSON. */
  body: string;
  /** What was left out or changed so that the API accepts the request. */
  warnings: string[];
}

/**
 * Writes a request for a provider, with all that its earlier answers must bring back.
 *
 * @example
 * const { path, headers, body } = encodeRequest(
 *   { modelName: "gpt-5", messages: [{ role: "user", text: "Hi" }] },
 *   { dialect: "openai-responses", stream: true },
 * );
 */
export function encodeRequest(
  request: ChatRequest | ChatRequestOptions,
  options: EncodeOptions,
): EncodedRequest {
  checkKnownOptions("encodeRequest", options, ["dialect", "provider", "stream", "extraBody"]);
  const { dialect, provider, stream, extraBody } = options;
  const settings = jsonOf("extraBody", { provider, extraBody, passThrough: true });
  const warnings: string[] = [];
  const source = sourceOf(request) ?? requestJson(request, warnings);
  return encodeInCore(source, { dialect, settings, stream: !!stream, keepsNames: true }, (encoded) => ({
    path: encoded.text("path"),
    headers: encoded.headers,
    body: encoded.text("body"),
    warnings: [...new Set([...warnings, ...encoded.warnings])],
  }));
}
