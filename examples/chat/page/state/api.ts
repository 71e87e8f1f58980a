// The page's requests.
import type { ChatMessage } from "llmweave/client";
import { type Change, type ChatState, type ChatSummary, isDecision } from "../../protocol.js";

/** Why a request to the page's own server failed. */
export type Trouble = "offline" | "unreachable" | "fault" | "changed" | "too_large" | "refused";

const TIMEOUT_MS = 20_000;

/** A proxy in front of a server that is down answers 502, 503 or 504. */
const TROUBLES: Record<number, Trouble> = {
  409: "changed",
  413: "too_large",
  502: "unreachable",
  503: "unreachable",
  504: "unreachable",
};

/** `failure` is a response, or what `fetch` threw. */
export function troubleOf(failure: unknown): Trouble {
  if (!(failure instanceof Response)) return navigator.onLine ? "unreachable" : "offline";
  return TROUBLES[failure.status] ?? (failure.status >= 500 ? "fault" : "refused");
}

/** Throws a response that is a failure. */
async function request(url: string, method = "GET"): Promise<Response> {
  const response = await fetch(url, { method, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw response;
  return response;
}

/** Of all the messages, only the user's own at the end are sent. The server has the rest. */
function changeOf(messages: readonly ChatMessage[], seen: string): Change {
  const keep = messages.findLastIndex((message) => message.role !== "user" && !isDecision(message)) + 1;
  return { seen, keep, add: messages.slice(keep) };
}

export const listChats = async (): Promise<ChatSummary[]> => (await request("/api/chats")).json();

export function apiOf(chatId: string) {
  const url = `/api/chats/${chatId}`;
  return {
    /** Undefined if the chat still has this revision. */
    async read(revision: string): Promise<ChatState | undefined> {
      const response = await request(`${url}?revision=${revision}`);
      return response.status === 204 ? undefined : response.json();
    },
    startRun: (runId: string, messages: readonly ChatMessage[], seen: string, signal: AbortSignal) =>
      fetch(`${url}/runs/${runId}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(changeOf(messages, seen)),
        signal,
      }),
    readRun: (runId: string, lastEventId: string | undefined, signal: AbortSignal) =>
      fetch(`${url}/runs/${runId}`, { headers: lastEventId ? { "last-event-id": lastEventId } : {}, signal }),
    stopRun: (runId: string) => request(`${url}/runs/${runId}/stop`, "POST"),
  };
}
