// A question in the chat, which the user can edit and ask again.
import type { UserMessage } from "llmweave/client";
import { memo, useState } from "react";
import { Button } from "./button.js";
import { InlineFile } from "./media.js";
import { QuestionForm } from "./question-form.js";
import { isBlank, type Question, questionOf } from "./state/draft.js";

export type Send = (question: Question, at?: number) => boolean;

interface Props {
  message: UserMessage;
  /** Its place among the messages. */
  at: number;
  isBusy: boolean;
  onSend: Send;
}

const focus = (input: HTMLTextAreaElement | null) => input?.focus();

export const QuestionView = memo(({ message, at, isBusy, onSend }: Props) => {
  const [edited, setEdited] = useState<Question>();
  const asked = questionOf(message);

  if (edited) {
    const canSend = !isBusy && !isBlank(edited);
    const submit = () => canSend && onSend(edited, at);
    return (
      <QuestionForm
        label="Question"
        question={edited}
        inputRef={focus}
        onChange={(changes) => setEdited((before) => before && { ...before, ...changes })}
        onSubmit={submit}
      >
        <Button onPress={() => setEdited(undefined)}>Cancel</Button>
        <Button look="primary" isOff={!canSend} onPress={submit}>
          Ask again
        </Button>
      </QuestionForm>
    );
  }
  return (
    <div className="asked">
      <Button look="quiet" isOff={isBusy} onPress={() => setEdited(asked)}>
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
