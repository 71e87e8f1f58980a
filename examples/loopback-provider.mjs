// A scripted, OpenAI-compatible provider on 127.0.0.1, so that the examples run without a key.
// The user's last message picks the script: one that mentions "rate limit" is refused with a 429,
// one that mentions "error" fails halfway, and any other gets the same answer about Lisbon.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const THINKING =
  "One day is short, and the city is steep. Starting at the top and walking down saves the legs, " +
  "and leaves the river for the evening. I should save the plan once it is settled.";

const TRAM = "Tram 28 climbs through Alfama, the city's oldest district";
const TARTS = "the custard tarts have been baked there since 1837";
const ANSWER =
  `Start high and walk downhill. ${TRAM}, so ride it up early and wander back through the lanes.\n\n` +
  `After lunch, follow the river to Belém: ${TARTS}. I'll save the plan for you.`;

const SOURCES = [
  { claim: TRAM, title: "Trams in Lisbon", url: "https://en.wikipedia.org/wiki/Trams_in_Lisbon" },
  { claim: TARTS, title: "Pastel de nata", url: "https://en.wikipedia.org/wiki/Pastel_de_nata" },
];

const ITINERARY = {
  city: "Lisbon",
  stops: [
    { time: "09:00", place: "Tram 28 to Graça" },
    { time: "11:00", place: "Alfama, on foot" },
    { time: "15:30", place: "Pastéis de Belém" },
  ],
};

/** @param {string} text */
const words = (text) => text.match(/\S+\s*/g) ?? [];

/** @param {object} delta @param {string | null} reason */
const choice = (delta, reason = null) => ({ choices: [{ index: 0, delta, finish_reason: reason }] });

/** @param {{ claim: string, title: string, url: string }} source */
function annotation({ claim, title, url }) {
  const start = ANSWER.indexOf(claim);
  return {
    type: "url_citation",
    url_citation: { url, title, start_index: start, end_index: start + claim.length },
  };
}

/** @param {boolean} failsHalfway */
function* events(failsHalfway) {
  yield choice({ role: "assistant" });
  for (const word of words(THINKING)) yield choice({ reasoning_content: word });
  for (const content of words(ANSWER).slice(0, failsHalfway ? 14 : undefined)) yield choice({ content });
  if (failsHalfway) {
    yield { error: { type: "overloaded_error", message: "The model is overloaded. Try again shortly." } };
    return;
  }
  yield choice({ annotations: SOURCES.map(annotation) });
  const call = { index: 0, id: "call_1", type: "function", function: { name: "save_itinerary" } };
  yield choice({ tool_calls: [call] });
  for (const fragment of JSON.stringify(ITINERARY).match(/.{1,3}/g) ?? []) {
    yield choice({ tool_calls: [{ index: 0, function: { arguments: fragment } }] });
  }
  yield choice({}, "tool_calls");
  const usage = { prompt_tokens: 84, completion_tokens: 141, total_tokens: 225 };
  yield { choices: [], usage: { ...usage, completion_tokens_details: { reasoning_tokens: 35 } } };
}

/** @param {import("node:http").ServerResponse} response @param {number} status @param {string} code @param {string} message */
function refuse(response, status, code, message) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { code, message } }));
}

/** @param {import("node:http").IncomingMessage} request @param {import("node:http").ServerResponse} response @param {number} delayMs */
async function answer(request, response, delayMs) {
  if (request.method !== "POST" || request.url !== "/v1/chat/completions") {
    return refuse(response, 404, "not_found", "This provider answers POST /v1/chat/completions.");
  }
  const body = /** @type {{ messages?: unknown } | null} */ (await json(request).catch(() => null));
  if (!Array.isArray(body?.messages)) {
    return refuse(response, 400, "invalid_request", "The body must be JSON with a list of messages.");
  }
  const prompt = JSON.stringify(body.messages.at(-1)?.content ?? "");
  if (/rate limit/i.test(prompt)) {
    response.setHeader("retry-after", "20");
    return refuse(response, 429, "rate_limit_exceeded", "Rate limit reached: 3 requests a minute.");
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  const head = { id: "chatcmpl-loopback", object: "chat.completion.chunk", model: "loopback-1" };
  for (const event of events(/error/i.test(prompt))) {
    if (delayMs) await sleep(delayMs);
    if (response.destroyed) return;
    response.write(`data: ${JSON.stringify({ ...head, ...event })}\n\n`);
  }
  response.end("data: [DONE]\n\n");
}

/**
 * `url` is the origin, without `/v1`. An answer has about 130 events, `delayMs` apart.
 * @returns {Promise<{ url: string, close(): Promise<void> }>}
 */
export async function startProvider({ delayMs = 2 } = {}) {
  const server = createServer((request, response) => answer(request, response, delayMs));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
