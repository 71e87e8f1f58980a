import { LlmResponse, type StoredResponse } from "./llm-response.js";

/** A chunk's stored form without the values so far, which would repeat the answer in every chunk. */
export function storedChunk(chunk: LlmResponse): StoredResponse {
  const plain = new LlmResponse(chunk);
  if (chunk.partial) delete plain.object;
  if (chunk.partialToolCall) {
    const { index, id, name, partialArguments, kind } = chunk.partialToolCall;
    plain.partialToolCall = { index, id, name, partialArguments, ...(kind && { kind }) };
  }
  return plain.toJSON();
}
