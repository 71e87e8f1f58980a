// The calls of a chat's last answer: which wait for the user, and which the user has approved.
import {
  type AiMessage,
  type ChatMessage,
  LlmResponse,
  runTools,
  type ToolDefinition,
  type ToolExecutionRequest,
  ToolExecutionResultMessage,
} from "llmweave";

const MAY_HAVE_RUN = "This call was interrupted. It may have run, and will not be run again.";

function lastAnswer(messages: readonly ChatMessage[]) {
  const at = messages.findLastIndex(({ role }) => role === "assistant");
  const answer = messages[at] as AiMessage | undefined;
  const later = messages.slice(at + 1);
  const replies = later.filter((message) => message.role === "tool");
  return {
    answer,
    isPassedOver: !!answer?.metadata?.ending || replies.length < later.length,
    replyTo: ({ id }: ToolExecutionRequest) => replies.findLast((reply) => reply.id === id),
  };
}

export function waitingCalls(messages: readonly ChatMessage[]): ToolExecutionRequest[] {
  const { answer, isPassedOver, replyTo } = lastAnswer(messages);
  return answer && !isPassedOver ? answer.toolCalls.filter((call) => !replyTo(call)) : [];
}

/** Those that have no result yet. */
function approvedCalls(messages: readonly ChatMessage[]): ToolExecutionRequest[] {
  const { answer, replyTo } = lastAnswer(messages);
  return answer?.toolCalls.filter((call) => replyTo(call)?.approved) ?? [];
}

/** For a run that has been cut off. Without a result, an approved call would run again with the next one. */
export function withApprovalsClosed(messages: readonly ChatMessage[]): ChatMessage[] {
  const results = approvedCalls(messages).map(
    ({ id, name }) =>
      new ToolExecutionResultMessage({ id, toolName: name, text: MAY_HAVE_RUN, isError: true }),
  );
  return [...messages, ...results];
}

/**
 * `runTools` trusts a waiting call only by the token that it gave it. A stored call has the token of an
 * earlier process, or none, but it comes from the database and not from a page. So it gets a new one: the
 * answer is played back as a model's turn in which every call needs approval, and nothing runs.
 */
export async function withCallsSigned(messages: readonly ChatMessage[], tools: readonly ToolDefinition[]) {
  const { answer } = lastAnswer(messages);
  if (!answer || !(approvedCalls(messages).length || waitingCalls(messages).length)) return messages;
  const turn = new LlmResponse({ content: { parts: [...answer.parts] }, finishKind: "TOOL_EXECUTION" });
  const playback = runTools(() => turn, {
    messages: [{ role: "user", text: "Sign these." }],
    tools: tools.map((tool) => ({ ...tool, needsApproval: true })),
  });
  await playback.final();
  const { parts } = playback.messages()[0] as AiMessage;
  return messages.map((message) => (message === answer ? answer.toBuilder().parts(parts).build() : message));
}
