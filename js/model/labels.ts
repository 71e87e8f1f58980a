import { check, checkStrings, frozenCopy, isObject, type Optional } from "../base/values.js";

export type MessageMetadata = Readonly<Record<string, unknown>>;

/** What any message may have beside its content. */
export type MessageLabels = Optional<{
  /** This and `metadata` are the application's own: stored, and never sent to a provider. */
  id: string;
  metadata: MessageMetadata;
  /** Has the provider cache the prompt up to and including this message. */
  cache: boolean;
}>;

export const LABELS = ["id", "metadata", "cache"] as const;

export function labelsOf({ id, metadata, cache }: MessageLabels): MessageLabels {
  checkStrings({ id });
  check(metadata == null || isObject(metadata), "metadata must be an object of JSON values.");
  return { id, metadata: metadata && frozenCopy(metadata), cache: cache ? true : null };
}
