import { GoogleGenAI } from "@google/genai";
import { READ_FILE, readFile } from "./tool.mjs";

export function open({ url, key }) {
  const { chats } = new GoogleGenAI({ apiKey: key, httpOptions: { baseUrl: url } });
  const chat = chats.create({ model: "any", config: { tools: [{ functionDeclarations: [READ_FILE] }] } });
  return async (text, png) => {
    let message = [{ text }, ...(png ? [{ inlineData: { mimeType: "image/png", data: png } }] : [])];
    for (;;) {
      const chunks = await Array.fromAsync(await chat.sendMessageStream({ message }));
      message = chunks
        .flatMap((chunk) => chunk.functionCalls ?? [])
        .map(({ id, name, args }) => ({
          functionResponse: { id, name, response: { output: readFile(args) } },
        }));
      if (!message.length) return chunks.map((chunk) => chunk.text ?? "").join("");
    }
  };
}
