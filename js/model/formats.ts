/** In the order of `llmw_relay_format`. */
export const FORMATS = [
  "llmweave",
  "openai-chat",
  "ai-sdk-ui",
  "openai-responses",
  "anthropic",
  "gemini",
  "ag-ui",
] as const;

/** What a client speaks: one of four APIs, or a page's format. */
export type Format = (typeof FORMATS)[number];
