import { misuse } from "../base/values.js";
import { DIALECTS, type Dialect } from "../model/types.js";
import type { CommonExports, Instance } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";
import { type ClientRequest, openRequest } from "./core-decoder.js";
import { isRefused, linesOf } from "./status.js";

/** See bindings/writer/request.c. */
interface RequestExports extends CommonExports {
  request_new(dialect: number, stream: boolean, keepsNames: boolean): void;
  request_encode(): number;
  request_encode_decoded(): number;
  request_describe_target(): number;
  request_show(member: number): void;
  request_free(): void;
}

/** See `llmw_target`. */
export interface Target {
  dialect: Dialect;
  /** JSON. */
  settings: string;
  stream: boolean;
  keepsNames: boolean;
}

/** In the order of `llmw_request`. */
const MEMBERS = ["path", "headers", "body", "warnings", "tools", "error"] as const;

type Member = (typeof MEMBERS)[number];

/** The request that the core has written, for as long as the function that is given it runs. */
export class CoreRequest {
  readonly #writer: Instance<RequestExports>;

  constructor(writer: Instance<RequestExports>) {
    this.#writer = writer;
  }

  text(member: Member): string {
    this.#writer.exports.request_show(MEMBERS.indexOf(member));
    return this.#writer.outputText();
  }

  bytes(member: Member): Uint8Array<ArrayBuffer> {
    this.#writer.exports.request_show(MEMBERS.indexOf(member));
    return this.#writer.copyOutput();
  }

  get headers(): Record<string, string> {
    return Object.fromEntries(linesOf(this.text("headers")).map((line) => line.split(": ")));
  }

  get warnings(): string[] {
    return linesOf(this.text("warnings"));
  }
}

const refusals = /* @__PURE__ */ new WeakSet<object>();

/** Whether the core would not write a request, for what that request holds. A server answers 400. */
export function isRefusal(thrown: unknown): thrown is TypeError {
  return refusals.has(Object(thrown));
}

function run<Result>(
  writer: Instance<RequestExports>,
  target: Target,
  write: (core: RequestExports) => number,
  take: (request: CoreRequest) => Result,
): Result {
  const request = new CoreRequest(writer);
  try {
    writer.putWhole(target.settings);
    writer.exports.request_new(DIALECTS.indexOf(target.dialect) + 1, target.stream, target.keepsNames);
    if (!isRefused(write(writer.exports))) return take(request);
    const refusal = misuse(request.text("error"));
    refusals.add(refusal);
    throw refusal;
  } finally {
    writer.exports.request_free();
  }
}

/** `source` is the stored form, a client's request, or undefined to only describe the target. */
export function encodeInCore<Result>(
  source: string | ClientRequest | undefined,
  target: Target,
  take: (request: CoreRequest) => Result,
): Result {
  if (typeof source === "object") {
    const writer = openRequest(source).writer as unknown as Instance<RequestExports>;
    return run(writer, target, (core) => core.request_encode_decoded(), take);
  }
  const writer = acquireWriter<RequestExports>();
  const write = (core: RequestExports) => {
    if (source === undefined) return core.request_describe_target();
    writer.putWhole(source);
    return core.request_encode();
  };
  try {
    return run(writer, target, write, take);
  } finally {
    releaseWriter(writer);
  }
}
