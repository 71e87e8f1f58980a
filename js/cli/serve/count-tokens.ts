// Token counts without the model's tokenizer.
import { decodeRequest, LlmError, type RelayFormat } from "../../index.js";
import { bodyOf, MAX_REQUEST_BYTES } from "../../relay/request-body.js";

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_FILE = 1500;

/** The paths at which clients ask for a count. */
export const COUNT_PATH = /(\/messages\/count_tokens|\/responses\/input_tokens|:countTokens)\/?$/;

/** Counts the strings of a request's stored form, without what the model does not read as text. */
function bytesOf(value: unknown, name = ""): number {
  if (/^(inlineData|fileData)$/.test(name)) return TOKENS_PER_FILE * BYTES_PER_TOKEN;
  if (/^native$|signature$/i.test(name)) return 0;
  if (typeof value === "string") return Buffer.byteLength(value);
  if (typeof value !== "object" || !value) return 0;
  if (name === "parameters" || name === "args") return Buffer.byteLength(JSON.stringify(value));
  return Object.entries(value).reduce((sum, [key, member]) => sum + bytesOf(member, key), 0);
}

/** Gemini takes the contents alone, or a whole request inside this member. */
function unwrapped(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body)).generateContentRequest ?? body;
  } catch {
    return body; // `decodeRequest` says what is wrong with it.
  }
}

/** Answers a request for a count with an estimate. */
export async function countTokens(incoming: Request, format: RelayFormat): Promise<Response> {
  // The command has its own copy of `bodyOf`, whose errors are of another class.
  const body = await bodyOf(incoming, MAX_REQUEST_BYTES).catch((error: LlmError) => {
    throw new LlmError(error.message, error);
  });
  const path = new URL(incoming.url).pathname;
  const { request } = decodeRequest(format === "gemini" ? unwrapped(body) : body, { format, path });
  const stored = JSON.parse(JSON.stringify([request.messages, request.toolSpecifications]));
  const count = Math.ceil(bytesOf(stored) / BYTES_PER_TOKEN);
  if (format === "gemini") return Response.json({ totalTokens: count });
  return Response.json({
    ...(format !== "anthropic" && { object: "response.input_tokens" }),
    input_tokens: count,
  });
}
