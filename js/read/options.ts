import { checkAmount } from "../base/values.js";
import { DIALECTS, type Dialect } from "../model/types.js";
import type { StandardSchema } from "./schema.js";

/** Input past one of these ends the response with an error of kind `limit`. */
export interface Limits {
  /** Default 64 MiB. A whole body is one event. */
  maxEventBytes?: number;
  /** Default 256 MiB a response. */
  maxContentBytes?: number;
  /** Of JSON. Default 256; at most 1000 takes effect. */
  maxDepth?: number;
  /** Default 100,000. */
  maxParts?: number;
  /** Default 128. */
  maxCandidates?: number;
}

export type HeadersLike =
  Iterable<readonly [string, string]> | Record<string, string | string[] | number | undefined>;

export interface ParseOptions<T = unknown> {
  /** Default: detected from the bytes. */
  dialect?: Dialect | undefined;
  /** The HTTP status; from 300 up the body is an error. Default: the `Response`'s. */
  status?: number | undefined;
  /** For retry hints and the request id. Default: the `Response`'s. */
  headers?: HeadersLike | undefined;
  /** Text between `<think>` and `</think>` is thinking. */
  thinkTags?: boolean | undefined;
  /** Gives `object` and `partialToolCall.args` as they grow. */
  partialJson?: boolean | undefined;
  /** Validates the final `object`. Implies `partialJson`. */
  schema?: StandardSchema<T> | undefined;
  limits?: Limits | undefined;
}

export interface StreamOptions<T = unknown> extends ParseOptions<T> {
  signal?: AbortSignal | null | undefined;
  /** Fails with kind `timeout` if the source is silent for this long. */
  idleTimeoutMs?: number | undefined;
  /** Default true. With false, an error is only the value `error`. */
  throwOnError?: boolean | undefined;
  /** With a function as source: how often to try again. Default 0, but 3 to resume a relay. */
  retries?: number | undefined;
  /** Merges the deltas that arrive within this long. */
  coalesceMs?: number | undefined;
}

/** In the order of their `llmw_option`. */
export const LIMITS = ["maxEventBytes", "maxContentBytes", "maxDepth", "maxParts", "maxCandidates"] as const;

function checkChoice(name: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value))
    throw new TypeError(`Unknown ${name} "${value}"; use one of ${choices.join(", ")}.`);
}

export function checkOptions(options: StreamOptions): void {
  const { dialect, headers, limits, schema, signal } = options;
  if (dialect !== undefined) checkChoice("dialect", dialect, DIALECTS);
  for (const name of ["status", "idleTimeoutMs", "retries", "coalesceMs"] as const)
    checkAmount(`The option ${name}`, options[name]);
  for (const [name, value] of Object.entries(limits ?? {})) {
    checkChoice("limit", name, LIMITS);
    checkAmount(`The option limits.${name}`, value);
  }
  if (headers && typeof headers !== "object") {
    throw new TypeError("The option headers must be Headers or a plain object.");
  }
  if (signal && typeof signal.addEventListener !== "function") {
    throw new TypeError("The option signal must be an AbortSignal, such as an AbortController's .signal.");
  }
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function") {
    throw new TypeError("The option schema must be a Standard Schema, as from Zod, Valibot or ArkType.");
  }
}
