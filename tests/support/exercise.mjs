// Runs in every runtime, given the package as that runtime loads it. It touches both wasm modules.
const BODY = [
  { choices: [{ delta: { content: "Grüße " } }] },
  { choices: [{ delta: { content: "🌍" } }] },
  { choices: [{ delta: { tool_calls: [{ id: "c", function: { name: "f", arguments: '{"n":1}' } }] } }] },
  { choices: [{ finish_reason: "tool_calls" }], usage: { prompt_tokens: 3, completion_tokens: 4 } },
].map((event) => `data: ${JSON.stringify(event)}\n\n`);

export const EXPECTED = JSON.stringify([
  "Grüße 🌍",
  { n: 1 },
  7,
  "rate_limit",
  "assistant",
  "Grüße 🌍",
  "tool_use",
  429,
  413,
]);

/** A gateway's stream, whole body, held status and refusal. */
async function exerciseHandler({ createHandler, createModel, readStream }) {
  function ask(stream, provided, maxRequestBytes) {
    const model = createModel({ dialect: "openai-chat", modelName: "m", retries: 0, fetch: () => provided });
    const handler = createHandler({
      format: ["anthropic"],
      answer: ({ request }) => model(request),
      maxRequestBytes,
    });
    const body = JSON.stringify({
      model: "m",
      max_tokens: 9,
      stream,
      messages: [{ role: "user", content: "Hi" }],
    });
    const headers = { "content-type": "application/json" };
    return handler(new Request("http://127.0.0.1/v1/messages", { method: "POST", headers, body }));
  }
  return [
    (await readStream(ask(true, new Response(BODY.join("")))).final()).text,
    (await (await ask(false, new Response(BODY.join("")))).json()).stop_reason,
    (await ask(true, new Response("{}", { status: 429 }))).status,
    (await ask(true, undefined, 1)).status,
  ];
}

export async function exercise(llmweave) {
  const { readStream, toResponse, encodeRequest, ChatRequest, UserMessage } = llmweave;
  const stream = readStream(toResponse(readStream(new Response(BODY.join("")))));
  let text = "";
  for await (const chunk of stream) text += chunk.text ?? "";
  const response = await stream.final();
  const refusal = await readStream(new Response("{}", { status: 429 }), { throwOnError: false }).final();
  const request = new ChatRequest({ modelName: "m", messages: [new UserMessage("Hi"), response] });
  const { messages } = JSON.parse(encodeRequest(request, { dialect: "openai-chat" }).body);
  const facts = [response.toolCalls[0].args, response.tokenUsage.totalTokenCount, refusal.error.kind];
  return JSON.stringify([text, ...facts, messages[1].role, ...(await exerciseHandler(llmweave))]);
}

const RUN = [
  { partial: true, event: "status", data: { n: 1 } },
  { partial: true, toolResult: { llmweave: 1, role: "tool", id: "c", text: "Sunny" } },
  { partial: true, text: "Grüße 🌍" },
  { turnComplete: true, tokenUsage: { totalTokenCount: 7 } },
].map((chunk) => `data: ${JSON.stringify({ llmweave: 2, run: true, ...chunk })}\n\n`);

export const EXPECTED_OF_CLIENT = JSON.stringify([
  "ready",
  "Hi",
  "Sunny",
  "Grüße 🌍",
  { n: 1 },
  7,
  "malformed",
]);

/** The same for llmweave/client, which has one wasm module. */
export async function exerciseClient({ createChat, readStream }) {
  const chat = createChat({ request: () => new Response(`${RUN.join("")}data: [DONE]\n\n`) });
  const { status, messages, events, usage } = await chat.send("Hi");
  const { error } = await readStream(BODY, { throwOnError: false }).final();
  const texts = messages.map(({ text }) => text);
  return JSON.stringify([status, ...texts, events[0].data, usage.totalTokenCount, error.kind]);
}
