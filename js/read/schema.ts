import type { SchemaIssue } from "../response/error.js";
import type { LlmResponse } from "../response/llm-response.js";
import type { LiveValue } from "./live-value.js";
import { failTurn, type Turn } from "./turn.js";

type PathStep = PropertyKey | { readonly key: PropertyKey };

type Verdict<T> =
  | { readonly value: T; readonly issues?: undefined }
  | {
      readonly issues: readonly {
        readonly message: string;
        readonly path?: readonly PathStep[] | undefined;
      }[];
    };

/** What this library needs of https://standardschema.dev. */
export interface StandardSchema<T = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Verdict<unknown> | Promise<Verdict<unknown>>;
    readonly types?: { readonly output: T } | undefined;
  };
}

function keyOf(step: PathStep): string | number {
  const key = typeof step === "object" ? step.key : step;
  return typeof key === "number" ? key : String(key);
}

function refuse(
  turn: Turn,
  headline: string,
  issues: SchemaIssue[],
  kind: "malformed" | "limit" = "malformed",
): void {
  const lines = issues.map(({ message, path }) => (path?.length ? `${path.join(".")}: ${message}` : message));
  delete turn.last.object;
  delete turn.response.object;
  failTurn(turn, `${headline}: ${lines.join("; ")}`, { kind, issues });
}

function apply(turn: Turn, verdict: Verdict<unknown>): void {
  if (verdict.issues) {
    const issues = Array.from(verdict.issues, ({ message, path = [] }) => ({
      message,
      path: Array.from(path, keyOf),
    }));
    refuse(turn, "The answer does not fit the schema", issues);
  } else {
    for (const holder of [turn.last, turn.response, turn.response.candidates?.[0]]) {
      if (holder) holder.object = verdict.value;
    }
  }
}

function faultOf(answer: LiveValue, response: LlmResponse): string {
  if (answer.fault)
    return answer.fault === "tooDeep" ? "it is nested deeper than maxDepth" : "it has a syntax error";
  if (!response.text) return response.refusal ? "the model refused" : "it is empty";
  return answer.now.value === undefined ? "it holds no JSON value" : "it ends before its value does";
}

/** Checks a turn's answer. One that failed, was stopped or goes on in the next turn has none yet. */
export function validate(turn: Turn, answer: LiveValue, schema: StandardSchema): Promise<void> | undefined {
  const { response } = turn;
  if (response.error || response.interrupted || response.needsContinuation) return;
  if (!answer.isComplete) {
    const kind = answer.fault === "tooDeep" ? "limit" : "malformed";
    if (!response.toolCalls)
      refuse(turn, "The answer is not JSON", [{ message: faultOf(answer, response) }], kind);
    return;
  }
  const verdict = schema["~standard"].validate(answer.now.value);
  if (verdict instanceof Promise) return verdict.then((settled) => apply(turn, settled));
  apply(turn, verdict);
  return;
}
