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
  /** The latest question, until the server is known to have it. */
  sent: (Question & { id: string; isInBox: boolean }) | undefined;
}

export const isBlank = ({ text, images }: Question) => !text.trim() && !images.length;

export function questionOf({ text, parts }: UserMessage): Question {
  return { text, images: parts.flatMap((part) => ("inlineData" in part ? part.inlineData : [])) };
}

export class Draft extends Value<Members> {
  readonly #chatId: string;

  constructor(chatId: string) {
    const { text = "", images = [], sent } = read(chatId);
    super({ text, images, sent });
    this.#chatId = chatId;
  }

  override set(changes: Partial<Members>): void {
    super.set(changes);
    for (const [name, value] of Object.entries(changes)) write(`${this.#chatId} ${name}`, value);
  }

  /** Gives the question as a message, and keeps it in case that does not arrive. */
  send({ text, images }: Question): UserMessage {
    const id = crypto.randomUUID();
    this.set({ sent: { id, text, images, isInBox: false } });
    const parts = [...images.map((inlineData) => ({ inlineData })), ...(text.trim() ? [text] : [])];
    return new UserMessage({ id, parts });
  }

  /** A question that is not among `messages` returns to the box. If it turns up after all, it leaves again. */
  settle(messages: readonly { id?: string }[]): void {
    const { text, images, sent } = this.getSnapshot();
    if (!sent) return;
    if (messages.some(({ id }) => id === sent.id)) {
      const isUntouched = sent.isInBox && text === sent.text && images.length === sent.images.length;
      this.set(isUntouched ? { sent: undefined, text: "", images: [] } : { sent: undefined });
    } else if (!sent.isInBox) {
      this.set({
        text: [sent.text, text].filter(Boolean).join("\n\n"),
        images: [...sent.images, ...images],
        sent: { ...sent, isInBox: true },
      });
    }
  }
}

function read(chatId: string): Partial<Members> {
  try {
    const stored = (name: string) =>
      JSON.parse(sessionStorage.getItem(`${chatId} ${name}`) ?? "null") ?? undefined;
    return { text: stored("text"), images: stored("images"), sent: stored("sent") };
  } catch {
    return {};
  }
}

/** Each member has its own key, so images that are too large for the storage do not take the text with them. */
function write(key: string, value: unknown): void {
  try {
    sessionStorage.removeItem(key);
    if (value) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full or switched off. The draft is still in memory.
  }
}
