import type { ToolExecutionRequest } from "../model/ai-message.js";
import type { ChatMessage } from "../model/messages.js";

/** The calls and approval requests of the last answer that no message after it answers. */
export function waitingCallsOf(messages: readonly ChatMessage[]): ToolExecutionRequest[] {
  const at = messages.findLastIndex(({ role }) => role !== "tool");
  const answer = messages[at];
  if (answer?.role !== "assistant" || answer.metadata?.ending) return [];
  const answered = messages.slice(at + 1).map(({ id }) => id);
  const approvals = answer.parts.flatMap((part) => part.approvalRequest ?? []);
  return [...answer.toolCalls, ...approvals].filter(({ id }) => !answered.includes(id));
}
