// The server's addresses, as functions from a web Request to a Response.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { CHAT_CHANGED, type OpenedChat } from "../protocol.js";
import { runAgent } from "./agent.js";
import type { Assets } from "./assets.js";
import { acceptMessages } from "./history.js";
import { type Route, refusal } from "./http.js";
import type { Model } from "./model.js";
import { Run } from "./run.js";
import type { Store } from "./store.js";
import { createTools } from "./tools.js";

/** How long a page that lost its connection can still fetch the end of a run. */
const KEEP_RUN_MS = 5 * 60_000;

const runRequest = z.object({ messages: z.array(z.unknown()) });

const urlOf = (run: Run) => `/api/runs/${run.id}`;

export function createRoutes(model: Model, store: Store, assets: Assets): Route[] {
  const tools = createTools(store);
  const runsById = new Map<string, Run>();
  const activeRunsByChat = new Map<string, Run>();

  function openChat(_: Request, chatId: string): Response {
    const run = activeRunsByChat.get(chatId);
    return Response.json({
      messages: run?.history ?? store.messages(chatId),
      runUrl: run && urlOf(run),
      model: { name: model.name, isScripted: model.isScripted },
    } satisfies OpenedChat);
  }

  async function startRun(request: Request, chatId: string): Promise<Response> {
    const body = runRequest.safeParse(await request.json().catch(() => undefined)).data;
    if (!body) return refusal(400, "The body must be JSON with a list of messages.");

    // Nothing below waits, so two requests cannot both start a run or both approve a call.
    const stored = store.messages(chatId);
    const input = activeRunsByChat.has(chatId) ? undefined : acceptMessages(stored, body.messages);
    if (!input) return refusal(409, "These messages do not continue the stored chat.", CHAT_CHANGED);
    const { history } = input;
    store.save(chatId, history, Math.min(stored.length, history.length));

    const stream = runAgent(model, tools, input);
    const run = new Run(history, stream, (messages) => store.save(chatId, messages, history.length));
    // The page is not told all of an error, such as which key was refused.
    stream.final().catch((error) => console.error(`${error.kind}: ${JSON.stringify(error.message)}`));
    runsById.set(run.id, run);
    activeRunsByChat.set(chatId, run);
    run.ended.then(() => {
      activeRunsByChat.delete(chatId);
      setTimeout(() => runsById.delete(run.id), KEEP_RUN_MS);
    });

    const response = run.listen(0);
    response.headers.set("location", urlOf(run));
    return response;
  }

  function readRun(request: Request, runId: string): Response {
    const lastEventId = request.headers.get("last-event-id") ?? "0";
    if (!/^\d+$/.test(lastEventId)) return refusal(400, "Last-Event-ID must be a frame's number.");
    return runsById.get(runId)?.listen(Number(lastEventId)) ?? refusal(404, "No such run.", CHAT_CHANGED);
  }

  function stopRun(_: Request, runId: string): Response {
    runsById.get(runId)?.stop();
    return new Response(null, { status: 204 });
  }

  return [
    ["GET /", ({ url }) => Response.redirect(new URL(`/chats/${randomUUID()}`, url))],
    ["GET /chats/:id", assets.page],
    ["GET /chat.js", assets.script],
    ["GET /chat.css", assets.styles],
    ["GET /api/chats", () => Response.json(store.recentChats())],
    ["GET /api/chats/:id", openChat],
    ["POST /api/chats/:id/runs", startRun],
    ["GET /api/runs/:id", readRun],
    ["POST /api/runs/:id/stop", stopRun],
  ];
}
