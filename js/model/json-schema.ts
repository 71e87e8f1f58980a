import { check, frozenCopy, isObject, misuse } from "../base/values.js";
import type { StandardSchema } from "./standard-schema.js";

/** A JSON Schema as plain data, or a Standard JSON Schema, such as Zod's or ArkType's. */
export type JsonSchema = object;

/** What this library needs of StandardJSONSchemaV1 in @standard-schema/spec. */
interface StandardJsonSchema {
  readonly "~standard": {
    readonly jsonSchema?: { readonly input?: (options: { target: string }) => object };
  };
}

export function isStandardSchema(schema: unknown): schema is StandardJsonSchema {
  // ArkType's is a function. What z.toJSONSchema returns is plain, but has a hidden "~standard" too.
  return (
    (isObject(schema) || typeof schema === "function") &&
    "~standard" in schema &&
    (Object.getPrototypeOf(schema) !== Object.prototype || Object.keys(schema).includes("~standard"))
  );
}

/** The validator that `holder`, a tool or a format, was given as its `schema`. */
export function validatorOf(holder: object, schema: unknown): StandardSchema | undefined {
  if (isStandardSchema(schema) && "validate" in schema["~standard"]) return schema as StandardSchema;
  return (holder as { validator?: StandardSchema }).validator;
}

export function jsonSchemaOf(name: string, schema: unknown, target = "draft-2020-12"): JsonSchema {
  const advice = `${name} must be a JSON Schema, or a Standard JSON Schema that converts to one.`;
  if (!isStandardSchema(schema)) {
    check(isObject(schema), advice);
    return frozenCopy(schema);
  }
  try {
    // What the model writes is the validator's input.
    const converted = schema["~standard"].jsonSchema?.input?.({ target });
    if (converted) return frozenCopy({ ...converted, $schema: undefined });
  } catch (cause) {
    // A library need not have both targets.
    if (target !== "draft-07") return jsonSchemaOf(name, schema, "draft-07");
    throw misuse(`${advice} ${cause}`, { cause });
  }
  throw misuse(advice);
}
