import type { Dialect } from "../model/types.js";
import type { Tool } from "./tool-check.js";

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

/** In the order of their `llmw_option`. */
export const LIMITS = ["maxEventBytes", "maxContentBytes", "maxDepth", "maxParts", "maxCandidates"] as const;

/** `Headers`, a list of pairs, or an object such as Node's `headers`. */
export type HeadersLike =
  Iterable<readonly [string, string]> | Record<string, string | string[] | number | undefined>;

/** @internal */
export const secret = /* @__PURE__ */ Symbol();

export interface DecodeOptions {
  /** Default: detected from the bytes. */
  dialect?: Dialect | undefined;
  /** The HTTP status; from 300 up the body is an error. Default: the `Response`'s. */
  status?: number | undefined;
  /** For retry hints, rate limits and the request id. Default: the `Response`'s. */
  headers?: HeadersLike | undefined;
  /** Text between `<think>` and `</think>`, and the like, is thinking. `"open"`: the answer starts so. */
  thinkTags?: boolean | "open" | undefined;
  /** Markup for a tool call, in the text, is a call. The safe form lists the tools that count. */
  toolTags?: boolean | readonly Tool[] | undefined;
  /** A call that names none of these, or does not fit its tool's Standard Schema, is invalid. */
  tools?: readonly Tool[] | undefined;
  /** Gives `object` and `partialToolCall.args` as they grow. */
  partialJson?: boolean | undefined;
  limits?: Limits | undefined;
  /** @internal The request's keys, which some providers quote in an error. */
  [secret]?: string[] | undefined;
}
