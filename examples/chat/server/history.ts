// What a page may change in a chat. The server's messages are the truth, and the page can only add its own.
import { type AiMessage, type ChatMessage, ToolExecutionResultMessage, UserMessage } from "llmweave";
import { z } from "zod";
import { IMAGE_TYPES, isDecision } from "../protocol.js";
import { waitingCalls } from "./calls.js";

const text = z.object({ text: z.string().regex(/\S/) });
const image = z.object({
  inlineData: z.object({
    mimeType: z.enum(IMAGE_TYPES),
    data: z.string().regex(/^[A-Za-z0-9+/]+=*$/),
    displayName: z.string().exactOptional(),
  }),
});
const id = z.string().min(1).max(1000);
const question = z.object({ role: z.literal("user"), id, parts: z.union([text, image]).array().min(1) });
const decision = z.object({ role: z.literal("tool"), id, approved: z.boolean(), text: z.literal("") });

export const changeSchema = z.object({
  seen: z.string(),
  keep: z.int().min(0),
  add: z.discriminatedUnion("role", [question, decision]).array(),
});

type Change = z.infer<typeof changeSchema>;

export interface Plan {
  /** What the run answers. */
  history: readonly ChatMessage[];
  /** For Retry: the answer that holds until there is a new one. */
  replaces?: AiMessage;
  /** A question was edited, and what followed it is gone. */
  isEdit?: boolean;
}

/** A page sends its last messages again with a retry. */
function isSame(stored: ChatMessage | undefined, sent: Change["add"][number]): boolean {
  if (stored?.id !== sent.id) return false;
  return stored.role === "tool" ? sent.role === "tool" && isDecision(stored) : stored.role === sent.role;
}

/**
 * A page may drop the last answer, to retry; put a question in the place of another; or add questions, and
 * decisions on waiting calls. Anything else gives undefined.
 */
export function planChange(stored: readonly ChatMessage[], { keep, add }: Change): Plan | undefined {
  if (keep > stored.length) return undefined;
  const firstNew = add.findIndex((sent, index) => !isSame(stored[keep + index], sent));
  const added = firstNew < 0 ? [] : add.slice(firstNew);
  const history = stored.slice(0, keep + add.length - added.length);
  const [dropped, ...droppedLater] = stored.slice(history.length);

  if (dropped?.role === "assistant")
    return history.length && !added.length && !droppedLater.length
      ? { history, replaces: dropped }
      : undefined;
  if (dropped && (dropped.role !== "user" || added[0]?.role !== "user")) return undefined;

  for (const sent of added) {
    if (sent.role === "user") {
      history.push(new UserMessage({ id: sent.id, parts: sent.parts }));
      continue;
    }
    const call = waitingCalls(history).find(({ id }) => id === sent.id);
    if (!call) return undefined;
    history.push(
      new ToolExecutionResultMessage({ id: call.id, toolName: call.name, approved: sent.approved }),
    );
  }
  const last = history.at(-1);
  return last && last.role !== "assistant" ? { history, isEdit: droppedLater.length > 0 } : undefined;
}
