import { checkAmount, misuse } from "../base/values.js";
import { type LlmStream, pacedFlow } from "../read/stream.js";
import { FrameSource } from "./frame-source.js";
import { FORMATS, type RelayFormat } from "./frame-writer.js";

export interface RelayOptions {
  /** Default `llmweave`, which `readStream` reads back whole. The others are for other clients. */
  format?: RelayFormat | undefined;
  /** After this much silence a comment goes out, so that proxies keep the connection. Default 15,000; 0 for never. */
  keepAliveMs?: number | undefined;
}

/**
 * The stream as server-sent events. The provider is read as fast as the body is, and cancelling the
 * body cancels it. The status is always 200: an error travels in the body, without its secrets.
 */
export function toResponse(stream: LlmStream, options: RelayOptions = {}): Response {
  const { format = "llmweave", keepAliveMs = 15_000 } = options;
  if (!FORMATS.includes(format)) {
    throw misuse(`Unknown format "${format}"; use one of ${FORMATS.join(", ")}.`);
  }
  checkAmount("The option keepAliveMs", keepAliveMs);
  const source = new FrameSource(pacedFlow(stream), format, keepAliveMs);
  return new Response(new ReadableStream(source, { highWaterMark: 0 }), {
    headers: {
      "content-type": "text/event-stream; charset=utf-8",
      // Compression and nginx's buffering would both hold frames back.
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
      ...(format === "ai-sdk-ui" && { "x-vercel-ai-ui-message-stream": "v1" }),
    },
  });
}
