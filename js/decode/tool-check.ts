import { check } from "../base/values.js";
import { issuesOf, type StandardSchema } from "../model/standard-schema.js";
import type { ToolCall } from "../model/types.js";
import { type ChunkRecord, ChunkType, type PartInfo, PartState } from "./chunk-record.js";
import { toolCallOf } from "./parts.js";

/** What the reader needs of a `ToolSpecification`, or of the plain object for one. */
export interface Tool {
  readonly name: string;
  readonly parameters?: object | null | undefined;
  readonly validator?: StandardSchema | undefined;
}

type ArgsOf<Of> = Of extends { parameters: StandardSchema<infer Args> }
  ? Args
  : Of extends { validator?: StandardSchema<infer Args> }
    ? Args
    : unknown;

type ValidCall<Of> = Of extends Tool ? { name: Of["name"]; args: ArgsOf<Of> & {}; invalid?: false } : never;

/** Once `invalid` is ruled out, a call's `name` tells the type of its `args`. */
export type CallOf<Of> = [Of] extends [never] ? ToolCall : ToolCall & (ValidCall<Of> | { invalid: true });

function verdictOn({ name, args }: ToolCall, tools: readonly Tool[]): PartInfo["verdict"] {
  const tool = tools.find((each) => each.name === name);
  if (!tool) return { issues: [{ message: `There is no tool "${name}".` }] };
  const result = ((tool.validator ?? tool.parameters) as StandardSchema)?.["~standard"]?.validate?.(args);
  check(!(result instanceof Promise), `The schema of the tool "${name}" must validate synchronously.`);
  return (
    result && (result.issues ? { issues: issuesOf(result) } : { args: result.value as NonNullable<unknown> })
  );
}

/** Makes a call that does not fit its tool invalid, in its chunk and in all that follow. */
export function checkCall(record: ChunkRecord, info: PartInfo, tools: readonly Tool[]): PartInfo {
  const isNew = record.type === ChunkType.toolCall && !info.isCustom;
  const verdict = isNew ? verdictOn(toolCallOf(info, record.text), tools) : record.previousInfo?.verdict;
  return verdict ? { ...info, verdict, ...(verdict.issues && { state: PartState.invalid }) } : info;
}
