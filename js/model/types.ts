import type { SchemaIssue } from "./error.js";

/** In the order of `llmw_dialect`, from 1. */
export const DIALECTS = [
  "openai-chat",
  "openai-responses",
  "openai-realtime",
  "anthropic",
  "gemini",
  "gemini-live",
  "bedrock",
  "ollama",
  "cohere",
  "llmweave",
  "gemini-interactions",
] as const;

/** A wire API that can be read. */
export type Dialect = (typeof DIALECTS)[number];

/** Why an answer ended, in the same words for every provider. */
export const FinishReason = /* @__PURE__ */ Object.freeze({
  STOP: "STOP",
  LENGTH: "LENGTH",
  TOOL_EXECUTION: "TOOL_EXECUTION",
  CONTENT_FILTER: "CONTENT_FILTER",
  OTHER: "OTHER",
} as const);

export type FinishReason = keyof typeof FinishReason;

/** One block of an answer. The members that Gemini's `Part` has mean the same here. */
export interface Part {
  text?: string;
  /** `text` is thinking. */
  thought?: boolean;
  refusal?: string;
  transcript?: string;
  functionCall?: { id?: string; name?: string; args?: Record<string, unknown> };
  /** The exact text of `functionCall.args`. */
  argsText?: string;
  callKind?: "custom";
  /** Beside `functionCall`: the call waits for approval, and `runTools` knows it again by this. */
  approvalToken?: string;
  /** Of the tool that a call names. */
  namespace?: string;
  /** The call is whole, but its turn ended for another reason, such as the token limit. Do not run it. */
  withheld?: boolean;
  /** A tool's result, as ADK and Gemini keep it in a history. No answer has one. */
  functionResponse?: { id?: string; name?: string; response?: Record<string, unknown> };
  /** A call that was cut short or is not JSON. Do not run it. */
  invalidFunctionCall?: UnparsedCall;
  /** In a snapshot: a call that is still arriving. In a message, `partialJson` gives it `args` so far. */
  partialFunctionCall?: UnparsedCall & { args?: unknown };
  /** `data` is base64. */
  inlineData?: { mimeType?: string; data?: string };
  fileData?: { mimeType?: string; fileUri?: string };
  executableCode?: { code?: string };
  codeExecutionResult?: { output?: string };
  /** A server tool's block, or any other that only its provider understands. */
  providerBlock?: ProviderBlock;
  /** Beside `providerBlock`: a server's tool that runs only if a message approves it. */
  approvalRequest?: ApprovalRequest;
  citations?: Citation[];
  /** Of a Responses message. `commentary` is no part of `object`. */
  phase?: string;
  /** The provider has taken the part back, so it is not sent again. */
  discarded?: boolean;
  /** A signature or encrypted reasoning, which goes back on this part. */
  thoughtSignature?: string;
  /** The thinking is hidden in `thoughtSignature`. */
  redacted?: boolean;
  /** The wire key that the thinking came under, where a dialect has several. */
  providerKey?: string;
  /** JSON text: the provider's other members, which go back with this part. */
  providerFields?: string;
}

/** A call that the provider runs itself if you agree. Answer it with `{ role: "tool", id, approved }`. */
export interface ApprovalRequest {
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
  /** The MCP server's. */
  serverLabel?: string;
}

export interface UnparsedCall {
  id: string;
  name: string;
  argsText: string;
}

/** A server tool's block, or an unknown one, as the provider wrote it. */
export interface ProviderBlock {
  type: string;
  /** JSON text, so that large integers keep their digits. */
  json: string;
  incomplete?: boolean;
}

/** An answer's parts, in order. */
export interface Content {
  role?: string;
  parts?: Part[];
}

/** What reaches a part after its first chunk. Citations add; the other members replace. */
export interface PartUpdate
  extends Pick<
    Part,
    | "thoughtSignature"
    | "redacted"
    | "providerKey"
    | "providerFields"
    | "providerBlock"
    | "citations"
    | "phase"
    | "discarded"
    | "namespace"
    | "withheld"
    | "approvalRequest"
  > {
  /** The provider has withdrawn a call that it had completed. */
  invalid?: boolean;
}

/** A call of one of the client's tools. `runnableCalls` gives those that may run. */
export interface ToolCall {
  id: string;
  name: string;
  namespace?: string;
  /** `custom` for free text, and for a provider's built-in tool that runs on the client. */
  kind: "function" | "custom";
  /** Absent if the call is invalid, or is free text. */
  args?: Record<string, unknown>;
  /** Exactly as the model wrote it. */
  argsText: string;
  invalid?: boolean;
  /** It is whole, but its turn ended for another reason, such as the token limit. Do not run it. */
  withheld?: boolean;
  /** With the option `tools`: why it is invalid. */
  issues?: SchemaIssue[];
}

/** The next fragment of a call's arguments. It is for showing; run only whole calls. */
export interface PartialToolCall {
  /** Counts the candidate's tool calls from 0. */
  index: number;
  id: string;
  name: string;
  namespace?: string;
  /** The next fragment. */
  partialArguments: string;
  kind?: "custom";
  /** With `partialJson`: the value so far. */
  readonly args?: unknown;
}

/** A source of the answer. `text.slice(start, end)` is the passage that it supports. */
export interface Citation {
  url?: string;
  title?: string;
  /** The passage in the source. */
  citedText?: string;
  /** With `end`, the stretch of the response's `text` that it supports. */
  start?: number;
  end?: number;
  partIndex?: number;
  /** JSON text: the provider's own citation. */
  json?: string;
}

/** An answer's sources in Gemini's form, for every provider that cites. */
export interface GroundingMetadata {
  groundingChunks?: {
    web?: { uri?: string; title?: string; domain?: string };
    retrievedContext?: { uri?: string; title?: string; text?: string };
  }[];
  groundingSupports?: {
    /** Its offsets are UTF-8 bytes; those of `citations` are easier to use. */
    segment?: { startIndex?: number; endIndex?: number; partIndex?: number; text?: string };
    groundingChunkIndices?: number[];
    confidenceScores?: number[];
  }[];
  searchEntryPoint?: { renderedContent?: string };
  webSearchQueries?: string[];
}

/** One bucket of the provider's rate limit, from the response's headers. */
export interface RateLimit {
  limit?: number;
  remaining?: number;
  /** How long after the response the bucket is full again. */
  resetMs?: number;
}

/** A type alone. TypeScript lets no string stand for `@google/genai`'s enum, but only one of the same name. */
declare enum MediaModality {
  MODALITY_UNSPECIFIED = "MODALITY_UNSPECIFIED",
  TEXT = "TEXT",
  IMAGE = "IMAGE",
  VIDEO = "VIDEO",
  AUDIO = "AUDIO",
  DOCUMENT = "DOCUMENT",
}

/** Token counts with Gemini's meanings: thoughts and tool-use prompts are counted apart. */
export interface UsageMetadata<Modality = MediaModality> {
  promptTokenCount?: number;
  candidatesTokenCount?: number;
  totalTokenCount?: number;
  cachedContentTokenCount?: number;
  thoughtsTokenCount?: number;
  toolUsePromptTokenCount?: number;
  /** Once the turn has ended, from Gemini and Gemini Live. */
  promptTokensDetails?: { modality?: Modality; tokenCount?: number }[];
}
