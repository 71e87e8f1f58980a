import type { ChunkRecord, Identity, PartInfo, Usage } from "../decode/chunk-record.js";
import { ERROR_KINDS, type LlmError } from "../model/error.js";
import { COUNTS } from "../model/token-usage.js";
import { type Citation, FinishReason } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";

/** What a record has beside its text. See bindings/writer/relay.c, which reads them in this order. */
export const enum Has {
  identity = 1,
  usage = 2,
  info = 4,
  citation = 8,
  ending = 16,
  longText = 32,
}

/** A number that is absent is -1, and a string empty. */
export type Field = string | number | boolean;

/** An error, with all that the client is to be told of it. */
export interface ClientError {
  readonly error: Partial<LlmError>;
  /** The application made it, so its kind and status are meant. */
  readonly isOwn: boolean;
  /** Empty for the sentence of its kind. */
  readonly message: string;
}

/** An application can put anything into a response or an error. */
const textOf = (value: unknown) => (typeof value === "string" ? value : "");
const countOf = (value: unknown) => (typeof value === "number" && value >= 0 ? value : -1);

export function identityFields({ id, model, dialect, isStored }: Identity): Field[] {
  return [id, model, dialect, isStored];
}

export function usageFields({ tokenUsage, toolUsePrompt }: Usage): Field[] {
  return [...COUNTS.map((name) => tokenUsage[name] ?? -1), toolUsePrompt ?? -1, !!tokenUsage.incomplete];
}

/** In the order of `llmw_detail`. */
const DETAILS = ["id", "name", "signature", "fields", "json", "members", "namespace"] as const;

/** A detail crosses only when it is new. */
export function infoFields(info: PartInfo, { previousInfo }: ChunkRecord): Field[] {
  const { kind, state, callIndex, isCustom, isRedacted, hasJsonArgs } = info;
  const details = DETAILS.map((name) => (info[name] === previousInfo?.[name] ? "" : info[name]));
  return [kind, state, callIndex, isCustom, isRedacted, hasJsonArgs, ...details];
}

export function citationFields({ url, title, citedText, json, start, end }: Citation): Field[] {
  return [url ?? "", title ?? "", citedText ?? "", json ?? "", start ?? -1, end ?? -1];
}

function errorFields({ error, isOwn, message }: ClientError): Field[] {
  const kind = ERROR_KINDS.indexOf(error.kind ?? "unknown") + 1 || ERROR_KINDS.indexOf("unknown") + 1;
  return [
    kind,
    message,
    isOwn,
    !!error.retryable,
    countOf(error.retryAfterMs),
    countOf(error.status),
    textOf(error.providerCode),
    textOf(error.requestId),
    Array.isArray(error.issues) ? JSON.stringify(error.issues) : "",
  ];
}

/** What is open JSON by nature. The core decides what of it leaves. */
function extrasOf(ending: Partial<LlmResponse>): string {
  const { requestId, rateLimits, cost, cacheMetadata, synthetic, object, groundingMetadata, customMetadata } =
    ending;
  const promptTokensDetails = ending.usageMetadata?.promptTokensDetails;
  const usageMetadata = promptTokensDetails && { promptTokensDetails };
  return JSON.stringify({
    requestId,
    rateLimits,
    cost,
    cacheMetadata,
    synthetic,
    object,
    groundingMetadata,
    customMetadata,
    usageMetadata,
  });
}

function candidateFields(ending: Partial<LlmResponse>, index: number, errorCode = ending.errorCode): Field[] {
  const { finishKind } = ending;
  const finishes = Object.keys(FinishReason);
  return [
    index,
    finishKind ? finishes.indexOf(finishKind) + 1 || finishes.indexOf("OTHER") + 1 : 0,
    textOf(ending.finishReason),
    textOf(ending.providerFinishReason),
    textOf(errorCode),
    !!ending.needsContinuation,
    extrasOf(ending),
  ];
}

export function endingFields(
  last: Partial<LlmResponse>,
  error: ClientError | undefined,
  isSocket: boolean,
): Field[] {
  const others = last.candidates?.slice(1) ?? [];
  return [
    ...(error ? errorFields(error) : [0]),
    !!last.interrupted,
    isSocket,
    others.length + 1,
    // An error that stands in for the turn's own has the code of its kind.
    ...candidateFields(last, 0, error?.error === last.error ? last.errorCode : ""),
    ...others.flatMap((other) => candidateFields(other, other.candidateIndex ?? 0)),
  ];
}
