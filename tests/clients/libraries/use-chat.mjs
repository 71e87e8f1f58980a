// `Chat` is the state of the hook `useChat`.
import { Chat } from "@ai-sdk/react";
import { DefaultChatTransport } from "ai";
import { READ_FILE, readFile } from "./tool.mjs";

export function open({ url }) {
  const chat = new Chat({ transport: new DefaultChatTransport({ api: url }) });
  return async (text, png) => {
    const files = png ? [{ type: "file", mediaType: "image/png", url: `data:image/png;base64,${png}` }] : [];
    for (await chat.sendMessage({ text, files }); !chat.error; await chat.sendMessage()) {
      const { parts } = chat.lastMessage;
      const calls = parts.filter(({ state }) => state === "input-available");
      if (!calls.length) return parts.findLast(({ type }) => type === "text").text;
      for (const { toolCallId, input } of calls)
        await chat.addToolOutput({ tool: READ_FILE.name, toolCallId, output: readFile(input) });
    }
    throw chat.error;
  };
}
