// The chat's messages. A tool's result is shown with its call.
import type { ChatMessage, ChatSnapshot, ToolExecutionResultMessage } from "llmweave/client";
import { Answer } from "./answer.js";
import { isBusy } from "./status.js";
import type { Decide } from "./tool-call.js";

function repliesAfter(messages: readonly ChatMessage[], index: number): ToolExecutionResultMessage[] {
  const replies: ToolExecutionResultMessage[] = [];
  for (let next = messages[++index]; next?.role === "tool"; next = messages[++index]) replies.push(next);
  return replies;
}

export function Transcript({ snapshot, onDecide }: { snapshot: ChatSnapshot; onDecide: Decide }) {
  const { messages, status } = snapshot;
  if (!messages.length) {
    return (
      <div className="welcome">
        <h2>What shall we do?</h2>
        <p>The assistant can read the clock, and save a note if you approve.</p>
      </div>
    );
  }
  const latest = messages.findLastIndex(({ role }) => role !== "tool");
  const latestPhase = isBusy(snapshot) ? "running" : status === "waiting" ? "waiting" : "over";
  // Messages come and go only at the end, so a position is a stable key.
  return messages.map((message, index) => {
    if (message.role === "user") {
      return (
        <p key={index} className="question">
          {message.text}
        </p>
      );
    }
    if (message.role !== "assistant") return null;
    return (
      <Answer
        key={index}
        message={message}
        replies={repliesAfter(messages, index)}
        phase={index === latest ? latestPhase : "over"}
        isLast={index === messages.length - 1}
        onDecide={onDecide}
      />
    );
  });
}
