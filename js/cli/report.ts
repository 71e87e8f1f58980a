import type { LlmResponse, TokenUsage } from "../index.js";
import { escapeAsOneLine } from "./terminal.js";

/** The counts that are known, as "9 input, 2 output". */
export function describeUsage(usage: TokenUsage): string {
  const counts = {
    input: usage.inputTokenCount,
    cached: usage.cachedInputTokenCount,
    output: usage.outputTokenCount,
    reasoning: usage.reasoningTokenCount,
    total: usage.totalTokenCount,
  };
  const known = Object.entries(counts).filter(([, count]) => count !== undefined);
  return known.map(([name, count]) => `${count} ${name}`).join(", ");
}

/** The lines that follow the answer. */
export function summarise(response: LlmResponse): string {
  const { toolCalls = [], citations = [], finishKind, providerFinishReason, tokenUsage } = response;
  const lines = toolCalls.map(
    ({ invalid, name, argsText }) => `${invalid ? "invalid " : ""}tool call: ${name} ${argsText || "{}"}`,
  );
  for (const source of new Set(citations.map(({ url, title }) => url ?? title)))
    if (source) lines.push(`source: ${source}`);
  if (finishKind)
    lines.push(`finish: ${finishKind}${providerFinishReason ? ` (${providerFinishReason})` : ""}`);
  if (response.interrupted) lines.push("interrupted");
  if (tokenUsage) lines.push(`usage: ${describeUsage(tokenUsage)}`);
  return lines.map((line) => `${escapeAsOneLine(line)}\n`).join("");
}

export function describeError({ error }: LlmResponse): string {
  const details = [
    error?.kind,
    error?.status && `HTTP ${error.status}`,
    error?.retryAfterMs !== undefined && `retry after ${error.retryAfterMs} ms`,
    error?.requestId && `request ${error.requestId}`,
  ];
  return `${details.filter(Boolean).join(", ")}: ${error?.message}`;
}
