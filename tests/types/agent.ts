// Only compiled, by reading.test.mjs.
import {
  type ChatMessageInput,
  defineTool,
  type LlmError,
  type LlmResponse,
  type ModelFunction,
  readStream,
  runnableCalls,
  runTools,
  streamRun,
  type ToolDefinition,
  ToolSpecification,
  toResponse,
} from "llmweave";
import { createChat } from "llmweave/client";
import { z } from "zod";
import { exactly } from "./exactly.js";

declare const model: ModelFunction;
const messages = [{ role: "user" as const, text: "Hi" }];
const days = z.object({ days: z.string().transform(Number) });
const zone = z.object({ zone: z.string() });

const inline = runTools(model, {
  messages,
  tools: [
    { name: "forecast", parameters: days, execute: (args) => exactly<{ days: number }>()(args) },
    {
      name: "clock",
      description: "The time.",
      parameters: zone,
      needsApproval: ({ zone }) => zone.startsWith("Europe"),
      execute: (args, { id, signal }) => [exactly<{ zone: string }>()(args), id.length, signal.aborted],
    },
    { name: "plain", parameters: { type: "object" }, execute: (args) => exactly<unknown>()(args) },
    { name: "bare", execute: (args) => exactly<unknown>()(args) },
  ],
});
for (const call of runnableCalls(await inline.final())) {
  if (call.name === "forecast") exactly<number>()(call.args.days);
  if (call.name === "clock") exactly<string>()(call.args.zone);
  // @ts-expect-error: there is no such tool.
  call.name === "shell";
}
toResponse(inline);

const tools = [
  defineTool({ name: "forecast", parameters: days, execute: (args) => exactly<{ days: number }>()(args) }),
  defineTool({ name: "clock", parameters: zone }),
  defineTool({ name: "bare", needsApproval: true, execute: () => "" }),
];
tools satisfies ToolDefinition[];
const shared = await runTools(model, { messages, tools, maxSteps: 3, temperature: 0 }).final();
for (const call of [...runnableCalls(shared), ...runnableCalls(await readStream("", { tools }).final())]) {
  if (call.name === "forecast") exactly<number>()(call.args.days);
  if (call.name === "clock") exactly<string>()(call.args.zone);
}

declare const untyped: ToolDefinition[];
runTools(model, { messages, tools: untyped });
runTools(model, { messages, tools: [] });
runTools(model, { messages, tools: [...tools, new ToolSpecification({ name: "page", parameters: zone })] });
const loose = [{ name: "forecast", parameters: days, execute: ({ days }: { days: number }) => days }];
runTools(model, { messages, tools: loose });
runTools(model, {
  messages,
  // @ts-expect-error: the schema gives a number.
  tools: [{ name: "f", parameters: days, execute: (args: { days: string }) => args }],
});

const responseFormat = { type: "JSON", jsonSchema: { name: "zone", schema: zone } } as const;
exactly<{ zone: string } | undefined>()(
  (await runTools(model, { messages, tools, responseFormat }).final()).object,
);

const request = () => fetch("");
const chat = createChat({
  request,
  schema: zone,
  tools: [
    { name: "forecast", parameters: days },
    { name: "clock", parameters: zone },
  ],
  onToolCall: (call) => (call.name === "forecast" ? exactly<number>()(call.args.days) : call.args.zone),
});
exactly<string | undefined>()(chat.getSnapshot().object?.zone);
for (const { waitingCalls, partialCalls } of [createChat({ request, tools }).getSnapshot()]) {
  for (const call of waitingCalls) if (call.name === "clock") exactly<string>()(call.args.zone);
  for (const call of partialCalls) if (call.name === "clock") exactly<string | undefined>()(call.args?.zone);
}
createChat({ request, onToolCall: ({ name, args }) => [exactly<string>()(name), exactly<unknown>()(args)] });

const run = streamRun(async function* () {
  yield { event: "status" };
  const answer = yield readStream("", { schema: zone, tools });
  answer satisfies LlmResponse;
  yield { role: "tool", id: "a", text: answer.text ?? "" };
});
const last = await run.final();
exactly<{ zone: string } | undefined>()(last.object);
for (const call of runnableCalls(last)) if (call.name === "clock") exactly<string>()(call.args.zone);
exactly<unknown>()(
  (
    await streamRun(function* () {
      yield { event: "status" };
    }).final()
  ).object,
);
// @ts-expect-error: a tool has a name.
runTools(model, { messages, tools: [{ parameters: zone }] });

exactly<LlmError | undefined>()(last.error);
for (const message of chat.getSnapshot().messages)
  if (message.role === "assistant") exactly<number | undefined>()(message.metadata?.usage?.outputTokenCount);

// Another library's messages do not compile, written in place or not.
const theirs = [{ role: "user" as const, content: "Hi", id: "1" }];
// @ts-expect-error
theirs satisfies ChatMessageInput[];
// @ts-expect-error
runTools(model, { messages: [{ role: "user", content: "Hi" }], tools });
// @ts-expect-error
runTools(model, { messages: [{ role: "assistant", content: "Hi" }], tools });
// @ts-expect-error
runTools(model, { messages: [{ role: "system", content: "Hi" }], tools });
