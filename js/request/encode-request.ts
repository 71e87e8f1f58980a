import { recordUnusedOptions } from "../base/unused-options.js";
import { check, isObject, misuse } from "../base/values.js";
import { DIALECTS, type Dialect } from "../model/types.js";
import type { CommonExports, Instance } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";
import { ChatRequest, type ChatRequestOptions } from "./chat-request.js";
import { leftOutOf } from "./left-out.js";

/** The dialects that are spoken over HTTP. */
export type RequestDialect = Exclude<Dialect, "openai-realtime" | "gemini-live" | "llmweave">;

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

/** See bindings/writer/request.c. */
interface RequestExports extends CommonExports {
  request_add(length: number): void;
  request_encode(dialect: number, stream: boolean): number;
  request_show(member: number): void;
  request_free(): void;
}

const NO_MEMORY = -1;

/** In the order of `llmw_request`. */
const MEMBERS = ["path", "headers", "body", "warnings", "error"] as const;

function encodeIn(writer: Instance<RequestExports>, json: string, options: EncodeOptions): EncodedRequest {
  const core = writer.exports;
  const text = (member: (typeof MEMBERS)[number]) => {
    core.request_show(MEMBERS.indexOf(member));
    return writer.outputText();
  };
  const lines = (member: "headers" | "warnings") => text(member).split("\n").slice(0, -1);
  writer.putAll(json, core.request_add);
  const status = core.request_encode(DIALECTS.indexOf(options.dialect) + 1, !!options.stream);
  if (status === NO_MEMORY) throw new RangeError("llmweave ran out of memory while encoding a request.");
  if (status) throw misuse(text("error"));
  return {
    path: text("path"),
    headers: Object.fromEntries(lines("headers").map((line) => line.split(": "))),
    body: text("body"),
    warnings: lines("warnings"),
  };
}

function optionWarnings(chat: ChatRequest, options: EncodeOptions): string[] {
  const used = { dialect: null, provider: null, stream: null, extraBody: null };
  recordUnusedOptions(used, options);
  return [...chat.messages, chat, chat.responseFormat, ...(chat.toolSpecifications ?? []), used].flatMap(
    (value, index) => leftOutOf(value, chat.messages[index] && `messages[${index}]: `),
  );
}

/** Writes a request for a provider, with all that its earlier answers must bring back. */
export function encodeRequest(
  request: ChatRequest | ChatRequestOptions,
  options: EncodeOptions,
): EncodedRequest {
  check(isObject(options as unknown), 'encodeRequest needs options, such as { dialect: "openai-chat" }.');
  check(isObject(options.extraBody ?? {}), '"extraBody" must be an object.');
  const chat = request instanceof ChatRequest ? request : new ChatRequest(request);
  const { provider, extraBody } = options;
  // The stored form keeps a `reasoning` that was not valid.
  const json = JSON.stringify({ ...chat.toJSON(), reasoning: chat.reasoning, provider, extraBody });
  const writer = acquireWriter<RequestExports>();
  try {
    const encoded = encodeIn(writer, json, options);
    encoded.warnings = optionWarnings(chat, options).concat(encoded.warnings);
    return encoded;
  } finally {
    writer.exports.request_free();
    releaseWriter(writer);
  }
}
