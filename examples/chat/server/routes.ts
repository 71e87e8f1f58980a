// The server's addresses, as functions from a web Request to a Response.
import { randomUUID } from "node:crypto";
import type { ChatState } from "../protocol.js";
import type { Agent } from "./agent.js";
import type { Assets } from "./assets.js";
import { changeSchema, planChange } from "./history.js";
import { type Route, refusal } from "./http.js";
import { LiveChat } from "./live-chat.js";
import type { Store } from "./store.js";

/** How long a chat stays in memory after a page last asked for it. */
const KEEP_CHAT_MS = 5 * 60_000;

const noContent = () => new Response(null, { status: 204 });

export function createRoutes(agent: Agent, model: ChatState["model"], store: Store, assets: Assets): Route[] {
  const open = new Map<string, { chat: LiveChat; timer: NodeJS.Timeout }>();

  function chatNamed(id: string): LiveChat {
    const known = open.get(id);
    known?.timer.refresh();
    if (known) return known.chat;
    const chat = new LiveChat(id, store);
    const timer: NodeJS.Timeout = setTimeout(
      () => (chat.isInUse ? timer.refresh() : open.delete(id)),
      KEEP_CHAT_MS,
    );
    open.set(id, { chat, timer });
    return chat;
  }

  function readChat({ url }: Request, chatId: string): Response {
    const chat = chatNamed(chatId);
    if (new URL(url).searchParams.get("revision") === chat.revision) return noContent();
    return Response.json({ ...chat.state(), model } satisfies ChatState);
  }

  async function startRun(request: Request, chatId: string, runId: string): Promise<Response> {
    const change = changeSchema.safeParse(await request.json().catch(() => undefined)).data;
    if (!change)
      return refusal(400, "The body must be { seen, keep, add }, and add only questions and decisions.");
    // Nothing below waits, so two requests cannot both start a run or both approve a call.
    const chat = chatNamed(chatId);
    if (!chat.isAt(change.seen)) return refusal(409, "The chat has changed.");
    const plan = planChange(chat.messages, change);
    return plan ? chat.start(runId, plan, agent).listen(0) : refusal(400, "This does not continue the chat.");
  }

  function readRun({ headers }: Request, chatId: string, runId: string): Response {
    const lastEventId = headers.get("last-event-id") ?? "0";
    if (!/^\d+$/.test(lastEventId)) return refusal(400, "Last-Event-ID must be a frame's number.");
    return chatNamed(chatId).runNamed(runId)?.listen(Number(lastEventId)) ?? refusal(404, "No such run.");
  }

  async function stopRun(_: Request, chatId: string, runId: string): Promise<Response> {
    const run = chatNamed(chatId).runNamed(runId);
    run?.stream.cancel();
    await run?.ended;
    return noContent();
  }

  return [
    ["GET /", ({ url }) => Response.redirect(new URL(`/chats/${randomUUID()}`, url))],
    ["GET /chats/:id", assets.page],
    ["GET /chat.js", assets.script],
    ["GET /chat.css", assets.styles],
    ["GET /api/chats", () => Response.json(store.chats())],
    ["GET /api/chats/:id", readChat],
    ["POST /api/chats/:id/runs/:id", startRun],
    ["GET /api/chats/:id/runs/:id", readRun],
    ["POST /api/chats/:id/runs/:id/stop", stopRun],
  ];
}
