import { checkKnownOptions } from "../base/known-options.js";
import { check, checkAmount, misuse } from "../base/values.js";
import { LlmError } from "../model/error.js";
import type { Flow } from "../read/flow.js";
import { tagOf } from "../read/pieces.js";
import { streamRun } from "../read/run.js";
import { isPromise } from "../read/source.js";
import { LlmStream, pacedFlow } from "../read/stream.js";
import type { ChatRequest } from "../request/chat-request.js";
import { isRefusal } from "../request/core-encoder.js";
import { decodeClientRequest } from "../request/decode-request.js";
import { LlmResponse } from "../response/llm-response.js";
import { type ErrorListener, reportError } from "./client-error.js";
import { checkFormat, isForPage, type RelayFormat } from "./formats.js";
import { type FrameSettings, FrameSource } from "./frame-source.js";
import { heldResponse } from "./held-response.js";
import { formatOfPath, Mode, streamHeadersOf } from "./relay-writer.js";
import { badRequest, bodyOf, MAX_REQUEST_BYTES } from "./request-body.js";
import { sharedOptionsOf } from "./to-response.js";

/** What a client has asked. */
export interface AnswerContext {
  request: ChatRequest;
  format: RelayFormat;
  /** The client's, with its key if it sent one. The handler authenticates nobody. */
  headers: Headers;
  /** Aborts if the client leaves before the answer has ended. */
  signal: AbortSignal;
  /** What was left out of the request because it could not be read. */
  warnings: string[];
}

type Answer = LlmStream | LlmResponse;

/** The options of `createHandler`. */
export interface HandlerOptions {
  /** One is served on any path. Of a list the path picks one, and a page's format gets the other paths. */
  format: RelayFormat | readonly RelayFormat[];
  /** Gives a stream, a run or a whole response. An `LlmError` that it makes and throws goes out as it is. */
  answer: (context: AnswerContext) => Answer | PromiseLike<Answer>;
  /** Sees every failure, with all its details. If it returns a string, the client gets that as the message. */
  onError?: ErrorListener | undefined;
  /** A larger request gets a 413. Default 32 MiB. */
  maxRequestBytes?: number | undefined;
  /** The longest silence, and so the longest that a stream's status is held. Default 15,000; 0 for no limit. */
  keepAliveMs?: number | undefined;
}

function checkFormats(formats: readonly unknown[]): asserts formats is [RelayFormat, ...RelayFormat[]] {
  check(formats.length, "The option format needs at least one format.");
  for (const format of formats) checkFormat(format);
  const pages = new Set((formats as RelayFormat[]).filter(isForPage));
  check(pages.size < 2, `No path tells ${[...pages].join(" from ")}; make a handler for each.`);
}

/** The API that has its other methods at such a path, as `/messages/count_tokens` or `:countTokens`. */
function formatBeside(path: string): RelayFormat | undefined {
  return formatOfPath(path.includes(":") ? ":generateContent" : path.slice(0, path.lastIndexOf("/")));
}

/** Content that the model's API cannot take is the client's to fix, also when a run met it. */
function withRefusalTold(error: unknown): unknown {
  const cause = error instanceof LlmError ? error.cause : error;
  return isRefusal(cause) ? badRequest(400, cause.message, cause) : error;
}

function flowOf(answer: unknown): Flow {
  if (answer instanceof LlmStream) return pacedFlow(answer);
  if (answer instanceof LlmResponse) {
    return pacedFlow(
      streamRun(function* () {
        yield answer;
      }),
    );
  }
  throw misuse(
    `answer must give a stream, a run or an LlmResponse; got ${tagOf(answer)}. For a provider's Response, use readStream.`,
  );
}

/** A stream is claimed as soon as it is given, since `answer` may have called its `final()`. */
async function attachAnswer(source: FrameSource, answer: () => Answer | PromiseLike<Answer>): Promise<void> {
  try {
    const given = answer();
    source.attach(flowOf(isPromise(given) ? await given : given));
  } catch (error) {
    source.reject(error);
  }
}

