// One turn of the model, part by part.
import type { AiMessage, Part, ToolExecutionResultMessage } from "llmweave/client";
import { memo } from "react";
import { Link, Markdown } from "./markdown.js";
import { endingNote } from "./status.js";
import { type Decide, ToolCall } from "./tool-call.js";
import { callOf, type Phase } from "./tool-state.js";

interface Props {
  message: AiMessage;
  /** The decisions and results that follow it. */
  replies: readonly ToolExecutionResultMessage[];
  phase: Phase;
  /** The last message's note is shown by `Outcome`, beside Retry. */
  isLast: boolean;
  onDecide: Decide;
}

function PartView({ part, message, replies, phase, onDecide }: Props & { part: Part }) {
  const call = callOf(part, message, replies, phase);
  if (call) return <ToolCall call={call} onDecide={onDecide} />;
  const text = part.text ?? part.refusal;
  if (!text) return null;
  if (!part.thought) return <Markdown text={text} />;
  return (
    <details className="thinking" open>
      <summary>Thinking</summary>
      <Markdown text={text} />
    </details>
  );
}

function Sources({ parts }: { parts: readonly Part[] }) {
  const citations = parts.flatMap((part) => part.citations ?? []);
  const sources = new Map(citations.map((citation) => [citation.url ?? citation.title, citation]));
  if (!sources.size) return null;
  return (
    <ul className="sources" aria-label="Sources">
      {Array.from(sources, ([key = "", { url, title }]) => (
        <li key={key}>
          <Link href={url}>{title || url || "Source"}</Link>
        </li>
      ))}
    </ul>
  );
}

function AnswerView(props: Props) {
  const { message, isLast } = props;
  const note = !isLast && endingNote(message);
  return (
    <article>
      {message.parts.map((part, index) => (
        <PartView key={index} part={part} {...props} />
      ))}
      <Sources parts={message.parts} />
      {note && <p className="notice">{note}</p>}
    </article>
  );
}

/** An unchanged message keeps its identity, and its replies only grow. So a frame draws one answer. */
export const Answer = memo(
  AnswerView,
  (before, after) =>
    before.message === after.message &&
    before.replies.length === after.replies.length &&
    before.phase === after.phase &&
    before.isLast === after.isLast,
);
