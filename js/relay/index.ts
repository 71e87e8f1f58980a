export { type AnswerContext, createHandler, type HandlerOptions } from "./create-handler.js";
export type { RelayFormat } from "./formats.js";
export { type RelayOptions, toResponse } from "./to-response.js";
