import { copyMembers } from "../base/members.js";
import { LlmResponse, type LlmResponseData, type StoredResponse, store } from "./llm-response.js";

/** A chunk's stored form without the values so far, which would repeat the answer in every chunk. */
export function storedChunk(chunk: LlmResponseData): StoredResponse {
  const plain = new LlmResponse();
  // Reading a partial chunk's `object` would build it.
  copyMembers(plain, chunk, chunk.partial ? "object" : undefined);
  if (chunk.synthetic) plain.synthetic = true;
  if (chunk.partialToolCall) {
    const { index, id, name, partialArguments, kind } = chunk.partialToolCall;
    plain.partialToolCall = { index, id, name, partialArguments, ...(kind && { kind }) };
  }
  return { llmweave: 1, ...store(plain) };
}
