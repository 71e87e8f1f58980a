import { type Builder, builderOf } from "../base/builder.js";
import { setMember } from "../base/members.js";
import { checkAmount } from "../base/values.js";

/** The counts of a `TokenUsage`, as plain data. */
export interface TokenUsageOptions {
  inputTokenCount?: number | undefined;
  outputTokenCount?: number | undefined;
  totalTokenCount?: number | undefined;
  cachedInputTokenCount?: number | undefined;
  cacheWriteTokenCount?: number | undefined;
  reasoningTokenCount?: number | undefined;
  incomplete?: boolean | undefined;
}

/** Per million tokens. A cache price that is left out is the input price. */
export interface TokenPrices {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
}

/** In the order of `llmw_count`. */
export const COUNTS = [
  "inputTokenCount",
  "outputTokenCount",
  "totalTokenCount",
  "cachedInputTokenCount",
  "cacheWriteTokenCount",
  "reasoningTokenCount",
] as const;

type Count = (typeof COUNTS)[number];

function plus(a: number | null | undefined, b: number | null | undefined): number | undefined {
  return a == null || b == null ? (a ?? b ?? undefined) : a + b;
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
  /** The answer was stopped or cut before the provider had finished counting, so the bill is higher. */
  declare readonly incomplete?: boolean;

  constructor(counts: TokenUsageOptions);
  constructor(input?: number | null, output?: number | null, total?: number | null);
  constructor(input?: TokenUsageOptions | number | null, output?: number | null, total?: number | null) {
    const given: Partial<Record<Count, number | null | undefined>> =
      typeof input === "object" && input
        ? input
        : { inputTokenCount: input as number, outputTokenCount: output, totalTokenCount: total };
    // Each by its name: a stream makes many of these, and a loop over the names is slow.
    const {
      inputTokenCount,
      outputTokenCount,
      cachedInputTokenCount,
      cacheWriteTokenCount,
      reasoningTokenCount,
    } = given;
    const totalTokenCount = given.totalTokenCount ?? plus(inputTokenCount, outputTokenCount);
    if (inputTokenCount != null) this.inputTokenCount = inputTokenCount;
    if (outputTokenCount != null) this.outputTokenCount = outputTokenCount;
    if (totalTokenCount != null) this.totalTokenCount = totalTokenCount;
    if (cachedInputTokenCount != null) this.cachedInputTokenCount = cachedInputTokenCount;
    if (cacheWriteTokenCount != null) this.cacheWriteTokenCount = cacheWriteTokenCount;
    if (reasoningTokenCount != null) this.reasoningTokenCount = reasoningTokenCount;
    for (const name in given) {
      const value = given[name as Count];
      if (COUNTS.includes(name as Count)) checkAmount(name, value ?? undefined);
      // `incomplete`, and counts from a later release, which survive a round trip.
      else if (value != null && !(name in this)) setMember(this, name, value);
    }
    Object.freeze(this);
  }

  static builder(): Builder<TokenUsageOptions, TokenUsage> {
    return builderOf<TokenUsageOptions, TokenUsage>(TokenUsage, {}, [...COUNTS, "incomplete"]);
  }

  toBuilder(): Builder<TokenUsageOptions, TokenUsage> {
    return builderOf<TokenUsageOptions, TokenUsage>(TokenUsage, this, [...COUNTS, "incomplete"]);
  }

  static sum(a: TokenUsage, b?: TokenUsage | null): TokenUsage;
  static sum(a: TokenUsage | null | undefined, b: TokenUsage): TokenUsage;
  static sum(a?: TokenUsage | null, b?: TokenUsage | null): TokenUsage | undefined;
  static sum(a?: TokenUsage | null, b?: TokenUsage | null): TokenUsage | undefined {
    return a ? a.add(b) : (b ?? undefined);
  }

  add(other?: TokenUsage | null): TokenUsage {
    if (!other) return this;
    const counts = Object.fromEntries(COUNTS.map((name) => [name, plus(this[name], other[name])]));
    return new TokenUsage({ ...counts, incomplete: this.incomplete || other.incomplete });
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
