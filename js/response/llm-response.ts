import { copyMembers } from "../base/members.js";
import { misuse } from "../base/values.js";
import { Aggregate } from "../decode/aggregate.js";
import { decodeWhole } from "../decode/decoder.js";
import { CacheMetadata } from "../model/cache-metadata.js";
import type { ChatResponse } from "../model/chat-response.js";
import { LlmError, type LlmErrorOptions } from "../model/error.js";
import { markAsRead } from "../model/error-origin.js";
import { ToolExecutionResultMessage } from "../model/messages.js";
import { TokenUsage } from "../model/token-usage.js";
import type {
  ApprovalRequest,
  Citation,
  Content,
  Dialect,
  FinishReason,
  GroundingMetadata,
  PartialToolCall,
  PartUpdate,
  RateLimit,
  ToolCall,
  UsageMetadata,
} from "../model/types.js";
import { inVersion1, withSharedPassages } from "../model/versions.js";
import { chatResponseOf, FAILED_CALL_PREFIX } from "./chat-view.js";

/** The stored form: plain JSON, described in docs/formats.md. */
export interface StoredResponse {
  llmweave: number;
  [member: string]: unknown;
}

/** The members without the methods, which is what the `LlmResponse` of `@iqai/adk` has. */
export type LlmResponseData<T = unknown> = Omit<
  LlmResponse<T>,
  "toJSON" | "toChatResponse" | "usageMetadata" | "error"
> & { usageMetadata?: UsageMetadata<string>; error?: Error };

/** A whole response, or one chunk of it. On a chunk, content is a delta. `T` is the type of `object`. */
export class LlmResponse<T = unknown, Call extends ToolCall = ToolCall> {
  declare id?: string;
  declare model?: string;
  declare dialect?: Dialect;

  /** The answer, without thinking. */
  declare text?: string;
  declare thinking?: string;
  declare refusal?: string;
  /** Of a spoken answer. */
  declare transcript?: string;
  /** Every block, in order. */
  declare content?: Content;
  declare toolCalls?: Call[];
  /** Calls of a server's tools, each of which waits for a tool message with `approved`. */
  declare approvalRequests?: ApprovalRequest[];
  declare citations?: Citation[];
  declare groundingMetadata?: GroundingMetadata;
  /** With `partialJson` or `schema`: the answer as a JSON value, so far. */
  declare object?: T;
  /** On a socket: what the user said. */
  declare inputTranscript?: string;
  /** On a socket: calls that the server withdrew. */
  declare cancelledToolCallIds?: string[];

  /** On a run's chunk: a tool's result. */
  declare toolResult?: ToolExecutionResultMessage;
  /** On a run's chunk: the name of an application's event, with its `data`. */
  declare event?: string;
  declare data?: unknown;

  /** More chunks follow. */
  declare partial?: boolean;
  /** On a chunk: the part that it concerns. */
  declare partIndex?: number;
  declare partUpdate?: PartUpdate;
  declare partialToolCall?: PartialToolCall;
  declare candidateIndex?: number;
  /** All of them, if there are several. The response itself is candidate 0. */
  declare candidates?: LlmResponse<T>[];

  /** The turn is over. On a socket and in a run, others may follow. */
  declare turnComplete?: boolean;
  /** Cut short by the user or a timeout. */
  declare interrupted?: boolean;
  /** `STOP` (tool calls too), `MAX_TOKENS`, `SAFETY`, `RECITATION` or `OTHER`. */
  declare finishReason?: string;
  declare finishKind?: FinishReason;
  declare providerFinishReason?: string;
  /** The provider paused the turn, and wants it sent back. */
  declare needsContinuation?: boolean;
  /** An error's kind in capitals, or a finish reason that left no content. */
  declare errorCode?: string;
  declare errorMessage?: string;
  /** Why the response failed. Only `fromError` and the constructor can put another kind of error here. */
  declare error?: LlmError;

  /** The content is the text of `fromError`, not the model's, and is never sent back. */
  declare synthetic?: boolean;

  declare tokenUsage?: TokenUsage;
  declare usageMetadata?: UsageMetadata;
  /** In US dollars, where the provider reports it. */
  declare cost?: number;
  /** This and `rateLimits` are from the response's headers. */
  declare requestId?: string;
  /** By the name of the bucket, such as `requests`, `tokens` or `inputTokens`. */
  declare rateLimits?: Record<string, RateLimit>;
  /** The provider's extras, such as logprobs and safety ratings. */
  declare customMetadata?: Record<string, unknown>;
  declare cacheMetadata?: CacheMetadata;

  /** Copies `data` and derives nothing. */
  constructor(data?: LlmResponseData<T>) {
    if (data) copyMembers(this, data);
  }

