import { check } from "../base/values.js";
import { issuesOf, type StandardSchema } from "../model/standard-schema.js";
import type { ToolCall } from "../model/types.js";
import { type ChunkRecord, ChunkType, type PartInfo, PartState } from "./chunk-record.js";
import { toolCallOf } from "./parts.js";

/** What the reader needs of a `ToolSpecification`, or of the plain object for one. */
export interface Tool {
  readonly name: string;
  readonly namespace?: string | null | undefined;
  /** `custom` takes free text. */
  readonly kind?: "function" | "custom" | null | undefined;
  readonly strict?: boolean | null | undefined;
  readonly parameters?: object | null | undefined;
  readonly validator?: StandardSchema | undefined;
}

/** A `ToolSpecification` has its schema in `validator`, and a plain tool in `parameters`. */
type SchemaOf<Of> = Of["validator" extends keyof Of ? "validator" & keyof Of : "parameters" & keyof Of];

export type ArgsOf<Of> = NonNullable<SchemaOf<Of>> extends StandardSchema<infer Args> ? Args : unknown;

type ValidCall<Of> = Of extends Tool ? { name: Of["name"]; args: ArgsOf<Of> & {}; invalid?: false } : never;

/** Once `invalid` is ruled out, a call's `name` tells the type of its `args`. */
export type CallOf<Of> = [Of] extends [never] ? ToolCall : ToolCall & (ValidCall<Of> | { invalid: true });

/** A tool that the provider defines and the client runs, such as `shell`. No list of tools need have it. */
function isBuiltIn({ name, fields }: PartInfo): boolean {
  const { type, toolset_name } = JSON.parse(fields || "{}");
  return type === `${name}_call` || Boolean(toolset_name);
}

/** A tool without a namespace stands for its name in any. */
function toolFor({ name, namespace }: ToolCall, tools: readonly Tool[]): Tool | undefined {
  const named = tools.filter((tool) => tool.name === name);
  return named.find((tool) => tool.namespace === namespace) ?? named.find((tool) => !tool.namespace);
}

function verdictOn(info: PartInfo, argsText: string, tools: readonly Tool[]): PartInfo["verdict"] {
  const call = toolCallOf(info, argsText);
  const { name, namespace, args } = call;
  const tool = toolFor(call, tools);
  if (!tool) {
    const message = `There is no tool "${namespace ? `${namespace}.` : ""}${name}".`;
    return isBuiltIn(info) ? undefined : { issues: [{ message }] };
  }
  const input = tool.kind === "custom" ? argsText : (args ?? argsText);
  const result = ((tool.validator ?? tool.parameters) as StandardSchema)?.["~standard"]?.validate?.(input);
  check(!(result instanceof Promise), `The schema of the tool "${name}" must validate synchronously.`);
  if (result)
    return result.issues ? { issues: issuesOf(result) } : { args: result.value as NonNullable<unknown> };
  const lacksJson = tool.parameters && tool.kind !== "custom" && args === undefined;
  return lacksJson ? { issues: [{ message: `The tool "${name}" takes JSON, not free text.` }] } : undefined;
}

/** Makes a call that does not fit its tool invalid, in its chunk and in all that follow. */
export function checkCall(record: ChunkRecord, info: PartInfo, tools: readonly Tool[]): PartInfo {
  const isNew = record.type === ChunkType.toolCall;
  const verdict = isNew ? verdictOn(info, record.text, tools) : record.previousInfo?.verdict;
  return verdict ? { ...info, verdict, ...(verdict.issues && { state: PartState.invalid }) } : info;
}
