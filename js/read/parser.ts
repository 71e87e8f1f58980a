import { misuse } from "../base/values.js";
import type { ChunkRecord } from "../decode/chunk-record.js";
import { Decoder, decodeWhole, drain } from "../decode/decoder.js";
import { LIMITS } from "../decode/options.js";
import type { CallOf, Tool } from "../decode/tool-check.js";
import { LlmResponse, type LlmResponseData, type StoredResponse } from "../response/llm-response.js";
import { storedChunk } from "../response/stored-chunk.js";
import { Assembler, chunkOf } from "./assembler.js";
import { checkParseOptions, NO_OPTIONS, type ParseOptions } from "./options.js";
import { asBytes, type Bytes, jsonOf, PieceEncoder, tagOf } from "./pieces.js";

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

function assemble(assembler: Assembler, record: ChunkRecord): void {
  const validation = assembler.add(record);
  if (!validation) return;
  validation.catch(() => {});
  throw misuse("This schema validates asynchronously; use readStream, which can wait for it.");
}

/**
 * A synchronous parser for one body that you push in pieces. An error in it is the value `error`.
 *
 * @example
 * const parser = createParser();
 * for await (const bytes of body) parser.push(bytes);
 * parser.end();
 * console.log(parser.snapshot().tokenUsage);
 */
export function createParser<T = unknown>(options: ParseOptions<T> = {}): LlmParser<T> {
  checkParseOptions(options, "createParser");
  const decoder = new Decoder(options);
  const assembler = new Assembler(options.schema);
  const pieces = new PieceEncoder();
  let closedBy: "end" | "close" | undefined;

  function close(by: "end" | "close"): void {
    closedBy ??= by;
    decoder.close();
  }

  function take(): LlmResponse[] {
    const chunks: LlmResponse[] = [];
    drain(decoder, (record) => {
      assemble(assembler, record);
      chunks.push(chunkOf(record));
    });
    return chunks;
  }

  return {
    push(piece) {
      if (closedBy) throw misuse(`push() came after ${closedBy}(); create one parser for each response.`);
      decoder.write(pieces.encode(piece));
      return take();
    },
    end() {
      if (closedBy === "close") throw misuse("end() came after close(); call it first.");
      decoder.end();
      try {
        return take();
      } finally {
        close("end");
      }
    },
    snapshot: () => assembler.snapshot(),
    close: () => close("close"),
  } as LlmParser<T>;
}

/**
 * Reads a whole body, streamed or not. An error in it is the value `error`.
 *
 * @example
 * const { text, error } = parseResponse(await response.text(), { status: response.status });
 */
export function parseResponse<T = unknown, const Tools extends Tool = never>(
  body: Bytes | string | object,
  options: ParseOptions<T, Tools> = NO_OPTIONS,
): LlmResponse<T, CallOf<Tools>> {
  checkParseOptions(options, "parseResponse");
  const input = typeof body === "string" ? body : asBytes(body);
  if (input === undefined && !/^(Object|Array)$/.test(tagOf(body))) {
    throw misuse(
      `parseResponse takes bytes, a string or a parsed object; got ${tagOf(body)}. For a Response or a stream, use readStream.`,
    );
  }
  const assembler = new Assembler(options.schema);
  assembler.makesLastChunk = false;
  decodeWhole(input ?? jsonOf(body), options, (record) => assemble(assembler, record));
  return assembler.snapshot() as LlmResponse<T, CallOf<Tools>>;
}

/** As a run's frames, chunks may be of any number of turns. */
const RUN = { llmweave: 2, run: true };

/**
 * The response that `final()` gives for these chunks. Without a last chunk it is `partial`.
 *
 * @example
 * const { text } = aggregate(await Array.fromAsync(stream));
 */
export function aggregate<T = unknown>(
  chunks: Iterable<LlmResponseData<T> | StoredResponse>,
): LlmResponse<T> {
  if (typeof chunks?.[Symbol.iterator] !== "function") {
    throw misuse("aggregate takes a list of chunks; for a stream, use its final().");
  }
  // The chunks have been within the limits once, and those may have been raised.
  const limits = Object.fromEntries(LIMITS.map((name) => [name, Infinity]));
  let latest: LlmResponseData | undefined;
  let decoder = new Decoder({ dialect: "llmweave", limits });
  const assembler = new Assembler(undefined);
  try {
    for (const chunk of chunks as Iterable<LlmResponseData<T>>) {
      if (typeof chunk !== "object" || !chunk) throw misuse(`aggregate takes chunks; got ${tagOf(chunk)}.`);
      if (!chunk.candidateIndex && !chunk.toolResult && !chunk.event) latest = chunk;
      const stored = storedChunk(
        chunk instanceof LlmResponse || !("llmweave" in chunk) ? chunk : LlmResponse.fromJSON(chunk),
      );
      Object.assign(stored, RUN);
      delete stored.object; // A schema's output need not be JSON; it is copied below.
      // An error ends a run, but a socket goes on.
      if (decoder.isDone) decoder = new Decoder({ dialect: "llmweave", limits });
      decoder.write(`${JSON.stringify(stored)}\n`);
      drain(decoder, (record) => assemble(assembler, record));
    }
  } finally {
    decoder.close();
  }
  const response = assembler.snapshot();
  const object = latest?.object;
  if (object !== undefined) response.object = object;
  if (object !== undefined && !response.partial && response.candidates?.[0])
    response.candidates[0].object = object;
  return response as LlmResponse<T>;
}
