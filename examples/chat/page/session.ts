// One chat's store, tied to the server's runs.
import { type Chat, createChat } from "llmweave/client";
import type { OpenedChat } from "../protocol.js";
import { fetchJson, fetchPatiently } from "./requests.js";

export interface Session {
  id: string;
  chat: Chat;
  model: OpenedChat["model"];
  stop(): Promise<void>;
}

/** The server sends a keep-alive every 15 seconds, so this much silence is a dead connection. */
const IDLE_TIMEOUT_MS = 40_000;

export async function openSession(id: string): Promise<Session> {
  const opened = await fetchJson<OpenedChat>(`/api/chats/${id}`);
  /** Of the latest run. A promise, since Stop can come before the server has answered. */
  let runUrl: Promise<string | null | undefined> = Promise.resolve(opened.runUrl);

  const chat = createChat({
    messages: opened.messages,
    idleTimeoutMs: IDLE_TIMEOUT_MS,
    request({ messages, signal }) {
      const response = fetch(`/api/chats/${id}/runs`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ messages }),
        signal,
      });
      runUrl = response.then(({ headers }) => headers.get("location")).catch(() => undefined);
      return response;
    },
    async rejoin({ lastEventId, signal }) {
      const headers = lastEventId ? { "last-event-id": lastEventId } : {};
      return fetchPatiently(`${await runUrl}`, { headers, signal });
    },
  });
  if (opened.runUrl) chat.rejoin();

  // chat.stop() would only hang up. The server stops the run, and the page reads on to its last frame.
  async function stop(): Promise<void> {
    const url = await runUrl;
    if (url) await fetchPatiently(`${url}/stop`, { method: "POST" }).catch(console.error);
  }

  return { id, chat, model: opened.model, stop };
}
