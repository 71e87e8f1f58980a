// The model's name, the stored chats, and New chat.
import { type ToggleEvent, useId, useState } from "react";
import type { ChatSummary } from "../protocol.js";
import { fetchJson } from "./requests.js";

export function Header({ chatId, modelName }: { chatId: string; modelName: string }) {
  const menuId = useId();
  const [chats, setChats] = useState<ChatSummary[]>([]);
  const [note, setNote] = useState("Loading…");

  async function load({ newState }: ToggleEvent) {
    if (newState !== "open") return;
    try {
      setChats(await fetchJson<ChatSummary[]>("/api/chats"));
      setNote("No chats yet.");
    } catch {
      setNote("The chats could not be loaded.");
    }
  }

  return (
    <header>
      <h1>llmweave</h1>
      <span className="model">{modelName}</span>
      <button type="button" className="button" popoverTarget={menuId}>
        Chats
      </button>
      <nav id={menuId} popover="auto" aria-label="Chats" onToggle={load}>
        {chats.map(({ id, title }) => (
          <a key={id} href={`/chats/${id}`} aria-current={id === chatId && "page"}>
            {title}
          </a>
        ))}
        {!chats.length && <p>{note}</p>}
      </nav>
      <a className="button" href="/">
        New chat
      </a>
    </header>
  );
}
