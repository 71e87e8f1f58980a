import { randomUUID } from "node:crypto";
import { HttpAgent } from "@ag-ui/client";
import { READ_FILE, readFile } from "./tool.mjs";

export function open({ url }) {
  const agent = new HttpAgent({ url });
  const add = (message) => agent.addMessage({ id: randomUUID(), ...message });
  let failure;
  agent.subscribe({
    onRunErrorEvent({ event }) {
      failure = event;
    },
  });
  return async (text, png) => {
    const images = png
      ? [{ type: "image", source: { type: "data", mimeType: "image/png", value: png } }]
      : [];
    add({ role: "user", content: [{ type: "text", text }, ...images] });
    for (;;) {
      const { newMessages } = await agent.runAgent({ tools: [READ_FILE] });
      if (failure) throw failure;
      const calls = newMessages.flatMap(({ toolCalls = [] }) => toolCalls);
      if (!calls.length) return newMessages.findLast(({ role }) => role === "assistant").content;
      for (const { id, function: call } of calls)
        add({ role: "tool", toolCallId: id, content: readFile(JSON.parse(call.arguments)) });
    }
  };
}
