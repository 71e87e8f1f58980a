// The chat's messages, question by question. A tool's result is shown with its call.
import type { ChatMessage, ChatSnapshot, ToolExecutionResultMessage } from "llmweave/client";
import { Fragment } from "react";
import { Answer } from "./answer.js";
import { Button } from "./button.js";
import { Notice } from "./notices.js";
import { QuestionView, type Send } from "./question.js";
import type { Draft } from "./state/draft.js";
import { isBusy, type Standing, shownMessages } from "./state/session.js";
import type { Decide } from "./tool-call.js";
import { Usage } from "./usage.js";
import { closingNote, noteOn } from "./words.js";

interface Props {
  snapshot: ChatSnapshot;
  standing: Standing;
  draft: Draft;
  onSend: Send;
  onDecide: Decide;
  onRetry(): void;
}

/** A result can come after a later question. */
function repliesAfter(messages: readonly ChatMessage[], index: number): ToolExecutionResultMessage[] {
  const replies: ToolExecutionResultMessage[] = [];
  for (let next = messages[++index]; next && next.role !== "assistant"; next = messages[++index])
    if (next.role === "tool") replies.push(next);
  return replies;
}

/** Those since the last question, up to `index`. */
function answersUpTo(messages: readonly ChatMessage[], index: number) {
  let first = index;
  while (first > 0 && messages[first]?.role !== "user") first--;
  return messages.slice(first, index + 1).filter((message) => message.role === "assistant");
}

/** Below the last message: progress, or what went wrong and the way on. */
function End({ snapshot, standing, onRetry }: Props) {
  const { messages, status, isReconnecting } = snapshot;
  if (isBusy(snapshot)) {
    const text = isReconnecting ? "Reconnecting" : status === "sending" ? "Sending" : "Answering";
    return <p className="progress">{text}</p>;
  }
  const note = closingNote(snapshot, standing.isSettling);
  return (
    <>
      {note && <Notice note={note} onRetry={onRetry} />}
      <div className="closing">
        <Usage answers={answersUpTo(messages, messages.length - 1)} />
        {!note && status === "ready" && (
          <Button look="quiet" onPress={onRetry}>
            Regenerate
          </Button>
        )}
      </div>
    </>
  );
}

export function Transcript(props: Props) {
  const { snapshot, standing, draft, onSend, onDecide } = props;
  const messages = shownMessages(snapshot, standing);
  if (!messages.length) {
    return (
      <div className="welcome">
        <h2>What shall we do?</h2>
        <p>The assistant can read the clock, and save a note if you approve.</p>
      </div>
    );
  }
  const busy = isBusy(snapshot);
  const latest = messages.findLastIndex(({ role }) => role !== "tool");
  const latestPhase = busy ? "running" : snapshot.status === "waiting" ? "waiting" : "over";
  const decide = latestPhase === "waiting" && !standing.isPausing ? onDecide : undefined;

  function viewOf(message: ChatMessage, index: number) {
    if (message.role === "user")
      return <QuestionView message={message} at={index} draft={draft} isBusy={busy} onSend={onSend} />;
    if (message.role !== "assistant") return null;
    const replies = repliesAfter(messages, index);
    const isLatest = index === latest;
    return (
      <Answer
        message={message}
        replies={replies}
        phase={isLatest ? latestPhase : "over"}
        onDecide={isLatest ? decide : undefined}
      />
    );
  }

  return (
    <>
      {messages.map((message, index) => {
        const isBeforeQuestion = messages[index + 1]?.role === "user";
        const note = isBeforeQuestion && noteOn(message, false);
        return (
          <Fragment key={message.role === "tool" ? index : message.id}>
            {viewOf(message, index)}
            {note && <Notice note={note} />}
            {isBeforeQuestion && <Usage answers={answersUpTo(messages, index)} />}
          </Fragment>
        );
      })}
      <End {...props} />
    </>
  );
}
