import type { ToolCall } from "../model/types.js";
import type { LlmResponseData } from "./llm-response.js";

type Turn<Call> = Pick<
  LlmResponseData,
  "dialect" | "finishKind" | "error" | "interrupted" | "cancelledToolCallIds"
> & { toolCalls?: readonly Call[] };

/** Whether the server waits for a call's result inside the turn. See core/src/aggregate/runnable.h. */
export function runsCallsInTurn({ dialect }: Pick<LlmResponseData, "dialect">): boolean {
  return dialect === "gemini-live";
}

/**
 * The calls that may run: those that the model finished and stood by. There are none until the turn has
 * ended, but on Gemini Live, which waits for their results inside the turn.
 *
 * @example
 * for (const call of runnableCalls(await stream.final())) await tools[call.name](call.args);
 */
export function runnableCalls<Call extends ToolCall>(
  response: Turn<Call>,
): Exclude<Call, { invalid: true }>[] {
  const { toolCalls = [], finishKind, error, interrupted, cancelledToolCallIds } = response;
  // The core marks each call. The ending counts too, for a snapshot and for what an earlier release stored.
  const hasAsked = finishKind === "TOOL_EXECUTION" || runsCallsInTurn(response);
  if (!hasAsked || error || interrupted) return [];
  const cancelled = new Set(cancelledToolCallIds);
  return toolCalls.filter(
    (call): call is Exclude<Call, { invalid: true }> =>
      !call.invalid && !call.withheld && !cancelled.has(call.id),
  );
}
