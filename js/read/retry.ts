import type { LlmError } from "../model/error.js";
import type { StreamOptions } from "./options.js";

const FIRST_RETRY_MS = 500;
const FIRST_RESUME_MS = 100;
const LONGEST_BACKOFF_MS = 8000;
const DEFAULT_RESUMES = 3;
const HOUR_MS = 3_600_000;

function backoff(firstMs: number, earlier: number): number {
  return Math.min(firstMs * 2 ** earlier, LONGEST_BACKOFF_MS) * (1 - Math.random() / 2);
}

/** Decides whether to call a source function again, and after how long. */
export class RetryPolicy {
  readonly #retries: number | undefined;
  readonly #maxDelayMs: number;
  #retried = 0;
  #resumed = 0;
  #resumedFrom = "";
  #hasGivenUp = false;

  constructor({ retries, maxRetryDelayMs = HOUR_MS }: StreamOptions) {
    this.#maxDelayMs = maxRetryDelayMs;
    this.#retries = retries;
  }

  get mayRetry(): boolean {
    return !this.#hasGivenUp && this.#retried < (this.#retries ?? 0);
  }

  /** Content has gone out, or the stream has been stopped. */
  giveUp(): void {
    this.#hasGivenUp = true;
  }

  /** The wait before a request is made afresh, or undefined. Jitter only adds to the server's delay. */
  nextRetry({ retryable, retryAfterMs }: LlmError): number | undefined {
    if (!retryable || (retryAfterMs ?? 0) > this.#maxDelayMs) return undefined;
    const earlier = this.#retried++;
    this.#resumed = 0;
    return retryAfterMs === undefined
      ? backoff(FIRST_RETRY_MS, earlier)
      : retryAfterMs * (1 + Math.random() / 10) + 1;
  }

  /** The wait before a relay is resumed, or undefined. Each new frame renews the allowance. */
  nextResume(lastEventId: string): number | undefined {
    if (lastEventId !== this.#resumedFrom) this.#resumed = 0;
    this.#resumedFrom = lastEventId;
    return this.#resumed < (this.#retries ?? DEFAULT_RESUMES)
      ? backoff(FIRST_RESUME_MS, this.#resumed++)
      : undefined;
  }
}
