// The core holds one decoded request at a time. A gateway encodes what it has just decoded, so that one
// is kept until the current task has run; a request that is used later is decoded again.
import { LlmError } from "../model/error.js";
import { FORMATS, type Format } from "../model/formats.js";
import type { CommonExports, Input, Instance } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";
import { isRefused } from "./status.js";

/** See bindings/writer/decoded.c. */
interface DecodedExports extends CommonExports {
  decoded_new(format: number, pathLength: number, isServed: boolean): number;
  decoded_store(): number;
  decoded_free(): void;
}

/** A client's request as it came. Nothing may change it. */
export interface ClientRequest {
  readonly body: Input;
  readonly format: Format;
  readonly path: string;
  /** It is to be answered, so a page's system messages are left out. */
  readonly isServed: boolean;
}

export interface Outline {
  /** The short parameters. Each long one that is set has a word or `true` in its place. */
  request: Record<string, unknown>;
  stream: boolean;
  /** JSON for the writer of the answer. */
  context: string;
  warnings: string;
}

interface OpenRequest {
  readonly source: ClientRequest;
  readonly writer: Instance<DecodedExports>;
  readonly outline: Outline;
}

let current: OpenRequest | undefined;

function free(writer: Instance<DecodedExports>): void {
  writer.exports.decoded_free();
  releaseWriter(writer);
}

function close(): void {
  if (current) free(current.writer);
  current = undefined;
}

/** Has the core hold `source`, until the next call at the least. */
export function openRequest(source: ClientRequest): OpenRequest {
  if (current?.source === source && !current.writer.trap) return current;
  close();
  const writer = acquireWriter<DecodedExports>();
  try {
    writer.putWhole(source.body);
    const format = FORMATS.indexOf(source.format);
    if (isRefused(writer.exports.decoded_new(format, writer.putText(source.path), source.isServed)))
      throw new LlmError(writer.outputText(), { kind: "invalid_request" });
    current = { source, writer, outline: JSON.parse(writer.outputText()) };
  } catch (error) {
    free(writer);
    throw error;
  }
  Promise.resolve().then(close);
  return current;
}

export function storedFormOf(source: ClientRequest): string {
  const { writer } = openRequest(source);
  isRefused(writer.exports.decoded_store());
  return writer.outputText();
}
