import type { JsonSchema } from "../model/json-schema.js";
import type { StandardSchema } from "../model/standard-schema.js";
import type { ToolSpecificationOptions } from "../request/tools.js";

/** What a tool's `execute` is given beside the arguments. */
export interface ToolContext {
  /** The call's. A tool that must not run twice, on a server of several processes, can tell by it. */
  id: string;
  /** Aborts when the run is stopped. */
  signal: AbortSignal;
}

type ArgsOfSchema<Schema> = Schema extends StandardSchema<infer Args> ? Args : unknown;

interface Behaviour<Args> {
  /** Returns text, parts, an MCP result or any JSON. Without it, the call waits for the client. */
  execute?(args: Args, context: ToolContext): unknown;
  /** The call waits until the user has approved it. */
  needsApproval?: boolean | ApprovalTest<Args>["test"] | undefined;
}

/** As a method, so that a tool with typed arguments is also a `ToolDefinition` of any. */
interface ApprovalTest<Args> {
  test(args: Args): boolean | PromiseLike<boolean>;
}

/** A tool's specification, with what `runTools` needs to run it. */
export type ToolDefinition<Name = string, Schema = StandardSchema | JsonSchema> = Omit<
  ToolSpecificationOptions,
  "name" | "parameters"
> & { name: Name; parameters?: Schema } & Behaviour<ArgsOfSchema<Schema>>;

/**
 * Returns the tool as it is, with the types of its name and arguments. A tool that is written inside
 * the call of `runTools` or `createChat` has them anyway.
 *
 * @example
 * const weather = defineTool({
 *   name: "weather",
 *   parameters: z.object({ city: z.string() }),
 *   execute: ({ city }) => forecastFor(city),
 * });
 */
export function defineTool<
  const Name extends string,
  Schema extends StandardSchema | JsonSchema = JsonSchema,
>(tool: ToolDefinition<Name, Schema>): ToolDefinition<Name, Schema> {
  return tool;
}
