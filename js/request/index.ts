export type { JsonSchema } from "../model/json-schema.js";
export { ChatRequest, type ChatRequestOptions } from "./chat-request.js";
export { createModel, type Model, type ModelOptions } from "./create-model.js";
export { type DecodedRequest, type DecodeRequestOptions, decodeRequest } from "./decode-request.js";
export {
  type EncodedRequest,
  type EncodeOptions,
  encodeRequest,
  type RequestDialect,
} from "./encode-request.js";
export { ChatRequestParameters, type ChatRequestParametersOptions } from "./parameters.js";
export {
  type NamedSchema,
  ResponseFormat,
  type ResponseFormatOptions,
  ResponseFormatType,
} from "./response-format.js";
export { ToolChoice, ToolSpecification, type ToolSpecificationOptions } from "./tools.js";
