// Stands in for a provider, so that the chat runs without a key. It streams OpenAI's Chat format.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type ChatMessage, readStream } from "llmweave";
import type { Model } from "./model.js";

const NAME = "scripted-1";
const DELAY_MS = 20;

const THINKING = "The plan depends on how much of the day is left, so I should look at the clock first.";

const PLAN = `Start high and **walk downhill**:

1. Ride **tram 28** up to Graça.
2. Wander down through Alfama to the river.
3. Finish with a *pastel de nata*.`;

const NOTE = { title: "Lisbon on foot", text: "Tram 28 to Graça, down through Alfama, then a pastry." };

const UNSCRIPTED = `I am a **script**, not a model, so I cannot answer that. Try a suggestion below.

To chat with a real model, start the server with \`BASE_URL\`, \`MODEL\` and \`API_KEY\`.`;

const choice = (delta: object, reason?: string) => ({
  model: NAME,
  choices: [{ index: 0, delta, finish_reason: reason }],
});

const words = (text: string, key = "content") =>
  (text.match(/\S+\s*/g) ?? []).map((word) => choice({ [key]: word }));

const say = (text: string) => [...words(text), choice({}, "stop")];

function call(name: string, args: object): object[] {
  const fragments = JSON.stringify(args).match(/.{1,4}/g) ?? [];
  return [
    choice({ tool_calls: [{ index: 0, id: `call_${randomUUID()}`, function: { name } }] }),
    ...fragments.map((text) => choice({ tool_calls: [{ index: 0, function: { arguments: text } }] })),
    choice({}, "tool_calls"),
  ];
}

function replyTo(last: ChatMessage | undefined): object[] {
  if (last?.role === "tool" && last.toolName === "get_time")
    return [...words(`It is ${last.text} there. ${PLAN}`), ...call("save_note", NOTE)];
  if (last?.role === "tool")
    return say(last.approved === false ? "All right, I have not saved it." : "Saved. Enjoy the walk!");
  if (/lisbon/i.test(last?.text ?? ""))
    return [...words(THINKING, "reasoning_content"), ...call("get_time", { zone: "Europe/Lisbon" })];
  return say(UNSCRIPTED);
}

async function* slowly(events: object[]): AsyncGenerator<object> {
  for (const event of events) {
    await sleep(DELAY_MS);
    yield event;
  }
}

function failureFor(prompt: string): Response | AsyncIterable<object> | undefined {
  if (/rate limit/i.test(prompt)) {
    const error = { code: "rate_limit_exceeded", message: "Rate limit reached: 3 requests a minute." };
    return Response.json({ error }, { status: 429 });
  }
  if (!/error/i.test(prompt)) return undefined;
  const error = { type: "overloaded_error", message: "Overloaded" };
  return slowly([...words("This answer begins well enough, but then, all of a"), { error }]);
}

export function scriptedModel(): Model {
  /** A failure is followed by a success, so that Retry has something to show. */
  let failedPrompt: string | undefined;
  return {
    name: NAME,
    isScripted: true,
    ask(messages) {
      const last = messages.at(-1);
      const prompt = last?.role === "user" ? last.text : "";
      const isRetry = prompt === failedPrompt;
      const failure = isRetry ? undefined : failureFor(prompt);
      failedPrompt = failure && prompt;
      return readStream(failure ?? slowly(isRetry ? say("This time it worked.") : replyTo(last)));
    },
  };
}