  /** From a parsed Gemini response, or one chunk of one. */
  static create(generateContentResponse: object): LlmResponse {
    const { candidates, usageMetadata } = (generateContentResponse ?? {}) as GeminiEnvelope;
    const given = candidates?.[0]?.content;
    let response = readGeminiBody({ ...generateContentResponse });
    if (response.providerFinishReason === undefined) {
      for (const member of FINISH_MEMBERS) delete response[member];
    }
    if (given?.parts?.length || response.finishReason === "STOP") {
      // An empty text is no content to the core, but here it is a part.
      if (given) response.content ??= given;
      delete response.errorCode;
      delete response.errorMessage;
    } else if (!response.finishReason) {
      response = new LlmResponse({ errorCode: "UNKNOWN_ERROR", errorMessage: "Unknown error." });
    }
    if (usageMetadata) response.usageMetadata = usageMetadata;
    return response;
  }

  /** For a call that failed before it had a body. Its text is not the model's: never send it back. */
  static fromError(error: unknown, options: { errorCode?: string; model?: string } = {}): LlmResponse {
    const message = error instanceof Error ? error.message : String(error);
    const response = new LlmResponse({
      errorCode: options.errorCode ?? "UNKNOWN_ERROR",
      errorMessage: `${FAILED_CALL_PREFIX}${options.model ?? "unknown"}: ${message}`,
      content: { role: "model", parts: [{ text: `Error: ${message}` }] },
      finishReason: "STOP",
      error: error instanceof Error ? error : new Error(message),
    });
    // Not enumerable, so that its members are exactly those of ADK's.
    return Object.defineProperty(response, "synthetic", { value: true, writable: true });
  }

  /** Reopens the stored form, given as text or parsed. */
  static fromJSON<T = unknown>(json: unknown): LlmResponse<T> {
    const stored = (typeof json === "string" ? JSON.parse(json) : json) as StoredResponse | undefined;
    if (!Number.isInteger(stored?.llmweave)) {
      throw misuse('This is no stored LlmResponse: it has no "llmweave" version. Store what toJSON() gives.');
    }
    const { llmweave: _, ...members } = inVersion1(stored as StoredResponse);
    return revive(members);
  }

  /** The same answer in the chat types. It keeps all that the next turn needs. */
  toChatResponse(): ChatResponse {
    return chatResponseOf(this);
  }

  /** The lossless stored form. It leaves out an error's `response`, stack and cause. */
  toJSON(): StoredResponse {
    return withSharedPassages({ llmweave: 1, ...store(this) });
  }
}

const FINISH_MEMBERS = ["finishReason", "finishKind", "turnComplete", "partial"] as const;

interface GeminiEnvelope {
  candidates?: { content?: Content }[];
  usageMetadata?: UsageMetadata;
}

function readGeminiBody(body: object): LlmResponse {
  const aggregate = new Aggregate(() => new LlmResponse());
  let response = new LlmResponse();
  decodeWhole(JSON.stringify(body), { dialect: "gemini" }, (record) => {
    aggregate.add(record);
    if (!record.ending) return;
    const { members, error } = record.ending;
    response = aggregate.final(members);
    if (error) response.error = Object.assign(error, { response });
  });
  return response;
}

function storeError(error: Error): object {
  return error instanceof LlmError ? error.toJSON() : { name: error.name, message: error.message };
}

export function store(response: LlmResponse): object {
  const { error, candidates, object, synthetic } = response;
  return {
    ...response,
    ...(object !== undefined && { object }),
    ...(synthetic && { synthetic }),
    ...(error && { error: storeError(error) }),
    ...(candidates && { candidates: candidates.map(store) }),
  };
}

function reviveError({ message, ...details }: LlmErrorOptions & { message: string }): Error {
  if (details.kind) return markAsRead(new LlmError(message, details));
  const error = new Error(message);
  copyMembers(error, details);
  return error;
}

/** A response from its stored members. They are copied: once an object's prototype has been replaced,
 * V8 takes a microsecond to add each further member. */
function revive<T>(members: object): LlmResponse<T> {
  const response = new LlmResponse<T>(members);
  const { tokenUsage, cacheMetadata, candidates, error, toolResult } = response;
  if (toolResult) response.toolResult = ToolExecutionResultMessage.fromJSON(toolResult);
  if (tokenUsage) response.tokenUsage = new TokenUsage(tokenUsage);
  if (cacheMetadata) response.cacheMetadata = new CacheMetadata(cacheMetadata);
  if (Array.isArray(candidates)) response.candidates = candidates.map(revive<T>);
  if (error) response.error = reviveError(error) as LlmError;
  if (response.error instanceof LlmError) response.error.response = response;
  return response;
}
