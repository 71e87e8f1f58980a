import { checkKnownOptions } from "../base/known-options.js";
import { check, frozenTree } from "../base/values.js";
import { LlmError } from "../model/error.js";
import { FORMATS, type Format } from "../model/formats.js";
import { asBytes } from "../read/pieces.js";
import type { Input } from "../wasm/instance.js";
import { ChatRequest } from "./chat-request.js";
import { type ClientRequest, type Outline, openRequest, storedFormOf } from "./core-decoder.js";
import { linesOf } from "./status.js";

/** How a body came: in which format, and to which path. */
export interface DecodeRequestOptions {
  format: Format;
  /** The URL's path, in which Gemini has the model's name and whether to stream. */
  path?: string | undefined;
}

/** A client's request, as `decodeRequest` has read it. */
export interface DecodedRequest {
  request: ChatRequest;
  /** Whether the client asked for a stream. */
  stream: boolean;
  /** What was left out because it could not be read. */
  warnings: string[];
}

const LONG_MEMBERS = ["messages", "parameters", "toolSpecifications", "responseFormat", "native"] as const;

const sources = /* @__PURE__ */ new WeakMap<object, ClientRequest>();

/** What a request was decoded from. Encoding that skips the objects, and keeps every number exact. */
export function sourceOf(request: object): ClientRequest | undefined {
  return sources.get(request);
}

/** A gateway never looks at the messages, so they become objects only when they are asked for. */
function lazyRequest(source: ClientRequest, outline: Outline): ChatRequest {
  let whole: ChatRequest | undefined;
  const members = { messages: true, parameters: true, ...frozenTree(outline.request) };
  const request: ChatRequest = Object.assign(Object.create(ChatRequest.prototype), members);
  for (const name of LONG_MEMBERS) {
    if (!(name in members)) continue;
    const get = () => {
      whole ??= ChatRequest.fromJSON(storedFormOf(source));
      return whole[name];
    };
    Object.defineProperty(request, name, { get });
  }
  sources.set(request, source);
  return Object.freeze(request);
}

/** `decodeRequest`, with the JSON that the writer of the answer needs. */
export function decodeClientRequest(source: ClientRequest): DecodedRequest & { context: string } {
  const { outline } = openRequest(source);
  const { stream, context, warnings } = outline;
  return { request: lazyRequest(source, outline), stream, warnings: linesOf(warnings), context };
}

function inputOf(body: unknown): Input {
  if (typeof body === "string") return body;
  const bytes = typeof body === "object" && body && asBytes(body);
  // The copy lets the caller reuse the buffer.
  if (bytes) return new Uint8Array(bytes);
  try {
    return JSON.stringify(body) ?? "";
  } catch (cause) {
    throw new LlmError("The request is not JSON: it has a cycle or a BigInt, or is too deep.", {
      kind: "invalid_request",
      cause,
    });
  }
}

/**
 * Reads a client's request, or another library's stored messages, from text, bytes or a parsed value.
 * What is no such request throws an `LlmError` of kind `invalid_request` that names the place.
 *
 * @example
 * const { request } = decodeRequest([{ role: "user", content: "Hi" }], { format: "openai-chat" });
 */
export function decodeRequest(body: unknown, options: DecodeRequestOptions): DecodedRequest {
  checkKnownOptions("decodeRequest", options, ["format", "path"]);
  const { format, path = "" } = options;
  check(FORMATS.includes(format), `Unknown format "${format}"; use one of ${FORMATS.join(", ")}.`);
  check(typeof path === "string", "The option path must be a string.");
  const { request, stream, warnings } = decodeClientRequest({
    body: inputOf(body),
    format,
    path,
    isServed: false,
  });
  return { request, stream, warnings };
}
