// One turn of the model, part by part.
import type { AiMessage, ToolExecutionResultMessage } from "llmweave/client";
import { Component, Fragment, memo } from "react";
import { OtherPart } from "./media.js";
import { Link } from "./text/elements.js";
import { Markdown } from "./text/markdown.js";
import { isProse, type Passage, passagesOf } from "./text/passages.js";
import { type Mark, type Source, sourcesOf } from "./text/sources.js";
import { type Decide, ToolCall } from "./tool-call.js";
import { callOf, type Phase } from "./tool-state.js";

interface Props {
  message: AiMessage;
  /** The decisions and results that follow it. */
  replies: readonly ToolExecutionResultMessage[];
  phase: Phase;
  /** Undefined while no call may be decided on. */
  onDecide: Decide | undefined;
}

function PassageView(props: Props & Passage & { marks: readonly Mark[] }) {
  const { part, start, marks, message, replies, phase, onDecide } = props;
  const call = callOf(part, message, replies, phase);
  if (call) return <ToolCall call={call} onDecide={onDecide} />;
  const text = part.text ?? part.refusal ?? part.transcript;
  const isGrowing = phase === "running";
  if (!text) return <OtherPart part={part} />;
  if (part.thought) {
    return (
      <details className="thinking" open>
        <summary>Thinking</summary>
        <Markdown text={text} isGrowing={isGrowing} />
      </details>
    );
  }
  const own = isProse(part) ? marks.filter(({ at }) => at > start && at <= start + text.length) : [];
  return (
    <Markdown
      text={text}
      isGrowing={isGrowing}
      marks={own.map((mark) => ({ ...mark, at: mark.at - start }))}
    />
  );
}

function Sources({ sources }: { sources: readonly Source[] }) {
  if (!sources.length) return null;
  return (
    <ol className="sources" aria-label="Sources">
      {sources.map(({ number, url, label }) => (
        <li key={number}>
          [{number}] <Link href={url}>{label}</Link>
        </li>
      ))}
    </ol>
  );
}

function AnswerView(props: Props) {
  const { sources, marks } = sourcesOf(props.message);
  const passages = passagesOf(props.message.parts);
  const lastText = passages.findLast(({ part }) => isProse(part)) ?? passages.at(-1);
  return (
    <article>
      {passages.map((passage, index) => (
        <Fragment key={index}>
          <PassageView marks={marks} {...passage} {...props} />
          {passage === lastText && <Sources sources={sources} />}
        </Fragment>
      ))}
    </article>
  );
}

/** An answer that cannot be drawn is shown as plain text. React would otherwise blank the whole page. */
class GuardedAnswer extends Component<Props, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    if (!this.state.hasFailed) return <AnswerView {...this.props} />;
    return <article className="plain">{this.props.message.text}</article>;
  }
}

/** An unchanged message keeps its identity, and its replies only grow. So a frame draws one answer. */
export const Answer = memo(
  GuardedAnswer,
  (before, after) =>
    before.message === after.message &&
    before.replies.length === after.replies.length &&
    before.phase === after.phase &&
    before.onDecide === after.onDecide,
);
