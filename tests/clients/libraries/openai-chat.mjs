import { OpenAI } from "openai";
import { READ_FILE, readFile } from "./tool.mjs";

export function open({ url, key }) {
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: key }).chat;
  const tools = [{ type: "function", function: READ_FILE }];
  const messages = [];
  return async (text, png) => {
    const images = png ? [{ type: "image_url", image_url: { url: `data:image/png;base64,${png}` } }] : [];
    messages.push({ role: "user", content: [{ type: "text", text }, ...images] });
    for (;;) {
      const message = await completions.stream({ model: "any", messages, tools }).finalMessage();
      messages.push(message);
      if (!message.tool_calls?.length) return message.content;
      for (const { id, function: call } of message.tool_calls)
        messages.push({ role: "tool", tool_call_id: id, content: readFile(JSON.parse(call.arguments)) });
    }
  };
}
