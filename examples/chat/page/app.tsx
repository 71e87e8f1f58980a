// The page: a view of the chat's snapshot.
import { useEffect, useRef, useSyncExternalStore } from "react";
import { Announcer } from "./announcer.js";
import { Composer } from "./composer.js";
import { Header } from "./header.js";
import { Outcome } from "./outcome.js";
import { ScriptedNote } from "./scripted-note.js";
import type { Session } from "./session.js";
import { isBusy } from "./status.js";
import { Transcript } from "./transcript.js";
import { useFollow } from "./use-follow.js";

export function App({ session }: { session: Session }) {
  const { id, chat, model, stop } = session;
  const snapshot = useSyncExternalStore(chat.subscribe, chat.getSnapshot);
  const busy = isBusy(snapshot);
  const input = useRef<HTMLTextAreaElement>(null);
  const scroller = useFollow();

  useEffect(() => {
    function stopOnEscape({ key, isComposing }: KeyboardEvent) {
      // In an input method or an open menu, Escape has a job already.
      if (key === "Escape" && !isComposing && !document.querySelector(":popover-open")) stop();
    }
    if (busy) addEventListener("keydown", stopOnEscape);
    return () => removeEventListener("keydown", stopOnEscape);
  }, [busy, stop]);

  /** False if a run is under way. */
  function send(text: string): boolean {
    if (!chat.send(text)) return false;
    scroller.follow();
    return true;
  }

  function retry() {
    chat.retry();
    // The button goes away, and would take the focus with it.
    input.current?.focus();
  }

  return (
    <>
      <Header chatId={id} modelName={model.name} />
      <main ref={scroller.ref} onScroll={scroller.onScroll}>
        <Transcript snapshot={snapshot} onDecide={chat.answer} />
        <Outcome snapshot={snapshot} onRetry={retry} />
      </main>
      <footer>
        {model.isScripted && <ScriptedNote isBusy={busy} onSend={send} />}
        <Composer inputRef={input} isBusy={busy} onSend={send} onStop={stop} />
      </footer>
      <Announcer snapshot={snapshot} />
    </>
  );
}
