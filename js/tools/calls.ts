// The calls of a chat's last answer, as the server and the page both see them.
import type { Tool } from "../decode/tool-check.js";
import { type AiMessage, requestsIn, type ToolExecutionRequest } from "../model/ai-message.js";
import type { SchemaIssue } from "../model/error.js";
import { issuesOf, type StandardSchema, type Validation } from "../model/standard-schema.js";
import { isPromise } from "../read/source.js";

/** A call as the model made it. `args` is its parsed JSON, or its free text, and is not yet validated. */
export interface MadeCall extends ToolExecutionRequest {
  readonly args: unknown;
  readonly approvalToken?: string;
}

export type Checked = { args: unknown; issues?: undefined } | { issues: SchemaIssue[] };

/** Text that is no JSON stays text. */
export function parseArgs(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function callsOf({ parts }: AiMessage): MadeCall[] {
  return parts.flatMap((part) =>
    requestsIn([part]).map((request) => {
      const { callKind, approvalToken } = part;
      const args = callKind ? request.arguments : parseArgs(request.arguments);
      return { ...request, args, ...(approvalToken && { approvalToken }) };
    }),
  );
}

export function toolFor<Each extends Tool & { namespace?: string | null | undefined }>(
  { name, namespace }: { name: string; namespace?: string | undefined },
  tools: readonly Each[],
): Each | undefined {
  return tools.find((tool) => tool.name === name && (tool.namespace ?? undefined) === namespace);
}

/** A promise only if the tool's schema is asynchronous. */
export function checkArgs(args: unknown, tool: Tool | undefined): Checked | Promise<Checked> {
  const schema = (tool?.validator ?? tool?.parameters) as Partial<StandardSchema> | undefined;
  const result = schema?.["~standard"]?.validate?.(args) ?? { value: args };
  const checkedOf = (each: Validation) => (each.issues ? { issues: issuesOf(each) } : { args: each.value });
  return isPromise(result) ? Promise.resolve(result).then(checkedOf) : checkedOf(result);
}

/** What the model is told, so that it can try again. */
export function invalidCallText(issues: readonly SchemaIssue[]): string {
  const lines = issues.map(({ message, path }) => (path?.length ? `${path.join(".")}: ${message}` : message));
  return `The call is invalid: ${lines.join("; ")}`;
}
