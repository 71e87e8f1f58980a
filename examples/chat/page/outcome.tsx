// What follows the last message: progress, or what went wrong and the way on, or the run's cost.
import type { ChatSnapshot, TokenUsage } from "llmweave/client";
import { CHAT_CHANGED, PROGRESS } from "../protocol.js";
import { errorText } from "./error-text.js";
import { closingNote, isBusy } from "./status.js";

interface NoticeProps {
  text: string;
  isError?: boolean;
  action: string;
  onAction(): void;
}

function Notice({ text, isError, action, onAction }: NoticeProps) {
  return (
    <div className={isError ? "notice error" : "notice"}>
      <p role={isError ? "alert" : undefined}>{text}</p>
      <button type="button" className="button" onClick={onAction}>
        {action}
      </button>
    </div>
  );
}

function Usage({ usage }: { usage: TokenUsage }) {
  const { inputTokenCount = "?", outputTokenCount = "?", incomplete } = usage;
  return (
    <p className="usage">
      {incomplete && "At least "}
      {inputTokenCount} tokens in, {outputTokenCount} out
    </p>
  );
}

export function Outcome({ snapshot, onRetry }: { snapshot: ChatSnapshot; onRetry(): void }) {
  const { error, events, usage } = snapshot;
  if (isBusy(snapshot)) {
    const progress = events.findLast(({ event }) => event === PROGRESS)?.data ?? "Connecting";
    return <p className="progress">{String(progress)}</p>;
  }
  if (error?.providerCode === CHAT_CHANGED) {
    const text = "This page is out of date: the chat changed in another tab, or while the server was away.";
    return <Notice isError text={text} action="Reload" onAction={() => location.reload()} />;
  }
  const text = error ? errorText(error) : closingNote(snapshot);
  return (
    <>
      {text && <Notice isError={!!error} text={text} action="Retry" onAction={onRetry} />}
      {usage && <Usage usage={usage} />}
    </>
  );
}
