// The list of models, which has one.
import type { RelayFormat } from "../../index.js";

/** The list, or with a name one model. Any name will do, as it does in a request. */
export const MODELS_PATH = /\/models(\/[^/].*)?\/?$/;

/** Answers a request at `MODELS_PATH`. */
export function listModels(path: string, format: RelayFormat, id: string): Response {
  const isList = !MODELS_PATH.exec(path)?.[1];
  if (format === "gemini") {
    const supportedGenerationMethods = ["generateContent", "countTokens"];
    const model = { name: `models/${id}`, displayName: id, supportedGenerationMethods };
    return Response.json(isList ? { models: [model] } : model);
  }
  if (format === "anthropic") {
    const model = { type: "model", id, display_name: id, created_at: new Date(0) };
    return Response.json(isList ? { data: [model], has_more: false, first_id: id, last_id: id } : model);
  }
  const model = { id, object: "model", created: 0, owned_by: "llmweave" };
  return Response.json(isList ? { object: "list", data: [model] } : model);
}
