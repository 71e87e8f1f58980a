// The official SDKs, each writing to a `fetch` that only records.
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { CohereClientV2 } from "cohere-ai";
import { Ollama } from "ollama";
import OpenAI from "openai";

const base = "http://127.0.0.1"; // Never contacted.

export const openai = (fetch) => new OpenAI({ apiKey: "unused", baseURL: base, fetch, maxRetries: 0 });
export const anthropic = (fetch) => new Anthropic({ apiKey: "unused", baseURL: base, fetch, maxRetries: 0 });
export const ollama = (fetch) => new Ollama({ host: base, fetch });
export const cohere = (fetch) => new CohereClientV2({ token: "unused", baseUrl: base, fetch, maxRetries: 0 });
export const google = (fetch) =>
  new GoogleGenAI({ apiKey: "unused", vertexai: false, httpOptions: { baseUrl: base, fetch } });

/** Its own `authClient` keeps it from looking for credentials. */
export const vertex = (fetch) =>
  new GoogleGenAI({
    vertexai: true,
    project: "p",
    location: "l",
    googleAuthOptions: { authClient: { getRequestHeaders: async () => new Headers() } },
    httpOptions: { baseUrl: base, fetch },
  });

export const bedrock = (fetch) =>
  new BedrockRuntimeClient({
    region: "us-east-1",
    endpoint: base,
    maxAttempts: 1,
    credentials: { accessKeyId: "unused", secretAccessKey: "unused" },
    requestHandler: {
      handle: ({ path, method, headers, body }) => fetch(base + path, { method, headers, body }),
    },
  });

/** The request that `send(fetch, stream)` makes. */
export async function sentBy(send, stream) {
  let sent;
  const fetch = async (url, init) => {
    sent = new Request(url, init);
    return Response.json({}, { status: 400 }); // After a throw, an SDK leaves its timer running.
  };
  const error = await send(fetch, stream).catch((thrown) => thrown);
  if (!sent) throw error;
  return sent;
}
