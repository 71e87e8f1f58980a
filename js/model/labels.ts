import { frozenCopy, isObject, type Optional } from "../base/values.js";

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

/** Never throws: a database row may have members of these names, of any type. */
export function labelsOf({ id, metadata, cache }: MessageLabels): MessageLabels {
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
  };
}
