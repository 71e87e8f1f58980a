// Runs in every runtime, given the package as that runtime loads it. It touches both wasm modules.
const BODY = [
  { choices: [{ delta: { content: "Grüße " } }] },
  { choices: [{ delta: { content: "🌍" } }] },
  { choices: [{ delta: { tool_calls: [{ id: "c", function: { name: "f", arguments: '{"n":1}' } }] } }] },
  { choices: [{ finish_reason: "tool_calls" }], usage: { prompt_tokens: 3, completion_tokens: 4 } },
].map((event) => `data: ${JSON.stringify(event)}\n\n`);

export const EXPECTED = JSON.stringify(["Grüße 🌍", { n: 1 }, 7, "rate_limit", "assistant"]);

export async function exercise({ readStream, toResponse, encodeRequest, ChatRequest, UserMessage }) {
  const stream = readStream(toResponse(readStream(new Response(BODY.join("")))));
  let text = "";
  for await (const chunk of stream) text += chunk.text ?? "";
  const response = await stream.final();
  const refusal = await readStream(new Response("{}", { status: 429 }), { throwOnError: false }).final();
  const request = new ChatRequest({ modelName: "m", messages: [new UserMessage("Hi"), response] });
  const { messages } = JSON.parse(encodeRequest(request, { dialect: "openai-chat" }).body);
  const facts = [response.toolCalls[0].args, response.tokenUsage.totalTokenCount, refusal.error.kind];
  return JSON.stringify([text, ...facts, messages[1].role]);
}
