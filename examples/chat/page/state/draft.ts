// What the user has written and the server does not have yet. It outlasts a reload of its tab.
import { UserMessage } from "llmweave/client";
import { Value } from "./value.js";

export interface Image {
  mimeType: string;
  /** Base64. */
  data: string;
  displayName?: string;
}

export interface Question {
  text: string;
  images: readonly Image[];
}

interface Members extends Question {
  /** What has been changed in each open editor, by its question's id. */
  edits: Readonly<Record<string, Partial<Question> | undefined>>;
  /** The latest question, until the server is known to have it. That of an edit is in `edits`. */
  sent: (Question & { id: string; isInBox: boolean }) | { id: string; replaces: string } | undefined;
}

export const isBlank = ({ text, images }: Question) => !text.trim() && !images.length;

export function questionOf({ text, parts }: UserMessage): Question {
  return { text, images: parts.flatMap((part) => ("inlineData" in part ? part.inlineData : [])) };
}

export class Draft extends Value<Members> {
  readonly #chatId: string;

  constructor(chatId: string) {
    const { text = "", images = [], edits = {}, sent } = read(chatId);
    super({ text, images, edits, sent });
    this.#chatId = chatId;
  }

  override set(changes: Partial<Members>): void {
    super.set(changes);
    for (const [name, value] of Object.entries(changes)) write(`${this.#chatId} ${name}`, value);
  }

  /** Opens or changes the editor of the question `id`. Without `changes`, closes it. */
  edit(id: string, changes?: Partial<Question>): void {
    const { [id]: before, ...others } = this.getSnapshot().edits;
    this.set({ edits: changes ? { ...others, [id]: { ...before, ...changes } } : others });
  }

  /** Gives the question as a message, and keeps it in case that does not arrive. */
  send({ text, images }: Question, replaces?: string): UserMessage {
    const id = crypto.randomUUID();
    this.set({ sent: replaces ? { id, replaces } : { id, text, images, isInBox: false } });
    const parts = [...images.map((inlineData) => ({ inlineData })), ...(text.trim() ? [text] : [])];
    return new UserMessage({ id, parts });
  }

  /** A question that is not among `messages` returns to the box. If it turns up after all, it leaves again. */
  settle(messages: readonly { id?: string }[]): void {
    const { text, images, sent } = this.getSnapshot();
    if (sent && messages.some(({ id }) => id === sent.id)) {
      if ("replaces" in sent) this.edit(sent.replaces);
      else if (sent.isInBox && text === sent.text && images.length === sent.images.length)
        this.set({ text: "", images: [] });
      this.set({ sent: undefined });
    } else if (sent && "isInBox" in sent && !sent.isInBox) {
      this.#putInBox(sent);
      this.set({ sent: { ...sent, isInBox: true } });
    }
    // So does an edit of a question that is gone, as after an edit of an earlier one.
    for (const [edited, changes] of Object.entries(this.getSnapshot().edits)) {
      if (messages.some(({ id }) => id === edited)) continue;
      this.#putInBox(changes);
      this.edit(edited);
    }
  }

  #putInBox({ text = "", images = [] }: Partial<Question> = {}): void {
    const box = this.getSnapshot();
    this.set({ text: [text, box.text].filter(Boolean).join("\n\n"), images: [...images, ...box.images] });
  }
}

function read(chatId: string): Partial<Members> {
  try {
    const stored = (name: string) =>
      JSON.parse(sessionStorage.getItem(`${chatId} ${name}`) ?? "null") ?? undefined;
    return { text: stored("text"), images: stored("images"), edits: stored("edits"), sent: stored("sent") };
  } catch {
    return {};
  }
}

/** Each member has its own key, so a keystroke does not write the images again. */
function write(key: string, value: unknown): void {
  try {
    sessionStorage.removeItem(key);
    if (!value) return;
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Images that are too large for the storage must not take a text with them.
      sessionStorage.setItem(
        key,
        JSON.stringify(value, (name, member) => (name === "images" ? [] : member)),
      );
    }
  } catch {
    // The storage is full or switched off. The draft is still in memory.
  }
}
