// The run: model, tools, model, until the model is done or a call needs the user's approval.
import { type ChatMessage, type LlmStream, type ModelFunction, runTools, streamRun } from "llmweave";
import { withCallsSigned } from "./calls.js";
import type { Store } from "./store.js";
import { createTools } from "./tools.js";

export type Agent = (history: readonly ChatMessage[]) => LlmStream;

const MAX_STEPS = 10;

export function createAgent(model: ModelFunction, store: Store): Agent {
  const tools = createTools(store);
  return (history) =>
    streamRun(async function* () {
      // It gives the page a frame to resume from, while the model is still silent.
      yield { event: "started" };
      const messages = await withCallsSigned(history, tools);
      yield runTools(model, { messages, tools, maxSteps: MAX_STEPS, onError: console.error });
    });
}
