// The calls of a chat's last answer, as the server and the page both see them.
import { type AiMessage, requestsIn, type ToolExecutionRequest } from "../model/ai-message.js";
import type { SchemaIssue } from "../model/error.js";

/** A call as the model made it. `args` is its parsed JSON, or its free text, and is not yet validated. */
export interface MadeCall extends ToolExecutionRequest {
  readonly args: unknown;
  readonly approvalToken?: string;
}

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

/** What the model is told, so that it can try again. */
export function invalidCallText(issues: readonly SchemaIssue[]): string {
  const lines = issues.map(({ message, path }) => (path?.length ? `${path.join(".")}: ${message}` : message));
  return `The call is invalid: ${lines.join("; ")}`;
}
