export type { Builder } from "./base/builder.js";
export * from "./chat/index.js";
export type { HeadersLike, Limits } from "./decode/options.js";
export * from "./model/index.js";
export { ModelResponse, type ModelResponseOptions } from "./model/model-response.js";
export type { StandardSchema } from "./model/standard-schema.js";
export type {
  CompleteToolCall,
  StreamingChatResponseHandler,
  StreamingContext,
  StreamingHandle,
} from "./read/handler.js";
export type { RunMessage } from "./read/history.js";
export type { ParseOptions, StreamOptions } from "./read/options.js";
export { aggregate, createParser, type LlmParser, parseResponse } from "./read/parser.js";
export {
  type RunContext,
  type RunFunction,
  type RunOptions,
  type RunStep,
  streamRun,
} from "./read/run.js";
export type { RunEvent } from "./read/run-event.js";
export type { Source, SourceContext, SourceFunction } from "./read/source.js";
export { LlmStream, readStream, type SoFar } from "./read/stream.js";
export type { StreamTiming } from "./read/timing.js";
export * from "./relay/index.js";
export * from "./request/index.js";
export { LlmResponse, type LlmResponseData, type StoredResponse } from "./response/llm-response.js";
export { type ChatMessageInput, messageFromJSON } from "./response/message-of.js";
export { runnableCalls } from "./response/runnable-calls.js";
export * from "./tools/index.js";
