import { checkKnownOptions } from "../base/known-options.js";
import { check, checkAmount, isName, misuse } from "../base/values.js";
import { type DecodeOptions, LIMITS } from "../decode/options.js";
import type { Tool } from "../decode/tool-check.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { DIALECTS } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";

/** The options of `parseResponse` and `createParser`. */
export interface ParseOptions<T = unknown, Tools extends Tool = Tool> extends DecodeOptions {
  tools?: readonly Tools[] | undefined;
  /** Validates the final `object`. Implies `partialJson`. */
  schema?: StandardSchema<T> | undefined;
}

/** @internal */
export const onAttempt = /* @__PURE__ */ Symbol();

/** The options of `readStream`. */
export interface StreamOptions<T = unknown, Tools extends Tool = Tool> extends ParseOptions<T, Tools> {
  signal?: AbortSignal | null | undefined;
  /** Fails with kind `timeout` if the source is silent for this long. */
  idleTimeoutMs?: number | undefined;
  /** Default true. With false, an error is only the value `error`. */
  throwOnError?: boolean | undefined;
  /** With a function as source: how often to try again. Default 0, but 3 to resume a relay. */
  retries?: number | undefined;
  /** A server's longer delay is reported in the error, not slept. Default one hour. */
  maxRetryDelayMs?: number | undefined;
  /** Merges the deltas that arrive within this long. */
  coalesceMs?: number | undefined;
  /** @internal Gets each attempt's aggregate, also of one that is tried again. */
  [onAttempt]?: ((response: LlmResponse) => void) | undefined;
}

export const STREAM_OPTIONS = [
  "dialect",
  "status",
  "headers",
  "thinkTags",
  "toolTags",
  "tools",
  "partialJson",
  "schema",
  "limits",
  "signal",
  "idleTimeoutMs",
  "throwOnError",
  "retries",
  "maxRetryDelayMs",
  "coalesceMs",
] as const satisfies readonly (keyof StreamOptions)[];

/** The default, which needs no checks. */
export const NO_OPTIONS = {};

const AMOUNTS = ["status", "idleTimeoutMs", "retries", "maxRetryDelayMs", "coalesceMs"] as const;

function checkChoice(name: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw misuse(`Unknown ${name} "${value}"; use one of ${choices.join(", ")}.`);
}

/** A schema under another library's name for it would validate nothing. */
function checkSchemaKey(tool: Tool): void {
  if (tool.parameters || tool.validator) return;
  for (const [key, value] of Object.entries(tool)) {
    if (value?.["~standard"] && key !== "outputSchema")
      throw misuse(`The tool "${tool.name}" has its schema in ${key}; name that parameters.`);
  }
}

/** `owner` is the function that the user called, and `more` names its own options. */
export function checkOptions(options: StreamOptions, owner = "readStream", more?: readonly string[]): void {
  checkKnownOptions(owner, options, more ? [...STREAM_OPTIONS, ...more] : STREAM_OPTIONS);
  if (options === NO_OPTIONS) return;
  const { dialect, headers, limits, schema, signal, thinkTags, tools, toolTags } = options;
  if (dialect !== undefined) checkChoice("dialect", dialect, DIALECTS);
  if (typeof thinkTags === "string") checkChoice("thinkTags", thinkTags, ["open"]);
  for (const list of [tools, toolTags !== true && toolTags]) {
    check(
      !list || (Array.isArray(list) && list.every((tool) => isName(tool?.name))),
      "The options tools and toolTags take a list of tool specifications.",
    );
  }
  for (const tool of tools || []) checkSchemaKey(tool);
  for (const name of AMOUNTS) checkAmount(`The option ${name}`, options[name]);
  for (const [name, value] of limits ? Object.entries(limits) : []) {
    checkChoice("limit", name, LIMITS);
    checkAmount(`The option limits.${name}`, value);
  }
  if (headers && typeof headers !== "object") {
    throw misuse("The option headers must be Headers or a plain object.");
  }
  if (signal && typeof signal.addEventListener !== "function") {
    throw misuse("The option signal must be an AbortSignal, such as an AbortController's .signal.");
  }
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function") {
    throw misuse("The option schema must be a Standard Schema, as from Zod, Valibot or ArkType.");
  }
}

/** One object may serve `readStream` too, so its options pass, but for one that would hide an error. */
export function checkParseOptions(options: StreamOptions, owner: string): void {
  checkOptions(options, owner);
  check(!options.throwOnError, `${owner} does not throw on an error; read the response's error.`);
}
