// What an answer has cost, and what its headers say is left.
import { testBodies } from "../support/table.mjs";
import { chat, claude, sse } from "../support/wire.mjs";

const counts = (inputTokenCount, outputTokenCount, totalTokenCount) => ({
  tokenUsage: { inputTokenCount, outputTokenCount, totalTokenCount },
});
const chatWith = (...reports) =>
  chat.texts("Hi") + sse(...reports.map((usage) => ({ choices: [], usage }))) + chat.end();
const report = (prompt_tokens, completion_tokens, total_tokens) => ({
  prompt_tokens,
  completion_tokens,
  total_tokens,
});
const claudeWith = (first, last) =>
  sse({ type: "message_start", message: { usage: first } }, claude.finish("end_turn", last), claude.stop);

const iterations = [
  { type: "compaction", input_tokens: 5000, output_tokens: 300 },
  { type: "message", input_tokens: 40, output_tokens: 7 },
];
const cache_creation = { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 7 };

testBodies({
  "a compaction is counted, once": [
    claudeWith({ input_tokens: 40, iterations }, { output_tokens: 7, iterations }),
    counts(5040, 307, 5347),
  ],
  "later zeros erase nothing": [chatWith(report(5, 2, 7), report(0, 0, 0)), counts(5, 2, 7)],
  "the total covers an input that a zero left standing": [
    chatWith(report(5, 0, 5), report(0, 9, 9)),
    counts(5, 9, 14),
  ],
  "a total of zero is worked out": [chatWith(report(5, 1, 6), report(5, 9, 0)), counts(5, 9, 14)],
  "the provider's usage is merged": [
    claudeWith(
      { input_tokens: 9, cache_creation },
      { input_tokens: 0, output_tokens: 4, cache_creation: null },
    ),
    { customMetadata: { providerUsage: { input_tokens: 9, output_tokens: 4, cache_creation } } },
  ],
  "a cost in dollars": [chatWith({ cost: 0.00042 }), { cost: 0.00042 }],
  "a cost in an object": [chatWith({ cost: { total_cost: 0.006 } }), { cost: 0.006 }],
  "a cost in ticks": [chatWith({ cost_in_usd_ticks: 1_500_000 }), { cost: 0.00015 }],
  "no cost, and no headers": [chatWith(report(1, 1, 2)), { cost: null, requestId: null, rateLimits: null }],
  "the request id and the rate limits of an answer": [
    chat.answer("Hi"),
    {
      requestId: "r1",
      rateLimits: {
        requests: { limit: 60, remaining: 59, resetMs: 1500 },
        inputTokens: { limit: null, remaining: 0, resetMs: 30_000 },
      },
    },
    {
      headers: {
        "x-request-id": "r1",
        "X-RateLimit-Limit-Requests": "60",
        "x-ratelimit-remaining-requests": "59",
        "x-ratelimit-reset-requests": "1.5s",
        "anthropic-ratelimit-input-tokens-remaining": "0",
        "anthropic-ratelimit-input-tokens-reset": "2026-01-01T00:00:30Z",
        date: "Thu, 01 Jan 2026 00:00:00 GMT",
      },
    },
  ],
});

testBodies({ "a later zero erases no cost": [chatWith({ cost: 0.5 }, { cost: 0 }), { cost: 0.5 }] });
