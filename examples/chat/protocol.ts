// What the server and the page agree on, beside the relay itself.
import type { ChatMessageInput, LlmErrorKind, Part } from "llmweave/client";

export interface ChatSummary {
  id: string;
  title: string;
}

/** The answer to `GET /api/chats/ID`. With `?revision=`, that is a 204 until the chat changes. */
export interface ChatState {
  revision: string;
  /** With what the run has so far. */
  messages: readonly ChatMessageInput[];
  /** The run that is under way. `replaces` is the answer that holds until the run has a new one. */
  run: { id: string; replaces: ChatMessageInput | undefined } | undefined;
  /** False while the database refuses what the server has in memory. */
  isSaved: boolean;
  model: { name: string; isScripted: boolean };
}

/** The body of `POST /api/chats/ID/runs/RUN`. */
export interface Change {
  /** The `versionOf` what the user was looking at. If the chat has another, the answer is a 409. */
  seen: string;
  /** How many of the chat's messages stay. */
  keep: number;
  /** Questions, and decisions on calls. */
  add: readonly ChatMessageInput[];
}

/** Why a run gave no whole answer. It is `metadata.outcome` of the message that was then the last. */
export interface Outcome {
  kind: LlmErrorKind | "stopped" | "server_stopped" | "empty";
  /** When the provider will take requests again, as from `Date.now()`. */
  retryAt?: number;
}

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

/** The server's longest silence in a run. */
export const KEEP_ALIVE_MS = 5000;

/** The part of a message that is the same in `llmweave` and `llmweave/client`. */
interface Message {
  role: string;
  id?: string;
  text?: string;
  approved?: boolean;
  metadata?: Readonly<Record<string, unknown>>;
}

/** Messages change only at a chat's end, so that tells its versions apart. */
export function versionOf(messages: readonly Message[]): string {
  const last = messages.findLast(({ role }) => role !== "tool");
  return [messages.length, last?.id, last?.metadata?.ending].join();
}

/** Approve or Deny, as the page sends it. The server's reply to a denial has a text. */
export const isDecision = ({ approved, text }: Message) => approved !== undefined && !text;

/** An answer of nothing but thinking and spaces. */
export const isEmpty = ({ parts }: { parts: readonly Part[] }) =>
  parts.every((part) => part.thought || (part.text !== undefined && !part.text.trim()));

export const outcomeOf = (message: Message | undefined) => message?.metadata?.outcome as Outcome | undefined;
