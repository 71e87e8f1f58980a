import { check, isObject, membersSet, type Optional } from "../base/values.js";

const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

/** How much the model thinks. Each API is given what it has of the two. */
export type Reasoning = Optional<{ effort: (typeof EFFORTS)[number]; budgetTokens: number }>;

export function isReasoning(options: Reasoning): boolean {
  const { effort, budgetTokens, ...others } = options;
  return (
    isObject(options) &&
    !Object.keys(others).length &&
    EFFORTS.includes(effort ?? "none") &&
    Number.isSafeInteger(budgetTokens ?? 0) &&
    (budgetTokens ?? 0) >= 0
  );
}

export function reasoningOf(options: Reasoning): Reasoning {
  check(
    isReasoning(options),
    `reasoning takes an effort (${EFFORTS.join(", ")}) and budgetTokens, an integer, 0 or more.`,
  );
  return Object.freeze(membersSet(options));
}
