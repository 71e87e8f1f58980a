// The page: a view of the chat's snapshot.
import { useCallback, useEffect, useRef, useSyncExternalStore } from "react";
import { Announcer } from "./announcer.js";
import { Composer } from "./composer.js";
import { Header } from "./header.js";
import { ServerNotice } from "./notices.js";
import type { Send } from "./question.js";
import { ScriptedNote } from "./scripted-note.js";
import { isBusy, type Session } from "./state/session.js";
import { Transcript } from "./transcript.js";
import { useFollow } from "./use-follow.js";

export function App({ session }: { session: Session }) {
  const { id, chat, draft, stop, decide } = session;
  const snapshot = useSyncExternalStore(chat.subscribe, chat.getSnapshot);
  const standing = useSyncExternalStore(session.standing.subscribe, session.standing.getSnapshot);
  const { model, isSettling } = standing;
  const busy = isBusy(snapshot);
  const input = useRef<HTMLTextAreaElement>(null);
  const { scroller, content, onScroll, follow } = useFollow();

  useEffect(() => {
    function stopOnEscape({ key, isComposing }: KeyboardEvent) {
      // In an input method or an open menu, Escape has a job already.
      if (key === "Escape" && !isComposing && !document.querySelector(":popover-open")) stop();
    }
    if (busy) addEventListener("keydown", stopOnEscape);
    return () => removeEventListener("keydown", stopOnEscape);
  }, [busy, stop]);

  const send: Send = useCallback(
    (question, at) => {
      if (!session.send(question, at)) return false;
      follow();
      // An editor goes away, and would take the focus with it.
      if (at !== undefined) input.current?.focus();
      return true;
    },
    [session, follow],
  );

  function retry() {
    session.retry();
    input.current?.focus();
  }

  return (
    <>
      <Header chatId={id} modelName={model?.name} />
      <main ref={scroller} onScroll={onScroll} aria-busy={busy || isSettling || !model}>
        <div ref={content} className="transcript">
          {model && (
            <Transcript {...{ snapshot, standing, draft }} onSend={send} onDecide={decide} onRetry={retry} />
          )}
        </div>
      </main>
      <footer>
        <ServerNotice standing={standing} />
        {model?.isScripted && <ScriptedNote isBusy={busy} onSend={(text) => send({ text, images: [] })} />}
        {model && <Composer draft={draft} inputRef={input} isBusy={busy} onSend={send} onStop={stop} />}
      </footer>
      <Announcer snapshot={snapshot} isSettling={isSettling} />
    </>
  );
}
