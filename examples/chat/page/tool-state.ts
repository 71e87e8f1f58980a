// How far a tool call has come, from its answer and the messages after that.
import type { AiMessage, Part, ToolExecutionResultMessage } from "llmweave/client";

/** Of an answer: its run is under way, it waits for the user, or neither. */
export type Phase = "running" | "waiting" | "over";

export type CallState =
  | "writing"
  | "pending"
  | "asking"
  | "approved"
  | "denied"
  | "done"
  | "failed"
  | "stopped"
  | "invalid"
  | "skipped"
  | "unfinished";

export interface Call {
  id: string;
  name: string;
  argsText: string;
  state: CallState;
  result: string | undefined;
}

function stateOf(
  part: Part,
  ending: unknown,
  reply: ToolExecutionResultMessage | undefined,
  phase: Phase,
): CallState {
  if (reply?.approved === false) return "denied";
  if (reply?.approved) return phase === "over" ? "unfinished" : "approved";
  if (reply) return reply.isError ? "failed" : "done";
  if (ending) return ending === "stopped" ? "stopped" : "unfinished";
  if (part.invalidFunctionCall) return "invalid";
  if (part.partialFunctionCall) return "writing";
  if (phase === "over") return "skipped";
  return phase === "waiting" ? "asking" : "pending";
}

export function callOf(
  part: Part,
  answer: AiMessage,
  replies: readonly ToolExecutionResultMessage[],
  phase: Phase,
): Call | undefined {
  const unparsed = part.partialFunctionCall ?? part.invalidFunctionCall;
  const call = part.functionCall ?? unparsed;
  if (!call) return undefined;
  const { id = "", name = "" } = call;
  // An approval comes first, and then the result.
  const reply = replies.findLast((message) => message.id === id);
  return {
    id,
    name,
    argsText: part.argsText ?? unparsed?.argsText ?? "",
    state: stateOf(part, answer.metadata?.ending, reply, phase),
    result: reply?.approved === false ? undefined : reply?.text,
  };
}
