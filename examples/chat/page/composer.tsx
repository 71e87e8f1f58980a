// The message box. Send and Stop each keep their place, so a late or second click never hits the other.
// They are aria-disabled, since a disabled button loses the focus.
import { type KeyboardEvent, type RefObject, type SyntheticEvent, useEffect, useState } from "react";

interface Props {
  inputRef: RefObject<HTMLTextAreaElement | null>;
  isBusy: boolean;
  onSend(text: string): boolean;
  onStop(): void;
}

export function Composer({ inputRef, isBusy, onSend, onStop }: Props) {
  const [draft, setDraft] = useState("");
  const canSend = !isBusy && draft.trim() !== "";

  useEffect(() => inputRef.current?.focus(), [inputRef]);

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (canSend && onSend(draft)) setDraft("");
  }

  function submitOnEnter(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  }

  return (
    <form className="composer" onSubmit={submit}>
      <textarea
        ref={inputRef}
        aria-label="Message"
        placeholder="Message"
        rows={1}
        value={draft}
        onChange={({ target }) => setDraft(target.value)}
        onKeyDown={submitOnEnter}
      />
      <button type="button" className="button" aria-disabled={!isBusy} onClick={() => isBusy && onStop()}>
        Stop
      </button>
      <button type="submit" className="button primary" aria-disabled={!canSend}>
        Send
      </button>
    </form>
  );
}
