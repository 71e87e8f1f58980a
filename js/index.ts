export * from "./chat/index.js";
export type { HeadersLike, Limits, ParseOptions, StreamOptions } from "./read/options.js";
export { aggregate, createParser, type LlmParser, parseResponse } from "./read/parser.js";
export type { StandardSchema } from "./read/schema.js";
export type { Source, SourceContext, SourceFunction } from "./read/source.js";
export { LlmStream, readStream, type SoFar } from "./read/stream.js";
export type { StreamTiming } from "./read/timing.js";
export * from "./relay/index.js";
export { CacheMetadata, type CacheMetadataOptions } from "./response/cache-metadata.js";
export { LlmError, type LlmErrorKind, type LlmErrorOptions, type SchemaIssue } from "./response/error.js";
export { LlmResponse, type LlmResponseData, type StoredResponse } from "./response/llm-response.js";
export { type TokenPrices, TokenUsage, type TokenUsageOptions } from "./response/token-usage.js";
export {
  type Citation,
  type Content,
  type Dialect,
  FinishReason,
  type GroundingMetadata,
  type Part,
  type PartialToolCall,
  type PartUpdate,
  type ProviderBlock,
  type ToolCall,
  type UsageMetadata,
} from "./response/types.js";
