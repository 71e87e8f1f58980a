import { Anthropic } from "@anthropic-ai/sdk";
import { READ_FILE, readFile } from "./tool.mjs";

export function open({ url, key }) {
  const client = new Anthropic({ baseURL: url, apiKey: key });
  const tools = [{ name: READ_FILE.name, input_schema: READ_FILE.parameters }];
  const messages = [];
  return async (text, png) => {
    const images = png
      ? [{ type: "image", source: { type: "base64", media_type: "image/png", data: png } }]
      : [];
    let next = [{ type: "text", text }, ...images];
    for (;;) {
      messages.push({ role: "user", content: next });
      const stream = client.messages.stream({ model: "any", max_tokens: 500, messages, tools });
      const { content } = await stream.finalMessage();
      messages.push({ role: "assistant", content });
      next = content
        .filter(({ type }) => type === "tool_use")
        .map(({ id, input }) => ({ type: "tool_result", tool_use_id: id, content: readFile(input) }));
      if (!next.length) return stream.finalText();
    }
  };
}
