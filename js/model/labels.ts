import { check, checkStrings, frozenCopy, isObject, type Optional } from "../base/values.js";

export type MessageMetadata = Readonly<Record<string, unknown>>;

/** An application's own. They are stored with a message, and never sent to a provider. */
export type MessageLabels = Optional<{ id: string; metadata: MessageMetadata }>;

export const LABELS = ["id", "metadata"] as const;

export function labelsOf(content: unknown): MessageLabels {
  const { id, metadata } = (isObject(content) ? content : {}) as MessageLabels;
  checkStrings({ id });
  check(metadata == null || isObject(metadata), "metadata must be an object of JSON values.");
  return { id, metadata: metadata && frozenCopy(metadata) };
}