/**
 * A handler of web requests that answers a client in its own format, as a stream or a whole body.
 *
 * @example
 * const gateway = createHandler({
 *   format: ["openai-chat", "openai-responses", "anthropic", "gemini"],
 *   answer: ({ request }) => model(request),
 * });
 */
export function createHandler(options: HandlerOptions): (request: Request) => Promise<Response> {
  checkKnownOptions("createHandler", options, [
    "format",
    "answer",
    "onError",
    "maxRequestBytes",
    "keepAliveMs",
  ]);
  const { answer, maxRequestBytes = MAX_REQUEST_BYTES } = options;
  const { keepAliveMs, onError } = sharedOptionsOf(options);
  const formats = [options.format].flat();
  checkFormats(formats);
  check(typeof answer === "function", "createHandler needs the option answer, a function.");
  checkAmount("The option maxRequestBytes", maxRequestBytes);
  const [firstFormat] = formats;
  const onOtherPaths = Array.isArray(options.format) ? formats.find(isForPage) : firstFormat;
  const shared = {
    report: (error: unknown) => reportError(withRefusalTold(error), onError),
    writesFaults: true,
  };

  async function refuse(format: RelayFormat, error: unknown): Promise<Response> {
    const source = new FrameSource({ ...shared, format, mode: Mode.heldStatus, keepAliveMs: 0 });
    const response = heldResponse(source, false);
    source.reject(error);
    return response;
  }

  function respond(incoming: Request, format: RelayFormat, body: Uint8Array, path: string) {
    const { request, stream, warnings, context } = decodeClientRequest({
      body,
      format,
      path,
      isServed: true,
    });
    const mode = isForPage(format) ? Mode.stream : stream ? Mode.heldStatus : Mode.whole;
    const aborter = new AbortController();
    // It holds `incoming`, whose signal would never abort once it has been collected.
    const onAbort = () => {
      source.stop(incoming.signal.reason);
      aborter.abort(incoming.signal.reason);
    };
    const settings: FrameSettings = {
      ...shared,
      format,
      mode,
      context,
      keepAliveMs: mode === Mode.whole ? 0 : keepAliveMs,
      onClose(isWhole) {
        incoming.signal.removeEventListener("abort", onAbort);
        if (!isWhole) aborter.abort();
      },
    };
    const source = new FrameSource(settings);
    const response =
      mode === Mode.stream
        ? new Response(new ReadableStream(source, { highWaterMark: 0 }), { headers: streamHeadersOf(format) })
        : heldResponse(source, stream);
    const { headers, signal } = incoming;
    if (signal.aborted) {
      onAbort();
    } else {
      signal.addEventListener("abort", onAbort);
      attachAnswer(source, () => answer({ request, format, headers, signal: aborter.signal, warnings }));
    }
    return response;
  }

  return async (incoming) => {
    check(
      typeof incoming?.url === "string" && typeof incoming.headers?.get === "function",
      "The handler takes a web Request. Under Hono, pass it c.req.raw.",
    );
    const { pathname, search } = new URL(incoming.url);
    const named = Array.isArray(options.format) ? formatOfPath(pathname) : undefined;
    const format = named && formats.includes(named) ? named : onOtherPaths;
    if (!format) {
      const notFound = badRequest(404, "This server has no API at that path.");
      return refuse(named ?? formatBeside(pathname) ?? firstFormat, notFound);
    }
    if (incoming.method !== "POST") {
      const response = await refuse(format, badRequest(405, "Send the request with the method POST."));
      response.headers.set("allow", "POST");
      return response;
    }
    try {
      return respond(incoming, format, await bodyOf(incoming, maxRequestBytes), pathname + search);
    } catch (error) {
      return refuse(format, error);
    }
  };
}
