import { isObject } from "../base/values.js";
import type { Dialect } from "./types.js";

/** What a client sent that has no place here. `decodeRequest` keeps it, for its own dialect alone. */
export interface Native {
  readonly dialect: Dialect;
  /** The text of a JSON object, so that its numbers stay exact. */
  readonly json: string;
}

/** Never throws: stored data may have a member of this name, of any type. */
export function nativeOf(value: unknown): Native | null {
  if (!isObject(value) || typeof value.dialect !== "string" || typeof value.json !== "string") return null;
  return Object.freeze({ dialect: value.dialect as Dialect, json: value.json });
}
