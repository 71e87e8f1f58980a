export { AiMessage, type AiMessageOptions, type ToolExecutionRequest } from "./ai-message.js";
export { CacheMetadata, type CacheMetadataOptions } from "./cache-metadata.js";
export {
  ChatResponse,
  ChatResponseMetadata,
  type ChatResponseMetadataOptions,
  type ChatResponseOptions,
} from "./chat-response.js";
export { LlmError, type LlmErrorKind, type LlmErrorOptions, type SchemaIssue } from "./error.js";
export type { AnswerMetadata, MessageMetadata } from "./labels.js";
export {
  type ChatMessage,
  SystemMessage,
  type SystemMessageOptions,
  ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
  UserMessage,
  type UserMessageOptions,
} from "./messages.js";
export type { StoredChat } from "./stored.js";
export { type TokenPrices, TokenUsage, type TokenUsageOptions } from "./token-usage.js";
export {
  type ApprovalRequest,
  type Citation,
  type Content,
  type Dialect,
  FinishReason,
  type GroundingMetadata,
  type Part,
  type PartialToolCall,
  type PartUpdate,
  type ProviderBlock,
  type RateLimit,
  type ToolCall,
  type UsageMetadata,
} from "./types.js";
export type { UserPart, UserPartInput } from "./user-parts.js";
