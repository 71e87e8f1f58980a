// Each peer reads a Response through an injected fetch, visits every event, and returns the text of
// its accumulated answer. Clients are made once, outside the timing.
import { Readable } from "node:stream";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { streamText } from "ai";
import { CohereClientV2 } from "cohere-ai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { TEXT_OF } from "./loops.mjs";

globalThis.AI_SDK_LOG_WARNINGS = false;
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";

let nextResponse;
const fetch = async () => nextResponse;
const baseURL = "http://127.0.0.1";
const settings = { apiKey: "unused", baseURL, fetch, maxRetries: 0 };
const request = { model: "model", messages: [{ role: "user", content: "Hi" }] };

const openai = new OpenAI(settings);
const anthropic = new Anthropic(settings);
const google = new GoogleGenAI({ apiKey: "unused", httpOptions: { baseUrl: baseURL } });
const ollama = new Ollama({ host: baseURL, fetch });
const cohere = new CohereClientV2({ token: "unused", baseUrl: baseURL, fetch, maxRetries: 0 });
const bedrock = new BedrockRuntimeClient({
  region: "us-east-1",
  endpoint: baseURL,
  maxAttempts: 1,
  credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
  requestHandler: {
    handle: async () => ({
      response: { statusCode: 200, headers: {}, body: Readable.fromWeb(nextResponse.body) },
    }),
  },
});

async function join(events, textOf) {
  let text = "";
  for await (const event of await events) text += textOf(event) || "";
  return text;
}

async function visit(stream) {
  await join(stream, () => "");
  return stream;
}

const joinTexts = (blocks) => blocks.map((block) => block.text ?? "").join("");

const OFFICIAL = {
  async "openai-chat"() {
    const stream = await visit(openai.chat.completions.stream(request));
    return (await stream.finalChatCompletion()).choices[0].message.content ?? "";
  },
  async "openai-responses"() {
    const stream = await visit(openai.responses.stream({ model: "model", input: "Hi" }));
    const { output } = await stream.finalResponse();
    return joinTexts(output.flatMap((item) => (item.type === "message" ? item.content : [])));
  },
  async anthropic() {
    const stream = await visit(anthropic.messages.stream({ ...request, max_tokens: 1 }));
    return joinTexts((await stream.finalMessage()).content);
  },
  // These four have no accumulator.
  gemini() {
    globalThis.fetch = fetch;
    return join(google.models.generateContentStream({ model: "model", contents: "Hi" }), TEXT_OF.gemini);
  },
  ollama: () => join(ollama.chat({ ...request, stream: true }), TEXT_OF.ollama),
  cohere: () => join(cohere.chatStream(request), TEXT_OF.cohere),
  async bedrock() {
    const { stream } = await bedrock.send(new ConverseStreamCommand({ modelId: "model" }));
    return join(stream, (event) => event.contentBlockDelta?.delta?.text);
  },
};

export const hasOfficialSdk = (dialect) => dialect in OFFICIAL;

export function officialSdk(response, dialect) {
  nextResponse = response;
  return OFFICIAL[dialect]();
}

const VERCEL_MODELS = {
  "openai-chat": createOpenAI(settings).chat("model"),
  "openai-responses": createOpenAI(settings).responses("model"),
  anthropic: createAnthropic(settings)("model"),
};

export async function vercel(response, dialect) {
  nextResponse = response;
  const result = streamText({ model: VERCEL_MODELS[dialect], prompt: "Hi", maxRetries: 0, onError() {} });
  let isSummary = false; // It gives Anthropic's compaction blocks as text.
  const text = await join(result.fullStream, (part) => {
    if (part.type === "text-start") isSummary = part.providerMetadata?.anthropic?.type === "compaction";
    return part.type === "text-delta" && !isSummary && part.text;
  });
  await result.finishReason;
  return text;
}

export function vercelRelay(response) {
  nextResponse = response;
  const model = VERCEL_MODELS["openai-chat"];
  return streamText({ model, prompt: "Hi", maxRetries: 0, onError() {} }).toUIMessageStreamResponse();
}
