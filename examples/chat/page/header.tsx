// The model's name, the stored chats, and New chat.
import { type ToggleEvent, useId, useState } from "react";
import type { ChatSummary } from "../protocol.js";
import { Button } from "./button.js";
import { listChats } from "./state/api.js";

export function Header({ chatId, modelName }: { chatId: string; modelName: string | undefined }) {
  const menuId = useId();
  const [chats, setChats] = useState<ChatSummary[]>([]);
  const [note, setNote] = useState("Loading…");

  async function load({ newState }: ToggleEvent) {
    if (newState !== "open") return;
    try {
      setChats(await listChats());
      setNote("No chats yet.");
    } catch {
      setNote("The chats could not be loaded.");
    }
  }

  return (
    <header>
      <h1>llmweave</h1>
      <span className="model">{modelName}</span>
      <Button popoverTarget={menuId}>Chats</Button>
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
