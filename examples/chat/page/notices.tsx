// What went wrong, and the way on.
import { useEffect, useState } from "react";
import { Button } from "./button.js";
import type { Standing } from "./state/session.js";
import { type Note, REFUSALS, TROUBLES, waitText } from "./words.js";

function Countdown({ until }: { until: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <span role="timer">
      {" "}
      {now < until ? `Try again ${waitText(until - now)}.` : "You can try again now."}
    </span>
  );
}

/** With `onRetry`, it is the chat's last. */
export function Notice({ note, onRetry }: { note: Note; onRetry?(): void }) {
  const { text, isError, retryAt } = note;
  return (
    <div className={isError && onRetry ? "notice error" : "notice"}>
      <p>
        <span role={isError && onRetry ? "alert" : undefined}>{text}</span>
        {onRetry && retryAt && <Countdown until={retryAt} />}
      </p>
      {onRetry && <Button onPress={onRetry}>Retry</Button>}
    </div>
  );
}

/** About the page's own server, where the notices among the messages are about answers. */
export function ServerNotice({ standing: { trouble, refusal, isSaved } }: { standing: Standing }) {
  const sentences = [
    trouble ? TROUBLES[trouble] : refusal && REFUSALS[refusal],
    refusal && "Nothing was sent.",
    trouble && "The page keeps trying.",
    !isSaved && "This chat is not saved yet: the database refuses it. The server keeps trying.",
  ].filter(Boolean);
  if (!sentences.length) return null;
  return (
    <p role="alert" className="notice server">
      {sentences.join(" ")}
    </p>
  );
}
