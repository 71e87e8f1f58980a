// What a request had to change for its API is changed back in the answer, by the core.
import { jsonSchemaOf } from "../model/json-schema.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { CoreReader } from "../wasm/core-reader.js";
import type { Tool } from "./tool-check.js";

/** A name that every API takes, and that so has no alias. */
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,63}$/;

/** A schema that has no JSON form has been in no request. */
function sentSchemaOf(schema: unknown): object | undefined {
  try {
    return jsonSchemaOf("schema", schema);
  } catch {
    return undefined;
  }
}

/** The JSON of the tools that a request may have changed; empty if there are none. */
export function changedToolsOf(tools: readonly Tool[]): string {
  const changed = tools
    .filter(
      ({ name, namespace, kind, strict }) =>
        namespace || kind === "custom" || strict || !PLAIN_NAME.test(name),
    )
    .map(({ name, namespace, kind, strict, parameters }) => ({
      name,
      namespace,
      kind,
      strict,
      parameters: strict && parameters ? sentSchemaOf(parameters) : undefined,
    }));
  return changed.length ? JSON.stringify(changed) : "";
}

/** `value` without the nulls that a strict response format gives the optional properties of `schema`. */
export function withoutOptionalNulls(value: unknown, schema: StandardSchema): unknown {
  const json = JSON.stringify(value);
  const sent = json.includes('":null') && sentSchemaOf(schema);
  if (!sent) return value;
  const core = new CoreReader(true, 0);
  try {
    const restored = core.restoreObject(json, JSON.stringify(sent));
    return restored && restored.length < json.length ? JSON.parse(restored) : value;
  } finally {
    core.close();
  }
}
