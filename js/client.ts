// llmweave/client: what a page behind a relay needs. The build gives it the core without providers.
export * from "./chat/index.js";
export type { Limits } from "./decode/options.js";
export { AiMessage, type AiMessageOptions, type ToolExecutionRequest } from "./model/ai-message.js";
export { LlmError, type LlmErrorKind } from "./model/error.js";
export type { MessageMetadata } from "./model/labels.js";
export {
  type ChatMessage,
  SystemMessage,
  ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
  UserMessage,
  type UserMessageOptions,
} from "./model/messages.js";
export { TokenUsage } from "./model/token-usage.js";
export {
  type Citation,
  FinishReason,
  type Part,
  type PartialToolCall,
  type ToolCall,
} from "./model/types.js";
export type { UserPart, UserPartInput } from "./model/user-parts.js";
export type { RunMessage } from "./read/history.js";
export type { StreamOptions } from "./read/options.js";
export type { RunEvent } from "./read/run-event.js";
export type { Source, SourceContext, SourceFunction } from "./read/source.js";
export { LlmStream, readStream, type SoFar } from "./read/stream.js";
export { LlmResponse, type StoredResponse } from "./response/llm-response.js";
export { type ChatMessageInput, messageFromJSON } from "./response/message-of.js";
export { runnableCalls } from "./response/runnable-calls.js";
export { defineTool, type ToolDefinition } from "./tools/tool.js";
