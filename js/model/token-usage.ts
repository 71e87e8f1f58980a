import { type Builder, builderOf } from "../base/builder.js";
import { setMember } from "../base/members.js";
import { checkAmount } from "../base/values.js";

export interface TokenUsageOptions {
  inputTokenCount?: number | undefined;
  outputTokenCount?: number | undefined;
  totalTokenCount?: number | undefined;
  cachedInputTokenCount?: number | undefined;
  cacheWriteTokenCount?: number | undefined;
  reasoningTokenCount?: number | undefined;
}

/** Per million tokens. A cache price that is left out is the input price. */
export interface TokenPrices {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
}

const COUNTS = [
  "inputTokenCount",
  "outputTokenCount",
  "totalTokenCount",
  "cachedInputTokenCount",
  "cacheWriteTokenCount",
  "reasoningTokenCount",
] as const;

type Count = (typeof COUNTS)[number];

function plus(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : a + b;
}

/** Token counts that mean the same for every provider. An absent count is not zero. */
export class TokenUsage {
  /** With cache reads and writes. */
  declare readonly inputTokenCount?: number;
  /** With reasoning. */
  declare readonly outputTokenCount?: number;
  declare readonly totalTokenCount?: number;
  declare readonly cachedInputTokenCount?: number;
  declare readonly cacheWriteTokenCount?: number;
  declare readonly reasoningTokenCount?: number;

  constructor(counts: TokenUsageOptions);
  constructor(input?: number | null, output?: number | null, total?: number | null);
  constructor(input?: TokenUsageOptions | number | null, output?: number | null, total?: number | null) {
    const given: Partial<Record<Count, number | null | undefined>> =
      typeof input === "object" && input
        ? input
        : { inputTokenCount: input as number, outputTokenCount: output, totalTokenCount: total };
    for (const name of COUNTS) {
      const derived =
        name === "totalTokenCount" ? plus(this.inputTokenCount, this.outputTokenCount) : undefined;
      const count = given[name] ?? derived;
      if (count === undefined) continue;
      checkAmount(name, count);
      this[name] = count;
    }
    // Counts from a later release survive a stored response's round trip.
    for (const name in given)
      if (!(name in this) && !COUNTS.includes(name as Count)) setMember(this, name, given[name as Count]);
    Object.freeze(this);
  }

  static builder(): Builder<TokenUsageOptions, TokenUsage> {
    return builderOf<TokenUsageOptions, TokenUsage>(TokenUsage, {}, COUNTS);
  }

  toBuilder(): Builder<TokenUsageOptions, TokenUsage> {
    return builderOf<TokenUsageOptions, TokenUsage>(TokenUsage, this, COUNTS);
  }

  static sum(a: TokenUsage, b?: TokenUsage | null): TokenUsage;
  static sum(a: TokenUsage | null | undefined, b: TokenUsage): TokenUsage;
  static sum(a?: TokenUsage | null, b?: TokenUsage | null): TokenUsage | undefined;
  static sum(a?: TokenUsage | null, b?: TokenUsage | null): TokenUsage | undefined {
    return a ? a.add(b) : (b ?? undefined);
  }

  add(other?: TokenUsage | null): TokenUsage {
    if (!other) return this;
    return new TokenUsage(Object.fromEntries(COUNTS.map((name) => [name, plus(this[name], other[name])])));
  }

  /** In the currency of `prices`. A cached token is charged once, at its cache price. */
  cost(prices: TokenPrices): number {
    const { input, output, cachedInput = input, cacheWrite = input } = prices ?? {};
    for (const [name, price] of Object.entries({ input, output, cachedInput, cacheWrite })) {
      checkAmount(`The price "${name}"`, price ?? null);
    }
    const read = this.cachedInputTokenCount ?? 0;
    const written = this.cacheWriteTokenCount ?? 0;
    const fresh = Math.max(0, (this.inputTokenCount ?? 0) - read - written);
    return (
      (fresh * input + read * cachedInput + written * cacheWrite + (this.outputTokenCount ?? 0) * output) /
      1e6
    );
  }
}
