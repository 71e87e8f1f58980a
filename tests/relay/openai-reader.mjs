import OpenAI from "openai";

/** What the official SDK makes of a response. */
export async function readWithSdk(response) {
  const client = new OpenAI({
    apiKey: "unused",
    baseURL: "http://127.0.0.1/v1",
    fetch: async () => response,
  });
  const seen = { text: "", thinking: "", refusal: "", calls: [] };
  const stream = client.chat.completions.stream({ model: "m", messages: [] });
  stream.on("chunk", ({ choices }) => {
    const delta = choices.find(({ index }) => index === 0)?.delta;
    seen.text += delta?.content ?? "";
    seen.thinking += delta?.reasoning_content ?? "";
    seen.refusal += delta?.refusal ?? "";
    seen.calls.push(...(delta?.tool_calls ?? []));
  });
  try {
    seen.completion = await stream.finalChatCompletion();
  } catch (error) {
    seen.error = error;
  }
  return seen;
}
