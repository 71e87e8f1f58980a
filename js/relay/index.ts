export type { RelayFormat } from "./frame-writer.js";
export { type RelayOptions, toResponse } from "./to-response.js";
