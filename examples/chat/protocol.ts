// What the server and the page agree on, beside the relay itself.
import type { ChatMessageInput } from "llmweave/client";

export interface ChatSummary {
  id: string;
  title: string;
}

/** The answer to `GET /api/chats/ID`. */
export interface OpenedChat {
  /** Without those of the run that is under way, which the page reads from `runUrl`. */
  messages: readonly ChatMessageInput[];
  runUrl: string | undefined;
  model: { name: string; isScripted: boolean };
}

/** The code of the refusal that a page gets when its messages are not the server's. */
export const CHAT_CHANGED = "chat_changed";

/** A run's event whose data says what the server is doing. */
export const PROGRESS = "progress";
