import { copyMembers } from "../base/members.js";
import type { LlmResponse } from "../response/llm-response.js";

/** In the order of `llmw_error_kind`, from 1. */
export const ERROR_KINDS = [
  "authentication",
  "permission",
  "not_found",
  "invalid_request",
  "context_length",
  "content_filter",
  "rate_limit",
  "quota",
  "overloaded",
  "timeout",
  "server",
  "network",
  "truncated",
  "malformed",
  "limit",
  "unknown",
] as const;

/** What went wrong, in the same words for every provider. */
export type LlmErrorKind = (typeof ERROR_KINDS)[number];

/** Why an answer does not fit its schema. */
export interface SchemaIssue {
  message: string;
  path?: (string | number)[];
}

/** The members of an `LlmError` that you make yourself. */
export interface LlmErrorOptions extends ErrorOptions {
  kind?: LlmErrorKind;
  raw?: boolean;
  retryable?: boolean;
  retryAfterMs?: number;
  status?: number;
  providerCode?: string;
  requestId?: string;
  issues?: SchemaIssue[];
}

/** A response's failure. Its `message` is the provider's own where there is one. */
export class LlmError extends Error {
  readonly kind: LlmErrorKind;
  readonly retryable: boolean;
  /** `message` quotes the body or the transport, and is not meant for end users. */
  declare readonly raw?: boolean;
  declare readonly retryAfterMs?: number;
  declare readonly status?: number;
  declare readonly providerCode?: string;
  declare readonly requestId?: string;
  declare readonly issues?: SchemaIssue[];
  #response: LlmResponse | undefined;

  constructor(message: string, options: LlmErrorOptions = {}) {
    super(message, options);
    const { kind = "unknown", retryable = false, cause: _, ...details } = options;
    this.kind = kind;
    this.retryable = retryable;
    copyMembers(this, details);
  }

  override get name(): string {
    return "LlmError";
  }

  /** All that had arrived. */
  get response(): LlmResponse | undefined {
    return this.#response;
  }

  set response(response: LlmResponse | undefined) {
    this.#response = response;
  }

  toJSON(): LlmErrorOptions & { message: string } {
    return { ...this, message: this.message };
  }
}
