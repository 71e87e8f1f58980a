import { checkKnownOptions } from "../base/known-options.js";
import { check } from "../base/values.js";
import type { CallOf } from "../decode/tool-check.js";
import { LlmError } from "../model/error.js";
import type { ChatMessage } from "../model/messages.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { type Backlog, type RunContext, type RunOptions, type RunStep, runOf } from "../read/run.js";
import { reserve } from "../read/run-steps.js";
import { isPromise } from "../read/source.js";
import { LlmStream } from "../read/stream.js";
import { ChatRequest } from "../request/chat-request.js";
import { type ChatRequestParametersOptions, PARAMETERS } from "../request/parameters.js";
import type { ResponseFormatOptions } from "../request/response-format.js";
import { aiMessageOf } from "../response/chat-view.js";
import { LlmResponse } from "../response/llm-response.js";
import type { ChatMessageInput } from "../response/message-of.js";
import { runnableCalls } from "../response/runnable-calls.js";
import { callsOf, invalidCallText, type MadeCall } from "./calls.js";
import { openCallsOf, withDenialsExplained } from "./decisions.js";
import { errorResultOf } from "./result.js";
import type { ToolDefinition } from "./tool.js";
import { type CallOutcome, Toolbox, type ToolboxOptions } from "./toolbox.js";

type Turn = LlmStream | LlmResponse | Response;

/** What `createModel` gives, or any other function from a request to a stream or a response. */
export type ModelFunction = (
  request: ChatRequestParametersOptions & { messages: readonly ChatMessage[] },
  options: { signal: AbortSignal },
) => Turn | PromiseLike<Turn>;

/**
 * The list `Tools` itself, written member by member. TypeScript then infers each tool's name and schema
 * before it types the parameter of that tool's `execute`.
 */
type TypedTools<Tools> = {
  readonly [At in keyof Tools]: { [Member in keyof Tools[At]]: Tools[At][Member] } & Omit<
    ToolDefinition<string, SchemaOf<Tools[At]>>,
    "parameters"
  >;
};

type SchemaOf<Tool> = "parameters" extends keyof Tool ? Tool["parameters"] : object;

/** The options of `runTools`. Request parameters among them go into each request. */
export interface RunToolsOptions<Tools = readonly ToolDefinition[], T = unknown>
  extends Omit<ChatRequestParametersOptions, "toolSpecifications" | "responseFormat">,
    ToolboxOptions,
    RunOptions {
  messages: readonly ChatMessageInput[];
  tools: Tools;
  /** The most turns of the model. Default 20. */
  maxSteps?: number | undefined;
  responseFormat?:
    | (ResponseFormatOptions & { jsonSchema?: { schema?: StandardSchema<T> | object } })
    | undefined;
}

const OWN_OPTIONS = ["messages", "tools", "maxSteps", "secret", "onError", "signal", "throwOnError"];
const MAX_STEPS = 20;
const NOT_JSON = [{ message: "Its arguments are not a whole JSON object." }];

function stepOf(turn: Turn): RunStep {
  // A model that logs its answers has called `final()`, which would read the stream alone after this tick.
  if (turn instanceof LlmStream) return reserve(turn);
  return turn instanceof LlmResponse ? turn : new LlmStream(turn);
}

/** Starts on each call of a turn. */
function answerCalls(answer: LlmResponse, toolbox: Toolbox, signal: AbortSignal): Promise<CallOutcome>[] {
  if (answer.finishKind !== "TOOL_EXECUTION") return [];
  const runnable = new Set(runnableCalls(answer));
  // From the parts, since a reader's own schemas may have transformed `args`.
  const made = new Map(callsOf(aiMessageOf(answer)).map((call) => [call.id, call]));
  return (answer.toolCalls ?? []).map(async (call) =>
    runnable.has(call)
      ? toolbox.answer(made.get(call.id) as MadeCall, signal)
      : errorResultOf(call, invalidCallText(call.issues ?? NOT_JSON)),
  );
}

/** Yields the outcomes in order, and adds the results to `history`. Returns whether each call has one. */
async function* report(outcomes: readonly Promise<CallOutcome>[], history: ChatMessage[], backlog: Backlog) {
  for (const [place, pending] of outcomes.entries()) {
    pending.then(
      // Stop must not lose a result that waits behind a slower call, since its tool has had its effect.
      (outcome) => outcome && "role" in outcome && backlog.set(outcome, place),
      // If `onError` throws for several calls, the run ends with the first.
      () => {},
    );
  }
  let isComplete = true;
  for (const pending of outcomes) {
    const outcome = await pending;
    if (outcome && "role" in outcome) history.push(outcome);
    else isComplete = false;
    if (outcome) yield outcome;
  }
  return isComplete;
}

/**
 * Asks the model, runs the tools that it calls, and asks again, until it has answered or a call waits for the
 * client. It gives a run, as `streamRun` does.
 *
 * @example
 * const run = runTools(model, {
 *   messages: [{ role: "user", text: "Is it warm in Lisbon?" }],
 *   tools: [{ name: "weather", parameters: z.object({ city: z.string() }), execute: ({ city }) => forecastFor(city) }],
 * });
 * console.log((await run.final()).text);
 */
export function runTools<const Tools extends readonly unknown[], T = unknown>(
  model: ModelFunction,
  options: RunToolsOptions<TypedTools<Tools>, T>,
): LlmStream<T, CallOf<Tools[number]>> {
  check(typeof model === "function" && options, "runTools takes a model, and { messages, tools }.");
  const { messages, tools, maxSteps = MAX_STEPS, secret, onError, signal, throwOnError, ...given } = options;
  check(typeof maxSteps === "number" && maxSteps >= 1, "The option maxSteps must be a number, 1 or more.");
  const passedOn = PARAMETERS.filter((name) => name !== "toolSpecifications");
  checkKnownOptions("runTools", options, [...OWN_OPTIONS, ...passedOn]);
  const toolbox = new Toolbox(tools as readonly ToolDefinition[], { secret, onError });
  const parameters = tools.length ? { ...given, toolSpecifications: toolbox.specifications } : given;
  const history = [...new ChatRequest({ ...parameters, messages }).messages];
  const backlog: Backlog = new Map();

  async function* loop({ signal }: RunContext): AsyncGenerator<RunStep, void, LlmResponse> {
    const { approved, refused, undecided, isPassedOver } = openCallsOf(history);
    const outcomes = await toolbox.answerApproved(approved, isPassedOver, signal);
    yield* report([...refused.map(async (result) => result), ...outcomes], history, backlog);
    if (!isPassedOver && undecided.some((call) => toolbox.waitsForClient(call))) return;

    for (let step = 0; step < maxSteps; step++) {
      signal.throwIfAborted();
      const turn = model({ ...parameters, messages: withDenialsExplained(history) }, { signal });
      const answer = yield stepOf(isPromise(turn) ? await turn : turn);
      history.push(aiMessageOf(answer));
      const outcomes = answerCalls(answer, toolbox, signal);
      if (!(yield* report(outcomes, history, backlog)) || answer.approvalRequests) return;
      if (!outcomes.length && !answer.needsContinuation) return;
    }
    throw new LlmError(`The model had not finished after ${maxSteps} turns (maxSteps).`, { kind: "limit" });
  }

  return runOf(loop, { signal, throwOnError }, backlog) as LlmStream<T, CallOf<Tools[number]>>;
}
