import { checkKnownOptions } from "../base/known-options.js";
import { check, checkAmount } from "../base/values.js";
import { type LlmStream, pacedFlow } from "../read/stream.js";
import { type ErrorListener, reportError } from "./client-error.js";
import { checkFormat, type RelayFormat } from "./formats.js";
import { FrameSource } from "./frame-source.js";
import { Mode, streamHeadersOf } from "./relay-writer.js";

/** The options of `toResponse`. */
export interface RelayOptions {
  /** Default `llmweave`, which `readStream` reads back whole. The others are for other clients. */
  format?: RelayFormat | undefined;
  /** After this much silence a keep-alive goes out, so that proxies keep the connection. Default 15,000; 0 for never. */
  keepAliveMs?: number | undefined;
  /** Sees every failure, with all its details. If it returns a string, the client gets that as the message. */
  onError?: ErrorListener | undefined;
}

/** Checks the options that `toResponse` and `createHandler` share, and fills in the default. */
export function sharedOptionsOf({
  keepAliveMs = 15_000,
  onError,
}: Pick<RelayOptions, "keepAliveMs" | "onError">) {
  checkAmount("The option keepAliveMs", keepAliveMs);
  check(onError === undefined || typeof onError === "function", "The option onError must be a function.");
  return { keepAliveMs, onError };
}

/**
 * The stream as server-sent events. The provider is read as fast as the body is, and cancelling the
 * body cancels it. The status is always 200: an error travels in the body, without its secrets.
 *
 * @example
 * export const POST = () => toResponse(readStream(fetch(url, init)), { onError: console.error });
 */
export function toResponse(stream: LlmStream, options: RelayOptions = {}): Response {
  checkKnownOptions("toResponse", options, ["format", "keepAliveMs", "onError"]);
  const { format = "llmweave" } = options;
  checkFormat(format);
  const { keepAliveMs, onError } = sharedOptionsOf(options);
  const report = (error: unknown) => reportError(error, onError);
  const headers = streamHeadersOf(format);
  const source = new FrameSource({ format, mode: Mode.stream, keepAliveMs, report, writesFaults: false });
  source.attach(pacedFlow(stream));
  return new Response(new ReadableStream(source, { highWaterMark: 0 }), { headers });
}
