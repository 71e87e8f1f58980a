import { check, frozenCopy, isObject } from "../base/values.js";
import { inVersion1 } from "./versions.js";

/** The stored form of a message or a request: plain JSON, described in docs/formats.md. */
export interface StoredChat {
  llmweave: number;
  [member: string]: unknown;
}

/** What each object was reopened from, so that members from a later release are stored again. */
const origins = /* @__PURE__ */ new WeakMap<object, StoredChat>();

export function store(value: object, members: object = value): StoredChat {
  return { llmweave: 1, ...origins.get(value), ...members };
}

/** Takes the stored form as text or parsed. */
export function parseStored(json: unknown): StoredChat {
  const stored: unknown = typeof json === "string" ? JSON.parse(json) : json;
  check(
    isObject(stored) && Number.isInteger(stored.llmweave),
    'This has no "llmweave" version. Store what toJSON() gives.',
  );
  return inVersion1(stored as StoredChat);
}

export function reopen<Options, Value extends object>(
  Class: new (options: Options) => Value,
  json: unknown,
  role?: string,
): Value {
  const stored = frozenCopy(parseStored(json));
  check(stored.role === role, `This has the role "${stored.role}"; messageFromJSON opens any message.`);
  const value = new Class(stored as Options);
  origins.set(value, stored);
  return value;
}
