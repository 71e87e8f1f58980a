// What a page may change in a chat. The stored messages are the truth, and the page's are a claim.
import { isDeepStrictEqual } from "node:util";
import {
  type ChatMessage,
  type ToolExecutionRequest,
  ToolExecutionResultMessage,
  UserMessage,
} from "llmweave";
import { z } from "zod";

export interface RunInput {
  history: readonly ChatMessage[];
  /** Only those that this request approved, so no call is run a second time. */
  approvedCalls: readonly ToolExecutionRequest[];
}

const question = z.object({
  role: z.literal("user"),
  parts: z.tuple([z.object({ text: z.string().regex(/\S/) })]),
});
const decision = z.object({
  role: z.literal("tool"),
  id: z.string(),
  approved: z.boolean(),
  text: z.literal(""),
});
const addition = z.discriminatedUnion("role", [question, decision]);

/** The valid calls of the last answer that nothing has answered. An answer that is not whole has none. */
export function waitingCalls(messages: readonly ChatMessage[]): ToolExecutionRequest[] {
  const at = messages.findLastIndex(({ role }) => role !== "tool");
  const answer = messages[at];
  if (answer?.role !== "assistant" || answer.metadata?.ending) return [];
  const replies = messages.slice(at + 1);
  return answer.toolCalls.filter((call) => !replies.some(({ id }) => id === call.id));
}

/** The page gives a question its id, and times an answer itself. */
function contentOf(message: unknown): unknown {
  const { id, metadata, ...content } = JSON.parse(JSON.stringify(message ?? {}));
  return content.role === "tool" ? { id, ...content } : content;
}

function sharedLength(stored: readonly ChatMessage[], sent: readonly unknown[]): number {
  const at = stored.findIndex(
    (message, index) => !isDeepStrictEqual(contentOf(message), contentOf(sent[index])),
  );
  return at < 0 ? stored.length : at;
}

/**
 * A page may drop the last answer, to retry. Or it may add questions, and decisions on waiting calls.
 * Anything else gives undefined: the page is out of date, or is lying.
 */
export function acceptMessages(
  stored: readonly ChatMessage[],
  sent: readonly unknown[],
): RunInput | undefined {
  const history = stored.slice(0, sharedLength(stored, sent));
  const added = addition.array().safeParse(sent.slice(history.length)).data;
  const dropped = stored.slice(history.length);
  const isRetry = dropped.length === 1 && dropped[0]?.role === "assistant" && !added?.length;
  if (!added || (dropped.length && !isRetry)) return undefined;

  let approvedCalls: ToolExecutionRequest[] = [];
  for (const message of added) {
    if (message.role === "user") {
      history.push(new UserMessage(message.parts));
      // A result must follow its call, and now it cannot.
      approvedCalls = [];
      continue;
    }
    const { id, approved } = message;
    const call = waitingCalls(history).find((waiting) => waiting.id === id);
    if (!call) return undefined;
    history.push(new ToolExecutionResultMessage({ id, toolName: call.name, approved }));
    if (approved) approvedCalls.push(call);
  }
  const last = history.at(-1);
  return last && last.role !== "assistant" ? { history, approvedCalls } : undefined;
}
