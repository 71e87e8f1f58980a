// From a client's Request to the bytes that the provider is sent, and a short answer back.
import { createRequire } from "node:module";
import { createHandler, createModel, decodeRequest, encodeRequest } from "llmweave";
import { chat } from "../support/wire.mjs";
import { agentRequest } from "./agent-request.mjs";
import { drain } from "./loops.mjs";
import { raceRow } from "./measure.mjs";

const lingua = createRequire(import.meta.url)("@braintrust/lingua-wasm");
const SIZES = { "50 kB": 5e4, "500 kB": 5e5, "5 MB": 5e6 };
const ANSWER = chat.answer("Done.");
const encoder = new TextEncoder();

let sentBytes;

/** A real fetch, too, has to turn a text into bytes. */
async function fetch(_, { body }) {
  sentBytes = (typeof body === "string" ? encoder.encode(body) : body).length;
  return new Response(ANSWER);
}

const model = createModel({ dialect: "openai-chat", modelName: "m", baseUrl: "http://127.0.0.1", fetch });
const handler = createHandler({ format: "anthropic", answer: ({ request }) => model(request) });
const proxyWith = (translate) => async (request) => fetch("", { body: translate(await request.text()) });

const GATEWAYS = {
  llmweave: handler,
  "JSON alone": proxyWith((text) => JSON.stringify(JSON.parse(text))),
  lingua: proxyWith((text) => {
    const { data } = lingua.transform_request(text, "openai", "m");
    return typeof data === "string" ? data : JSON.stringify(data);
  }),
};

function raceGateways(body) {
  const init = { method: "POST", headers: { "content-type": "application/json" }, body };
  const contenders = Object.entries(GATEWAYS).map(([who, gateway]) => [
    who,
    async () => {
      sentBytes = 0;
      await drain(await gateway(new Request("http://127.0.0.1/v1/messages", init)));
      if (sentBytes < body.length * 0.9) throw new Error(`${who} did not send the request on.`);
    },
  ]);
  return raceRow("each", 1, Object.fromEntries(contenders));
}

/** The same history as an application would hold it. */
function raceEncoding(body) {
  const { request } = decodeRequest(body, { format: "anthropic" });
  const withoutOrigin = (key, value) => (/^(llmweave|native|dialect)$/.test(key) ? undefined : value);
  const plain = JSON.parse(JSON.stringify(request), withoutOrigin);
  return raceRow("each", 1, {
    llmweave: () => void encodeRequest(plain, { dialect: "openai-chat" }),
    "JSON alone": () => void JSON.stringify(plain),
  });
}

export async function raceRequests() {
  const rows = {};
  for (const [name, bytes] of Object.entries(SIZES))
    rows[`Anthropic to Chat, ${name}`] = await raceGateways(agentRequest(bytes));
  rows["`encodeRequest` of plain objects, 500 kB"] = await raceEncoding(agentRequest(SIZES["500 kB"]));
  return rows;
}
