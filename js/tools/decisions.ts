// What the user has decided about calls that waited for approval.
import { type ChatMessage, ToolExecutionResultMessage } from "../model/messages.js";
import { callsOf, type MadeCall } from "./calls.js";
import { errorResultOf } from "./result.js";

const DECLINED = "The user declined this call.";
const STOPPED = "The user stopped this call. It may have begun, and was not run again.";

/** The calls of a chat's last answer that have no result. */
export interface OpenCalls {
  readonly approved: MadeCall[];
  /** The results of calls that are denied, or whose approval the user has taken back. */
  readonly refused: ToolExecutionResultMessage[];
  readonly undecided: MadeCall[];
  /** The user has written again, or the answer is not whole, so nothing waits any longer. */
  readonly isPassedOver: boolean;
}

/** A denial as the model is told it. Its own text is the user's reason. */
function declined(denial: ToolExecutionResultMessage): ToolExecutionResultMessage {
  if (denial.text.startsWith(DECLINED)) return denial;
  const text = denial.text ? `${DECLINED} Reason: ${denial.text}` : DECLINED;
  return new ToolExecutionResultMessage({ ...denial, text });
}

function repliesByCall(messages: readonly ChatMessage[]): Map<unknown, ToolExecutionResultMessage[]> {
  const byCall = new Map<unknown, ToolExecutionResultMessage[]>();
  for (const message of messages) {
    if (message.role !== "tool") continue;
    const replies = byCall.get(message.id) ?? [];
    replies.push(message);
    byCall.set(message.id, replies);
  }
  return byCall;
}

export function openCallsOf(messages: readonly ChatMessage[]): OpenCalls {
  const at = messages.findLastIndex(({ role }) => role === "assistant");
  const answer = messages[at];
  const later = messages.slice(at + 1);
  const ending = answer?.metadata?.ending;
  const hasWrittenAgain = later.some(({ role }) => role === "user");
  const isPassedOver = Boolean(ending) || hasWrittenAgain;
  // To press Stop and then write something else takes an approval back. To retry does not.
  const isTakenBack = ending === "stopped" && hasWrittenAgain;
  const open: OpenCalls = { approved: [], refused: [], undecided: [], isPassedOver };
  const byCall = repliesByCall(later);
  for (const call of answer?.role === "assistant" ? callsOf(answer) : []) {
    const replies = byCall.get(call.id) ?? [];
    if (replies.some(({ approved, text }) => approved === undefined || text.startsWith(DECLINED))) continue;
    const denial = replies.find(({ approved }) => !approved);
    if (denial)
      open.refused.push(declined(new ToolExecutionResultMessage({ toolName: call.name, ...denial })));
    else if (!replies.length) open.undecided.push(call);
    else if (isTakenBack) open.refused.push(errorResultOf(call, STOPPED));
    else open.approved.push(call);
  }
  return open;
}

/** The history in which each denied call has one reply, which says that the user declined. */
export function withDenialsExplained(messages: readonly ChatMessage[]): ChatMessage[] {
  /** Not a provider's own requests for approval, whose denial it words itself. */
  let callIds = new Set<unknown>();
  const denied = new Set<unknown>();
  return messages.flatMap((message) => {
    if (message.role === "assistant") {
      callIds = new Set(message.toolCalls.map(({ id }) => id));
      denied.clear();
    }
    if (message.role !== "tool" || message.approved !== false || !callIds.has(message.id)) return message;
    if (denied.has(message.id)) return [];
    denied.add(message.id);
    return declined(message);
  });
}
