// What the model may call. Put your own tools here.
import { z } from "zod";
import type { Store } from "./store.js";

export interface Tool<Args = unknown> {
  name: string;
  description: string;
  /** The model is told of it, and its arguments are checked against it. */
  parameters: z.ZodType<Args>;
  /** It runs only once the user has approved the call. */
  needsApproval: boolean;
  /** The model and the page see what this returns, or the message of what it throws. */
  run(args: Args, signal: AbortSignal): string | Promise<string>;
}

export function createTools(store: Store): Tool[] {
  const getTime: Tool<{ zone: string }> = {
    name: "get_time",
    description: "The current day and time in an IANA time zone, such as Europe/Lisbon.",
    parameters: z.object({ zone: z.string() }),
    needsApproval: false,
    run: ({ zone }) =>
      new Date().toLocaleTimeString("en", {
        timeZone: zone,
        weekday: "long",
        hour: "numeric",
        minute: "2-digit",
      }),
  };
  const saveNote: Tool<{ title: string; text: string }> = {
    name: "save_note",
    description: "Saves a note for the user, who is asked to approve it.",
    parameters: z.object({ title: z.string(), text: z.string() }),
    needsApproval: true,
    run: ({ title, text }) => `Saved as note ${store.addNote(title, text)}.`,
  };
  return [getTime, saveNote];
}
