// What the answers to one question cost, in tokens and in time.
import { type AiMessage, TokenUsage } from "llmweave/client";

const count = (tokens: number | undefined) => tokens?.toLocaleString("en") ?? "?";
const seconds = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

function tokensText(answers: readonly AiMessage[]): string | undefined {
  const counted = answers.flatMap(({ metadata }) => (metadata?.usage ? new TokenUsage(metadata.usage) : []));
  if (!counted.length) return undefined;
  const sum = counted.reduce((total, usage) => total.add(usage));
  const prefix = sum.incomplete || counted.length < answers.length ? "At least " : "";
  return `${prefix}${count(sum.inputTokenCount)} tokens in, ${count(sum.outputTokenCount)} out`;
}

export function Usage({ answers }: { answers: readonly AiMessage[] }) {
  const firstTokenMs = answers[0]?.metadata?.timing?.timeToFirstTokenMs;
  const totalMs = answers.reduce((sum, { metadata }) => sum + (metadata?.timing?.durationMs ?? 0), 0);
  const figures = [
    tokensText(answers),
    firstTokenMs !== undefined && `first token after ${seconds(firstTokenMs)}`,
    totalMs > 0 && `${seconds(totalMs)} in all`,
  ].filter(Boolean);
  if (!figures.length) return null;
  return (
    <ul className="usage" aria-label="Usage">
      {figures.map((figure, index) => (
        <li key={index}>{figure}</li>
      ))}
    </ul>
  );
}
