// Stands in for a provider, so that the chat runs without a key. It is a `fetch` that speaks OpenAI's Chat API.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type ChatMessage, decodeRequest, type ModelOptions } from "llmweave";

const NAME = "scripted-1";
const DELAY_MS = 15;
const BYTES_A_TOKEN = 4;

const THINKING = "The plan depends on how much of the day is left, so I should look at the clock first.";

const PLAN = `Start high and **walk downhill**:

1. Ride **tram 28** up to Graça.
2. Wander down through Alfama to the river.
3. Finish with a *pastel de nata*.`;

/** Each backs the text up to the end of `claim`. */
const SOURCES = [
  { claim: "up to Graça.", title: "Trams in Lisbon", url: "https://en.wikipedia.org/wiki/Trams_in_Lisbon" },
  { claim: "to the river.", title: "Alfama", url: "https://en.wikipedia.org/wiki/Alfama" },
];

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

function cited(text: string): object[] {
  const annotations = SOURCES.map(({ claim, ...source }) => {
    const start = text.indexOf(claim);
    return {
      type: "url_citation",
      url_citation: { ...source, start_index: start, end_index: start + claim.length },
    };
  });
  return [...words(text), choice({ annotations })];
}

function call(name: string, args: object): object[] {
  const fragments = JSON.stringify(args).match(/.{1,4}/g) ?? [];
  return [
    choice({ tool_calls: [{ index: 0, id: `call_${randomUUID()}`, function: { name } }] }),
    ...fragments.map((text) => choice({ tool_calls: [{ index: 0, function: { arguments: text } }] })),
    choice({}, "tool_calls"),
  ];
}

function replyTo(messages: readonly ChatMessage[]): object[] {
  const { role, text = "" } = messages.at(-1) as ChatMessage;
  const tool = messages.findLast((message) => message.role === "assistant")?.toolCalls[0]?.name;
  if (role === "tool" && tool === "get_time")
    return [...cited(`It is ${text} there. ${PLAN}`), ...call("save_note", NOTE)];
  if (role === "tool")
    return say(text.startsWith("Saved") ? "Saved. Enjoy the walk!" : "All right, it is not saved.");
  if (/lisbon/i.test(text))
    return [...words(THINKING, "reasoning_content"), ...call("get_time", { zone: "Europe/Lisbon" })];
  return say(UNSCRIPTED);
}

function slowly(events: object[]): Response {
  return new Response(
    new ReadableStream({
      async pull(controller) {
        await sleep(DELAY_MS);
        controller.enqueue(Buffer.from(`data: ${JSON.stringify(events.shift())}\n\n`));
        if (!events.length) controller.close();
      },
    }),
  );
}

function failureFor(prompt: string): Response | undefined {
  if (/rate limit/i.test(prompt)) {
    const error = { code: "rate_limit_exceeded", message: "Rate limit reached: 3 requests a minute." };
    return Response.json({ error }, { status: 429, headers: { "retry-after": "20" } });
  }
  if (!/error/i.test(prompt)) return undefined;
  const error = { type: "overloaded_error", message: "Overloaded" };
  return slowly([...words("This answer begins well enough, but then, all of a"), { error }]);
}

export function scriptedProvider(): ModelOptions & { modelName: string } {
  /** A failure is followed by a success, so that Retry has something to show. */
  let failedPrompt: string | undefined;

  function fetch(_: string, init: RequestInit): Response {
    const body = init.body as Uint8Array;
    const { messages } = decodeRequest(body, { format: "openai-chat" }).request;
    const last = messages.at(-1);
    const prompt = last?.role === "user" ? last.text : "";
    const isRetry = prompt === failedPrompt;
    const failure = isRetry ? undefined : failureFor(prompt);
    failedPrompt = failure && prompt;
    if (failure) return failure;
    const events = isRetry ? say("This time it worked.") : replyTo(messages);
    const usage = { prompt_tokens: Math.ceil(body.length / BYTES_A_TOKEN), completion_tokens: events.length };
    return slowly([...events, { choices: [], usage }]);
  }

  return { dialect: "openai-chat", modelName: NAME, fetch, retries: 0 };
}
