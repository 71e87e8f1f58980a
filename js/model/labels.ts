import { frozenCopy, isObject, type Optional } from "../base/values.js";
import type { RunEvent } from "../read/run-event.js";
import type { StreamTiming } from "../read/timing.js";
import { type Native, nativeOf } from "./native.js";
import type { TokenUsageOptions } from "./token-usage.js";
import type { Citation } from "./types.js";

/** The application's own JSON on a message. It is stored, and never sent to a provider. */
export type MessageMetadata = Readonly<Record<string, unknown>>;

/** What a stream notes on an answer, beside the application's own members. */
export type AnswerMetadata = MessageMetadata & {
  /** Why the answer is not whole. */
  readonly ending?: "error" | "stopped" | "length" | "filtered";
  /** Those that belong to no one part. */
  readonly citations?: readonly Citation[];
  /** Plain counts. `new TokenUsage(usage)` can add and price them. */
  readonly usage?: TokenUsageOptions;
  readonly timing?: StreamTiming;
  /** A run's events from this answer to the next. The first answer also has those before it. */
  readonly events?: readonly RunEvent[];
};

/** What any message may have beside its content. */
export type MessageLabels = Optional<{
  /** This and `metadata` are the application's own: stored, and never sent to a provider. */
  id: string;
  metadata: MessageMetadata;
  /** Has the provider cache the prompt up to and including this message. */
  cache: boolean;
  /** Set by `decodeRequest`. */
  native: Native;
}>;

export const LABELS = ["id", "metadata", "cache"] as const;

/** Never throws: a database row may have members of these names, of any type. */
export function labelsOf({ id, metadata, cache, native }: MessageLabels): MessageLabels {
  let copy: MessageMetadata | undefined;
  try {
    if (isObject(metadata)) copy = frozenCopy(metadata);
  } catch {
    // It is not JSON. A request warns of it.
  }
  return {
    id: typeof id === "string" ? id : typeof id === "number" ? `${id}` : null,
    metadata: copy,
    cache: cache ? true : null,
    native: nativeOf(native),
  };
}
