// agent.ts
import { createHandler, defineTool, type ModelFunction, runTools } from "llmweave";
import { z } from "zod";

export const notes: string[] = [];
export const tools = [
  defineTool({
    name: "get_weather",
    description: "The weather in a city.",
    parameters: z.object({ city: z.string() }),
    execute: async ({ city }) => ({ city, celsius: 24 }),
  }),
  defineTool({
    name: "save_note",
    description: "Saves a note for the user.",
    parameters: z.object({ text: z.string() }),
    needsApproval: true,
    execute: ({ text }) => `Saved as note ${notes.push(text)}.`,
  }),
  // With no execute, the page runs it.
  defineTool({ name: "get_language", description: "The user's language." }),
];

export function agent(model: ModelFunction, format: "llmweave" | "ai-sdk-ui" | "ag-ui" = "llmweave") {
  return createHandler({
    format,
    answer: ({ request }) =>
      runTools(model, {
        messages: [{ role: "system", text: "Be brief." }, ...request.messages],
        tools,
        secret: process.env.APPROVAL_SECRET,
        onError: console.error,
      }),
  });
}
