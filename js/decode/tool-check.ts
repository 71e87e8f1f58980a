import type { SchemaIssue } from "../model/error.js";
import { issuesOf, type StandardSchema, type Validation } from "../model/standard-schema.js";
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

/** The arguments as the tool's schema gives them, or why they do not fit. Empty if it has no schema. */
export interface Verdict {
  readonly args?: unknown;
  readonly issues?: SchemaIssue[];
}

type CallName = Pick<ToolCall, "name" | "namespace">;

/** A tool without a namespace stands for its name in any. */
export function toolFor<Each extends Tool>(
  { name, namespace }: CallName,
  tools: readonly Each[],
): Each | undefined {
  const named = tools.filter((tool) => tool.name === name);
  return named.find((tool) => tool.namespace === namespace) ?? named.find((tool) => !tool.namespace);
}

export function noSuchTool({ name, namespace }: CallName): SchemaIssue[] {
  return [{ message: `There is no tool "${namespace ? `${namespace}.` : ""}${name}".` }];
}

/** `input` is parsed JSON, or free text. A promise only if the tool's schema is asynchronous. */
export function verdictOn(input: unknown, tool: Tool): Verdict | Promise<Verdict> {
  const result = ((tool.validator ?? tool.parameters) as StandardSchema)?.["~standard"]?.validate?.(input);
  const verdictOf = (each: Validation) => (each.issues ? { issues: issuesOf(each) } : { args: each.value });
  if (result) return "then" in result ? Promise.resolve(result).then(verdictOf) : verdictOf(result);
  const lacksJson = tool.parameters && tool.kind !== "custom" && typeof input === "string";
  return lacksJson ? { issues: [{ message: `The tool "${tool.name}" takes JSON, not free text.` }] } : {};
}

function verdictOnPart(info: PartInfo, argsText: string, tools: readonly Tool[]): Verdict | Promise<Verdict> {
  const call = toolCallOf(info, argsText);
  const tool = toolFor(call, tools);
  if (!tool) return isBuiltIn(info) ? {} : { issues: noSuchTool(call) };
  return verdictOn(tool.kind === "custom" ? argsText : (call.args ?? argsText), tool);
}

/** Changes `info` in place, since the records that follow start from it. */
export function settleVerdict(info: PartInfo, verdict: Verdict): void {
  Object.assign(info, { verdict, pendingVerdict: undefined }, verdict.issues && { state: PartState.invalid });
}

/** Makes a call that does not fit its tool invalid, in its chunk and in all that follow. */
export function checkCall(record: ChunkRecord, info: PartInfo, tools: readonly Tool[]): PartInfo {
  const { type, text, previousInfo } = record;
  const verdict =
    type === ChunkType.toolCall
      ? verdictOnPart(info, text, tools)
      : (previousInfo?.pendingVerdict ?? previousInfo?.verdict);
  if (!verdict) return info;
  if (verdict instanceof Promise) {
    // Nothing else hears of a failure if the reader is synchronous, or has been closed.
    verdict.catch(() => {});
    return { ...info, pendingVerdict: verdict };
  }
  const checked = { ...info };
  settleVerdict(checked, verdict);
  return checked;
}
