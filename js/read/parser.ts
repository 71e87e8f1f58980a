import { LlmResponse } from "../response/llm-response.js";
import { storedChunk } from "../response/stored-chunk.js";
import { encoder } from "../wasm/instance.js";
import { Decoder } from "./decoder.js";
import { checkOptions, LIMITS, type ParseOptions } from "./options.js";
import { asBytes, type Bytes, PieceEncoder, tagOf } from "./pieces.js";

/** Reads one body synchronously. An error in it is a value, on the last chunk. */
export interface LlmParser<T = unknown> {
  /** Returns the chunks that `piece` completes. The caller may reuse `piece` afterwards. */
  push(piece: Bytes | string | object): LlmResponse<T>[];
  /** Says that the body is over, returns the remaining chunks, and frees the parser's memory. */
  end(): LlmResponse<T>[];
  /** The aggregate so far; the final one after `end`. */
  snapshot(): LlmResponse<T>;
  /** Frees the parser's memory without an `end`. Calling it again does nothing. */
  close(): void;
}

function drain(decoder: Decoder): LlmResponse[] {
  const chunks: LlmResponse[] = [];
  while (!decoder.needsInput && !decoder.isDone) {
    const batch = decoder.read();
    if (batch.validation) {
      batch.validation.catch(() => {});
      throw new TypeError("This schema validates asynchronously; use readStream, which can wait for it.");
    }
    chunks.push(...batch.chunks);
  }
  return chunks;
}

export function createParser<T = unknown>(options: ParseOptions<T> = {}): LlmParser<T> {
  checkOptions(options);
  const decoder = new Decoder(options);
  const pieces = new PieceEncoder();
  let latest: LlmResponse | undefined;
  let closing: { snapshot: LlmResponse; by: string } | undefined;

  function snapshot(): LlmResponse {
    const response = closing?.snapshot ?? decoder.snapshot();
    if (response.partial && latest?.object !== undefined) response.object = latest.object;
    return response;
  }

  function close(by: string): void {
    closing ??= { snapshot: snapshot(), by };
    decoder.close();
  }

  function take(): LlmResponse[] {
    const chunks = drain(decoder);
    latest = chunks.findLast((chunk) => !chunk.candidateIndex) ?? latest;
    if (decoder.isDone) decoder.close();
    return chunks;
  }

  return {
    push(piece) {
      if (closing)
        throw new TypeError(`push() came after ${closing.by}(); create one parser for each response.`);
      decoder.write(pieces.encode(piece));
      return take();
    },
    end() {
      if (closing?.by === "close") throw new TypeError("end() came after close(); call it first.");
      decoder.end();
      try {
        return take();
      } finally {
        close("end");
      }
    },
    snapshot,
    close: () => close("close"),
  } as LlmParser<T>;
}

/** Runs `feed` on a decoder that builds no partial chunks, and returns its aggregate. */
function fold(options: ParseOptions, feed: (decoder: Decoder) => void): LlmResponse {
  const decoder = new Decoder(options, true);
  try {
    feed(decoder);
    return decoder.snapshot();
  } finally {
    decoder.close();
  }
}

/** Reads a whole body, streamed or not. An error in it is the value `error`. */
export function parseResponse<T = unknown>(
  body: Bytes | string | object,
  options: ParseOptions<T> = {},
): LlmResponse<T> {
  checkOptions(options);
  let bytes = typeof body === "string" ? encoder.encode(body) : asBytes(body);
  if (!bytes && !/^(Object|Array)$/.test(tagOf(body))) {
    throw new TypeError(
      `parseResponse takes bytes, a string or a parsed object; got ${tagOf(body)}. For a Response or a stream, use readStream.`,
    );
  }
  bytes ??= encoder.encode(JSON.stringify(body));
  return fold(options, (decoder) => {
    decoder.write(bytes);
    drain(decoder);
    decoder.end();
    drain(decoder);
  }) as LlmResponse<T>;
}

/** The response that `final()` gives for these chunks. Without a last chunk it is `partial`. */
export function aggregate<T = unknown>(chunks: Iterable<LlmResponse<T>>): LlmResponse<T> {
  if (typeof chunks?.[Symbol.iterator] !== "function") {
    throw new TypeError("aggregate takes a list of chunks; for a stream, use its final().");
  }
  // The chunks have been within the limits once, and those may have been raised.
  const limits = Object.fromEntries(LIMITS.map((name) => [name, Infinity]));
  let latest: LlmResponse | undefined;
  const response = fold({ dialect: "llmweave", limits }, (decoder) => {
    for (const chunk of chunks) {
      if (typeof chunk !== "object" || !chunk)
        throw new TypeError(`aggregate takes chunks; got ${tagOf(chunk)}.`);
      if (!chunk.candidateIndex) latest = chunk;
      const stored = storedChunk(
        chunk instanceof LlmResponse || !("llmweave" in chunk) ? chunk : LlmResponse.fromJSON(chunk),
      );
      delete stored.object; // A schema's output need not be JSON; it is copied below.
      decoder.write(encoder.encode(`data: ${JSON.stringify(stored)}\n\n`));
      drain(decoder);
    }
  });
  const object = latest?.object;
  if (object !== undefined) response.object = object;
  if (object !== undefined && !response.partial && response.candidates?.[0])
    response.candidates[0].object = object;
  return response as LlmResponse<T>;
}
