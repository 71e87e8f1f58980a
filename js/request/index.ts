export { AiMessage, type AiMessageOptions, type ToolExecutionRequest } from "./ai-message.js";
export type { Builder } from "./builder.js";
export { ChatRequest, type ChatRequestOptions } from "./chat-request.js";
export {
  ChatResponse,
  ChatResponseMetadata,
  type ChatResponseMetadataOptions,
  type ChatResponseOptions,
} from "./chat-response.js";
export {
  type EncodedRequest,
  type EncodeOptions,
  encodeRequest,
  type RequestDialect,
} from "./encode-request.js";
export type {
  CompleteToolCall,
  StreamingChatResponseHandler,
  StreamingContext,
  StreamingHandle,
} from "./handler.js";
export type { JsonSchema } from "./json-schema.js";
export {
  type ChatMessage,
  type ChatMessageInput,
  messageFromJSON,
  SystemMessage,
  type SystemMessageOptions,
  ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
  UserMessage,
  type UserMessageOptions,
} from "./messages.js";
export { ModelResponse, type ModelResponseOptions } from "./model-response.js";
export { ChatRequestParameters, type ChatRequestParametersOptions } from "./parameters.js";
export {
  type NamedSchema,
  ResponseFormat,
  type ResponseFormatOptions,
  ResponseFormatType,
} from "./response-format.js";
export type { StoredChat } from "./stored.js";
export { ToolChoice, ToolSpecification, type ToolSpecificationOptions } from "./tools.js";
export type { UserPart, UserPartInput } from "./user-parts.js";
