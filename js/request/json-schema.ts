import { check, frozenCopy, isObject } from "../base/values.js";

/** A JSON Schema, as plain data. */
export type JsonSchema = object;

export function jsonSchemaOf(name: string, schema: unknown): JsonSchema {
  // What z.toJSONSchema returns is plain, but has a hidden "~standard" too.
  const isValidator =
    isObject(schema) &&
    "~standard" in schema &&
    (Object.getPrototypeOf(schema) !== Object.prototype || Object.keys(schema).includes("~standard"));
  check(
    isObject(schema) && !isValidator,
    `${name} must be a JSON Schema object; convert a validator first, as with z.toJSONSchema().`,
  );
  return frozenCopy(schema);
}
