import { frozenTree } from "../base/values.js";
import { type Tool, toolFor, type Verdict, verdictOn } from "../decode/tool-check.js";
import { LlmError } from "../model/error.js";
import type { ChatMessage } from "../model/messages.js";
import { isPromise } from "../read/source.js";
import { callsOf, invalidCallText, parseArgs } from "../tools/calls.js";
import type { WaitingCall } from "./types.js";

export interface WaitingCalls {
  /** The id of the message that has them. */
  readonly answerId: string | undefined;
  readonly calls: readonly WaitingCall[];
  /** A call does not fit its tool in the page, so nothing waits. */
  readonly error?: LlmError;
}

/** The calls and approval requests of the last answer that no message after it answers. */
function unanswered(messages: readonly ChatMessage[]): WaitingCalls {
  const at = messages.findLastIndex(({ role }) => role !== "tool");
  const answer = messages[at];
  if (answer?.role !== "assistant" || answer.metadata?.ending) return { answerId: undefined, calls: [] };
  const answered = new Set(messages.slice(at + 1).map(({ id }) => id));
  const own = callsOf(answer).map(({ approvalToken, ...call }) => ({
    ...call,
    needsApproval: !!approvalToken,
  }));
  const providers = answer.parts.flatMap(({ approvalRequest: request }) =>
    request ? { ...request, args: parseArgs(request.arguments), needsApproval: true } : [],
  );
  const calls = [...own, ...providers].filter(({ id }) => !answered.has(id));
  return { answerId: answer.id, calls: calls.map(frozenTree) };
}

/** The calls that wait, with the arguments that their schemas give. A promise only if one is asynchronous. */
export function waitingCallsOf(
  messages: readonly ChatMessage[],
  tools: readonly Tool[] = [],
): WaitingCalls | Promise<WaitingCalls> {
  const { answerId, calls } = unanswered(messages);

  function failed(error: LlmError): WaitingCalls {
    return { answerId, calls: [], error };
  }

  function schemaThrew(cause: unknown): WaitingCalls {
    return failed(new LlmError("A tool's schema threw.", { cause }));
  }

  function apply(results: readonly Verdict[]): WaitingCalls {
    const checked: WaitingCall[] = [];
    for (const [index, call] of calls.entries()) {
      const { args = call.args, issues } = results[index] as Verdict;
      if (issues) return failed(new LlmError(invalidCallText(issues), { kind: "malformed", issues }));
      checked.push(Object.freeze({ ...call, args }));
    }
    return { answerId, calls: checked };
  }

  try {
    const results = calls.map((call) => {
      const tool = toolFor(call, tools);
      return tool ? verdictOn(call.args, tool) : {};
    });
    return results.some(isPromise)
      ? Promise.all(results).then(apply, schemaThrew)
      : apply(results as Verdict[]);
  } catch (cause) {
    return schemaThrew(cause);
  }
}
