// A question's text and images, for the message box and for an edit.
import { type KeyboardEvent, type ReactNode, type Ref, useRef, useState } from "react";
import { IMAGE_TYPES } from "../protocol.js";
import { Button } from "./button.js";
import { InlineFile } from "./media.js";
import type { Image, Question } from "./state/draft.js";

/** The least that the large providers take. */
const MAX_IMAGE_MB = 5;

interface Props {
  label: string;
  question: Question;
  inputRef: Ref<HTMLTextAreaElement>;
  onChange(changes: Partial<Question>): void;
  onSubmit(): void;
  /** The buttons. */
  children: ReactNode;
}

async function imageOf(file: File): Promise<Image> {
  if (!IMAGE_TYPES.some((type) => type === file.type) || !file.size)
    throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image.`);
  if (file.size > MAX_IMAGE_MB * 1e6) throw new Error(`${file.name} is larger than ${MAX_IMAGE_MB} MB.`);
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
  return { mimeType: file.type, data: url.slice(url.indexOf(",") + 1), displayName: file.name };
}

export function QuestionForm({ label, question, inputRef, onChange, onSubmit, children }: Props) {
  const { text, images } = question;
  const picker = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState("");
  // The images may change while a file is being read.
  const latestImages = useRef(images);
  latestImages.current = images;

  async function attach(files: FileList | null) {
    if (!files?.length) return;
    const results = await Promise.allSettled(Array.from(files, imageOf));
    const added = results.flatMap((result) => ("value" in result ? result.value : []));
    onChange({ images: [...latestImages.current, ...added] });
    setProblem(results.flatMap((result) => ("reason" in result ? result.reason.message : [])).join(" "));
  }

  function submitOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    onSubmit();
  }

  return (
    <div className="composer">
      {images.length > 0 && (
        <ul className="attached">
          {images.map((image, index) => (
            <li key={index}>
              <InlineFile {...image} />
              <Button
                look="quiet"
                aria-label={`Remove ${image.displayName ?? "the image"}`}
                onPress={() => onChange({ images: images.toSpliced(index, 1) })}
              >
                Remove
              </Button>
            </li>
          ))}
        </ul>
      )}
      {problem && <p role="alert">{problem}</p>}
      <textarea
        ref={inputRef}
        aria-label={label}
        placeholder={label}
        rows={1}
        value={text}
        onChange={({ target }) => {
          setProblem("");
          onChange({ text: target.value });
        }}
        onKeyDown={submitOnEnter}
        onPaste={({ clipboardData }) => attach(clipboardData.files)}
      />
      <input
        ref={picker}
        type="file"
        accept={IMAGE_TYPES.join()}
        multiple
        hidden
        onChange={({ target }) => {
          attach(target.files);
          // Otherwise the same file could not be picked again.
          target.value = "";
        }}
      />
      <div className="buttons">
        <Button look="quiet" onPress={() => picker.current?.click()}>
          Add image
        </Button>
        {children}
      </div>
    </div>
  );
}
