export type { RelayFormat } from "./formats.js";
export { type RelayOptions, toResponse } from "./to-response.js";
