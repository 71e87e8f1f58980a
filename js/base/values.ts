import { copyMembers } from "./members.js";

/** Options in which null, like absence, means "not set". */
export type Optional<Members> = { [Name in keyof Members]?: Members[Name] | null | undefined };

const MISUSE = "ERR_LLMWEAVE";

/** Makes all of our `TypeError`s. The code tells them from the one that a failed `fetch` throws. */
export function misuse(message: string, options?: ErrorOptions): TypeError {
  return Object.assign(new TypeError(message, options), { code: MISUSE });
}

export function isMisuse(thrown: unknown): boolean {
  return Object(thrown).code === MISUSE;
}

export function check(condition: unknown, message: string): asserts condition {
  if (!condition) throw misuse(message);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isName(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

export function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

export function checkStrings(members: object): void {
  for (const [name, value] of Object.entries(members)) {
    check(value == null || typeof value === "string", `${name} must be a string.`);
  }
}

function freezeAll<Data>(data: Data): Data {
  if (typeof data === "object" && data) Object.values(data).forEach(freezeAll);
  return Object.freeze(data);
}

/** `JSON.stringify`, for a value of the user's. */
export function jsonOf(subject: string, value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (cause) {
    throw misuse(`${subject} must be JSON, with no BigInt and no cycle, and not too deep.`, { cause });
  }
}

/** A copy of JSON data that nothing can change. */
export function frozenCopy<Data>(data: Data): Data {
  return freezeAll(JSON.parse(jsonOf("A schema, a part or metadata", data)));
}

/** The same for data that is known to be plain JSON. Its strings are shared, however long. */
export function frozenTree<Data>(data: Data): Data {
  if (typeof data !== "object" || !data) return data;
  const entries = Object.entries(data).map(([key, value]) => [key, frozenTree(value)] as const);
  return Object.freeze(
    Array.isArray(data) ? entries.map(([, value]) => value) : Object.fromEntries(entries),
  ) as Data;
}

export function membersSet<Members extends object>(members: Members): Partial<Members> {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value != null)) as Partial<Members>;
}

/** Ends a constructor: gives `target` the members that are set, and freezes it. */
export function assignAndFreeze(target: object, members: object): void {
  copyMembers(target, membersSet(members));
  Object.freeze(target);
}

/** An absent amount passes. */
export function checkAmount(name: string, value: unknown): void {
  if (value !== undefined && !(typeof value === "number" && value >= 0)) {
    throw misuse(`${name} must be a number, 0 or more; got ${String(value)}.`);
  }
}
