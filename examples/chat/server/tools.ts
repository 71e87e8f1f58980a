// What the model may call. Put your own tools here.
import { defineTool, LlmError, type ToolDefinition } from "llmweave";
import { z } from "zod";
import type { Store } from "./store.js";

function timeIn(timeZone: string): string {
  try {
    return new Date().toLocaleTimeString("en", {
      timeZone,
      weekday: "long",
      hour: "numeric",
      minute: "2-digit",
    });
  } catch {
    // The model and the page see the message of an LlmError, and of no other exception.
    throw new LlmError(`There is no time zone named ${timeZone}.`);
  }
}

export function createTools(store: Store): ToolDefinition[] {
  return [
    defineTool({
      name: "get_time",
      description: "The current day and time in an IANA time zone, such as Europe/Lisbon.",
      parameters: z.object({ zone: z.string() }),
      execute: ({ zone }) => timeIn(zone),
    }),
    defineTool({
      name: "save_note",
      description: "Saves a note for the user, who is asked to approve it.",
      parameters: z.object({ title: z.string(), text: z.string() }),
      needsApproval: true,
      execute: async ({ title, text }, { signal }) =>
        `Saved as note ${await store.addNote(title, text, signal)}.`,
    }),
  ];
}
