import { encodeRequest } from "llmweave";

export const user = { role: "user", text: "Hi" };
export const png = { inlineData: { mimeType: "image/png", data: "QUJD" } };

export const result = (id, more) => ({ role: "tool", id, text: "ok", ...more });
export const answer = (dialect, ...parts) => ({ role: "assistant", dialect, parts });
export const call = (id, name = "f", more = {}) => ({ functionCall: { id, name }, argsText: "{}", ...more });
export const thought = (text, more) => ({ text, thought: true, ...more });
export const block = (json) => ({ providerBlock: { type: json.type, json: JSON.stringify(json) } });

/** `server` is a dialect, and perhaps a provider after a space. `json` is the body as text. */
export function encode(server, request = {}, options = {}) {
  const [dialect, provider] = server.split(" ");
  const encoded = encodeRequest(
    { modelName: "m", messages: [user], ...request },
    { dialect, provider, ...options },
  );
  return { ...encoded, body: JSON.parse(encoded.body), json: encoded.body };
}
