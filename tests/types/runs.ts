// Only compiled, by reading.test.mjs.
import {
  ChatRequest,
  LlmResponse,
  readStream,
  streamRun,
  ToolExecutionResultMessage,
  toResponse,
} from "llmweave";
import { type ChatSnapshot, createChat, type LlmErrorKind, type StoredResponse } from "llmweave/client";
import type { Readable } from "svelte/store";
import { shallowRef } from "vue";
import { z } from "zod";

const run = streamRun(
  async function* ({ signal }) {
    const step = readStream(() => fetch("", { signal }), { schema: z.object({ city: z.string() }) });
    yield step;
    (await step.final()).object?.city satisfies string | undefined;
    yield new LlmResponse({ text: "Hi" });
    yield new ToolExecutionResultMessage({ id: "a", text: "Sunny" });
    yield { event: "status", data: { running: "f" } };
  },
  { signal: AbortSignal.timeout(1) },
);
toResponse(run) satisfies Response;
new ChatRequest({ modelName: "m", messages: run.messages() });
run.totalUsage?.incomplete satisfies boolean | undefined;

// @ts-expect-error: text is no step.
streamRun(async function* () {
  yield "Hi";
});

declare const stored: StoredResponse[];
const chat = createChat({
  messages: [...stored, { role: "user", text: "Hi", id: "q1", metadata: { at: 1 } }],
  request: ({ messages, signal }) => fetch("", { method: "POST", body: JSON.stringify(messages), signal }),
  rejoin: ({ lastEventId = "", signal }) => fetch("", { headers: { "last-event-id": lastEventId }, signal }),
  idleTimeoutMs: 30_000,
});
chat.answer({ id: "a", approved: true });
(await chat.send("Hi"))?.error?.kind satisfies LlmErrorKind | undefined;
// @ts-expect-error: a snapshot is immutable.
chat.getSnapshot().messages.pop();

chat satisfies Readable<ChatSnapshot>;
const state = shallowRef(chat.getSnapshot());
chat.subscribe((snapshot) => {
  state.value = snapshot;
});
// The subscription of React's useSyncExternalStore.
chat.subscribe satisfies (onStoreChange: () => void) => () => void;
