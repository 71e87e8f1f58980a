import type { LiveTurn } from "../decode/live-turn.js";
import type { LiveValue } from "../decode/live-value.js";
import { withoutOptionalNulls } from "../decode/restore.js";
import { LlmError, type SchemaIssue } from "../model/error.js";
import { markAsRead } from "../model/error-origin.js";
import { issuesOf, type StandardSchema, type Validation } from "../model/standard-schema.js";
import type { LlmResponse } from "../response/llm-response.js";
import { isPromise } from "./source.js";
import { failTurn, type Turn } from "./turn.js";

function failValidation(
  turn: Turn,
  headline: string,
  issues: SchemaIssue[],
  kind: "malformed" | "limit" = "malformed",
): void {
  const lines = issues.map(({ message, path }) => (path?.length ? `${path.join(".")}: ${message}` : message));
  failTurn(turn, markAsRead(new LlmError(`${headline}: ${lines.join("; ")}`, { kind, issues })));
}

function faultOf(answer: LiveValue, response: LlmResponse): string {
  const { finishKind, providerFinishReason } = response;
  if (finishKind === "LENGTH" || finishKind === "CONTENT_FILTER")
    return `the model stopped with "${providerFinishReason}"`;
  if (answer.fault)
    return answer.fault === "tooDeep" ? "it is nested deeper than maxDepth" : "it has a syntax error";
  if (!response.text) return response.refusal ? "the model refused" : "it is empty";
  return answer.snapshot.value === undefined
    ? "it is not one JSON value, bare or in a code fence"
    : "it ends before its value does";
}

/** Gives a candidate its `object`, if that fits. Only candidate 0 can fail the turn. */
function check(
  turn: Turn,
  index: number,
  answer: LiveValue,
  schema: StandardSchema,
): Promise<void> | undefined {
  const { last, response } = turn;
  const holders = [last, response]
    .flatMap((holder) => [holder, ...(holder.candidates ?? [])])
    .filter((holder) => (holder.candidateIndex ?? 0) === index);
  const mustFit = !index && !response.toolCalls;
  for (const holder of holders) delete holder.object;

  function apply(result: Validation): undefined {
    if (!result.issues) {
      for (const holder of holders) holder.object = result.value;
    } else if (mustFit) {
      failValidation(turn, "The answer does not fit the schema", issuesOf(result));
    }
  }

  if (answer.isComplete) {
    const result = schema["~standard"].validate(withoutOptionalNulls(answer.snapshot.value, schema));
    return isPromise(result) ? Promise.resolve(result).then(apply) : apply(result);
  }
  if (mustFit) {
    const kind = answer.fault === "tooDeep" ? "limit" : "malformed";
    failValidation(turn, "The answer is not JSON", [{ message: faultOf(answer, response) }], kind);
  }
  return;
}

/** Checks a turn's answers. One that failed, was stopped or goes on in the next turn has none yet. */
export function validate(turn: Turn, live: LiveTurn, schema: StandardSchema): Promise<void> | undefined {
  const { error, interrupted, needsContinuation, candidates = [turn.response] } = turn.response;
  if (error || interrupted || needsContinuation) return;
  const pending = candidates.flatMap(
    ({ candidateIndex: index = 0 }) => check(turn, index, live.valueAt(index), schema) ?? [],
  );
  return pending.length ? Promise.all(pending).then(() => {}) : undefined;
}
