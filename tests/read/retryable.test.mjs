// Rule 8: `retryable` means that the same request can succeed soon, and `retryAfterMs` says when.
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { assertMatches } from "../support/matches.mjs";
import { sse } from "../support/wire.mjs";

const IN_STREAM = 200;
const json = JSON.stringify;

/** Rows of status, error (or its message), what is expected, and headers. */
function testErrors(title, rows) {
  for (const [status, given, expected, headers] of rows) {
    const error = typeof given === "string" ? { message: given } : { message: "No.", ...given };
    test(`${title}: ${status} ${json(given)} ${json(headers) ?? ""}`, () => {
      const body = status === IN_STREAM ? sse({ error }) : { error };
      assertMatches(parseResponse(body, { status, headers }).error, expected);
    });
  }
}

const final = (kind) => ({ kind, retryable: false });
const QUOTA = final("quota");
const PASSES = { kind: "rate_limit", retryable: true };

testErrors("final", [
  [IN_STREAM, { code: "bio_policy" }, final("content_filter")],
  [IN_STREAM, { code: "policy_violation" }, final("content_filter")],
  [500, "litellm.ContentPolicyViolationError: refused", final("content_filter")],
  [IN_STREAM, "Your input was flagged.", final("content_filter")],
  [IN_STREAM, { code: "SensitiveContentDetected" }, final("content_filter")],
  [IN_STREAM, { code: "content_blocked" }, final("content_filter")],
  [IN_STREAM, { code: "unauthorized" }, final("authentication")],
  [IN_STREAM, { code: 2013 }, final("invalid_request")],
  [413, { code: "tokens_limit_reached" }, final("context_length")],
  [500, "System message must be at the beginning.", final("invalid_request")],
  [429, "Quota exceeded for metric: requests, limit: 0\nPlease retry in 5s.", final("rate_limit")],
  [IN_STREAM, { code: "image_too_small" }, final("invalid_request")],
  [IN_STREAM, { code: "failed_to_download_image" }, final("invalid_request")],
  [IN_STREAM, { code: "data_residency_mismatch" }, final("invalid_request")],
  [500, "Error rendering prompt with jinja template", final("invalid_request")],
  [500, "While executing raise_exception('No system message')", final("invalid_request")],
  [413, { code: "rate_limit_exceeded", message: "Request too large for m." }, final("rate_limit")],
  [429, "RateLimitError - Request too large for m on tokens per min.", final("rate_limit")],
  [429, "Limit 7000, Used 0, Requested 12903. Please try again in 50s.", final("rate_limit")],
  [429, "Quota exceeded for metric: requests, limit: 0, model: m", final("rate_limit")],
]);

testErrors("used up", [
  [429, "Rate limit reached on tokens per day (TPD). Please try again in 9m38s.", QUOTA],
  [429, "Rate limit exceeded: free-models-per-day.", QUOTA],
  [429, "A Trial key is limited to 1000 API calls / month.", QUOTA],
  [429, "You have reached your 5-hour limit.", QUOTA],
  [429, "Your project has exceeded its monthly spend cap.", QUOTA],
  [429, { code: "AccountQuotaExceeded" }, QUOTA],
  [403, { code: "AccountOverdueError" }, QUOTA],
  [429, "You have no credits remaining.", QUOTA],
  [429, "Please wait 40000 seconds before retrying.", QUOTA],
  [429, { code: "organization_spend_limit_exceeded" }, QUOTA],
  [429, { code: "daily_cost_limit_exceeded" }, QUOTA],
  [429, "No.", QUOTA, { "x-ratelimit-remaining-tokens-day": 0, "x-ratelimit-reset-tokens-day": 33011.3 }],
  [403, "Your team has reached its monthly spending limit.", QUOTA],
  [403, "Insufficient funds.", QUOTA],
  [400, "Budget has been exceeded!", QUOTA],
  [IN_STREAM, "Too many tokens per day, please wait.", QUOTA],
  [IN_STREAM, "You have run out of credits.", QUOTA],
]);

testErrors("no false alarm", [
  [429, "Limit 30000, Used 29000, Requested 2903. Please try again in 3.8s.", PASSES],
  [429, "You may send 10 requests per minute and 1000 per day.", PASSES],
  [429, "Usage limit reached. Try again in 20 seconds.", PASSES],
  [429, "Concurrent usage limit exceeded.", PASSES],
  [429, "Slow down, or upgrade to a monthly plan.", PASSES],
  [429, { code: "fair_use_policy" }, PASSES],
  [404, { code: "data_policy" }, { kind: "not_found" }],
  [
    403,
    { status: "PERMISSION_DENIED", details: [{ reason: "SECURITY_POLICY_VIOLATED" }] },
    { kind: "permission" },
  ],
  [403, { code: "account_suspended" }, { kind: "permission" }],
]);

const after = (retryAfterMs) => ({ retryAfterMs });
const date = "Thu, 01 Jan 2026 00:00:00 GMT";
const empty = (reset) => ({ date, "x-ratelimit-remaining": 0, "x-ratelimit-reset": reset });
const BUCKETS = {
  "x-ratelimit-remaining-requests": 5,
  "x-ratelimit-reset-requests": "2m59.56s",
  "x-ratelimit-remaining-tokens": 0,
  "x-ratelimit-reset-tokens": "7.66s",
};

testErrors("delay", [
  [429, "Please try again in 76ms.", after(76)],
  [429, "Please wait a moment and try again in 1m30.5s.", after(90_500)],
  [429, "Your limit resets in ~8s.", after(8000)],
  [429, "Expected available in 12 seconds.", after(12_000)],
  [429, "Resets in 6hr 29min.", after(23_340_000)],
  [429, { resets_in_seconds: 90 }, after(90_000)],
  [429, "Try again after 2026-01-01.", after(null)],
  [429, "Wait for 5 more requests.", after(null)],
  [429, "Try again in 9s.", after(2000), { "retry-after": 2 }],
  [429, "No.", after(7660), BUCKETS],
  [429, "No.", after(null), { ...BUCKETS, "x-ratelimit-remaining-tokens": 9 }],
  [500, "No.", after(null), BUCKETS],
  [429, "No.", after(3000), { "x-ratelimit-reset": 3 }],
  [429, "Try again in 4 minutes, 30 seconds.", after(270_000)],
  [429, "No.", after(30_000), empty(Date.parse(date) / 1000 + 30)],
  [429, "No.", after(30_000), empty(Date.parse(date) + 30_000)],
  [429, "No.", after(30_000), empty("2026-01-01T00:00:30Z")],
]);

const inner = (error) => json({ error: { message: "Inner.", ...error } });
const raw = (text) => ({ message: "Provider returned error", metadata: { raw: text } });

testErrors("wrapped", [
  [429, inner({ code: "insufficient_quota" }), { ...QUOTA, message: "Inner.", status: 429 }],
  [500, `litellm.APIError: OpenAIException - ${inner({ code: "insufficient_quota" })}`, QUOTA],
  [429, inner({ type: "invalid_request_error" }), PASSES],
  [502, raw(inner({ type: "invalid_request_error" })), { ...final("invalid_request"), status: 502 }],
  [
    502,
    raw(inner({ type: "invalid_request_error", message: "prompt is too long" })),
    final("context_length"),
  ],
  [400, raw(inner({ code: 503 })), { kind: "overloaded", retryable: true }],
  [502, raw("<html>Down</html>"), { kind: "server", raw: true }],
  [IN_STREAM, { type: "invalid_request_error", message: inner({}) }, final("invalid_request")],
  [500, json({ error: { message: inner({ code: 429 }) } }), { ...PASSES, message: "Inner." }],
]);
