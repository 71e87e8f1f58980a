// Each peer reads a Response through an injected fetch. Clients are made once, outside the timing.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { streamText } from "ai";
import OpenAI from "openai";

globalThis.AI_SDK_LOG_WARNINGS = false;

let nextResponse;
const fetch = async () => nextResponse;
const settings = { name: "bench", apiKey: "unused", baseURL: "http://127.0.0.1", fetch, maxRetries: 0 };
const request = { model: "model", messages: [{ role: "user", content: "Hi" }] };

const openai = new OpenAI(settings);
const anthropic = new Anthropic(settings);
const model = createOpenAICompatible(settings)("model");

const reading = (call) => (response) => {
  nextResponse = response;
  return call();
};

const joinTexts = (blocks) => blocks.map((block) => block.text ?? "").join("");

/** Each gives the text of its accumulated answer. */
export const OFFICIAL_SDKS = {
  "openai-chat": reading(async () => {
    const { choices } = await openai.chat.completions.stream(request).finalChatCompletion();
    return choices[0].message.content ?? "";
  }),
  "openai-responses": reading(async () => {
    const { output } = await openai.responses.stream({ model: "model", input: "Hi" }).finalResponse();
    return joinTexts(output.flatMap((item) => (item.type === "message" ? item.content : [])));
  }),
  anthropic: reading(async () => {
    const { content } = await anthropic.messages.stream({ ...request, max_tokens: 1 }).finalMessage();
    return joinTexts(content);
  }),
};

export const aiSdkRelay = reading(() =>
  streamText({ model, prompt: "Hi", maxRetries: 0, onError() {} }).toUIMessageStreamResponse(),
);
