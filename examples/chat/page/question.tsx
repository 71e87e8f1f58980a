// A question in the chat, which the user can edit and ask again.
import type { UserMessage } from "llmweave/client";
import { memo, useRef, useSyncExternalStore } from "react";
import { flushSync } from "react-dom";
import { Button } from "./button.js";
import { InlineFile } from "./media.js";
import { QuestionForm } from "./question-form.js";
import { type Draft, isBlank, type Question, questionOf } from "./state/draft.js";

export type Send = (question: Question, at?: number) => boolean;

interface Props {
  message: UserMessage;
  /** Its place among the messages. */
  at: number;
  draft: Draft;
  isBusy: boolean;
  onSend: Send;
}

function focus(input: HTMLTextAreaElement | null): void {
  input?.focus();
  input?.setSelectionRange(input.value.length, input.value.length);
}

export const QuestionView = memo(({ message, at, draft, isBusy, onSend }: Props) => {
  const { id = "" } = message;
  const edit = useSyncExternalStore(draft.subscribe, () => draft.getSnapshot().edits[id]);
  const editButton = useRef<HTMLButtonElement>(null);
  const asked = questionOf(message);

  function cancel() {
    flushSync(() => draft.edit(id));
    editButton.current?.focus();
  }

  if (edit) {
    const edited = { ...asked, ...edit };
    const canSend = !isBusy && !isBlank(edited);
    const submit = () => canSend && onSend(edited, at);
    return (
      <QuestionForm
        label="Question"
        question={edited}
        inputRef={focus}
        onChange={(changes) => draft.edit(id, changes)}
        onSubmit={submit}
      >
        <Button onPress={cancel}>Cancel</Button>
        <Button look="primary" isOff={!canSend} onPress={submit}>
          Ask again
        </Button>
      </QuestionForm>
    );
  }
  return (
    <div className="asked">
      <Button ref={editButton} look="quiet" isOff={isBusy} onPress={() => draft.edit(id, {})}>
        Edit
      </Button>
      <div className="question">
        {asked.images.map((image, index) => (
          <InlineFile key={index} {...image} />
        ))}
        {asked.text}
      </div>
    </div>
  );
});
