// Which provider the chat talks to, and the request that a conversation becomes.
import { ChatRequest, encodeRequest, LlmResponse, ToolExecutionResultMessage, UserMessage } from "llmweave";
import { startProvider } from "../loopback-provider.mjs";

/** @typedef {import("llmweave").RequestDialect} Dialect */
/** @typedef {{ baseUrl: string, model: string, dialect: Dialect, apiKey?: string | undefined }} Provider */

const SAVE_ITINERARY = {
  name: "save_itinerary",
  description: "Shows the user a plan for a day in a city.",
  parameters: {
    type: "object",
    properties: {
      city: { type: "string" },
      stops: {
        type: "array",
        items: { type: "object", properties: { time: { type: "string" }, place: { type: "string" } } },
      },
    },
    required: ["city", "stops"],
  },
};

/** @param {NodeJS.ProcessEnv} env @returns {Promise<Provider>} */
export async function chooseProvider({ BASE_URL, API_KEY, MODEL, DIALECT = "openai-chat" }) {
  if (!BASE_URL) {
    const { url } = await startProvider({ delayMs: 25 });
    return { baseUrl: `${url}/v1`, model: "loopback-1", dialect: "openai-chat" };
  }
  if (!MODEL) throw new Error("With BASE_URL, set MODEL to the name of a model.");
  const dialect = /** @type {Dialect} */ (DIALECT);
  return { baseUrl: BASE_URL.replace(/\/$/, ""), model: MODEL, dialect, apiKey: API_KEY };
}

/** @param {Provider} provider @returns {Record<string, string>} */
function credentials({ dialect, apiKey }) {
  if (!apiKey) return {};
  if (dialect === "anthropic") return { "x-api-key": apiKey };
  if (dialect === "gemini") return { "x-goog-api-key": apiKey };
  return { authorization: `Bearer ${apiKey}` };
}

/** The page runs a call by showing it, so every call has the same result. @param {{ prompt: string, answer: unknown }} turn */
function messagesOf({ prompt, answer }) {
  const response = LlmResponse.fromJSON(answer);
  const results = (response.toolCalls ?? [])
    .filter(({ invalid }) => !invalid)
    .map(
      ({ id, name }) => new ToolExecutionResultMessage({ id, toolName: name, text: "Shown to the user." }),
    );
  return [new UserMessage(prompt), response, ...results];
}

/** Throws if `body` is not what the page sends. @param {Provider} provider @param {unknown} body */
export function requestFor(provider, body) {
  const { history, prompt } = /** @type {{ history: Parameters<typeof messagesOf>[0][], prompt: string }} */ (
    body
  );
  const request = new ChatRequest({
    messages: [...history.flatMap(messagesOf), new UserMessage(prompt)],
    modelName: provider.model,
    toolSpecifications: [SAVE_ITINERARY],
  });
  const encoded = encodeRequest(request, { dialect: provider.dialect, stream: true });
  for (const warning of encoded.warnings) console.warn(warning);
  return {
    url: provider.baseUrl + encoded.path,
    init: { method: "POST", headers: { ...encoded.headers, ...credentials(provider) }, body: encoded.body },
  };
}
