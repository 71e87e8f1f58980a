// The message box. Send and Stop each keep their place, so a late or second click never hits the other.
import { type RefObject, useEffect, useSyncExternalStore } from "react";
import { Button } from "./button.js";
import { QuestionForm } from "./question-form.js";
import { type Draft, isBlank, type Question } from "./state/draft.js";

interface Props {
  draft: Draft;
  inputRef: RefObject<HTMLTextAreaElement | null>;
  isBusy: boolean;
  onSend(question: Question): boolean;
  onStop(): void;
}

export function Composer({ draft, inputRef, isBusy, onSend, onStop }: Props) {
  const question = useSyncExternalStore(draft.subscribe, draft.getSnapshot);
  const canSend = !isBusy && !isBlank(question);

  useEffect(() => inputRef.current?.focus(), [inputRef]);

  function submit() {
    if (canSend && onSend(question)) draft.set({ text: "", images: [] });
  }

  return (
    <QuestionForm
      label="Message"
      question={question}
      inputRef={inputRef}
      onChange={(changes) => draft.set(changes)}
      onSubmit={submit}
    >
      <Button isOff={!isBusy} onPress={onStop}>
        Stop
      </Button>
      <Button look="primary" isOff={!canSend} onPress={submit}>
        Send
      </Button>
    </QuestionForm>
  );
}
