import { captureContext } from "../base/async-context.js";
import { checkKnownOptions } from "../base/known-options.js";
import { startTimer, type Timer } from "../base/timer.js";
import { check, isName, isObject } from "../base/values.js";
import {
  type ChunkRecord,
  ChunkType,
  endingRecord,
  hasContent,
  membersRecord,
} from "../decode/chunk-record.js";
import { errorMembers } from "../decode/decoder.js";
import { LlmError } from "../model/error.js";
import type { ToolExecutionResultMessage, ToolExecutionResultOptions } from "../model/messages.js";
import type { ToolCall } from "../model/types.js";
import { LlmResponse } from "../response/llm-response.js";
import { turnOf } from "./assembler.js";
import { isTimeout, messageOf } from "./failures.js";
import type { Flow, Producer, Waiter } from "./flow.js";
import type { StreamOptions } from "./options.js";
import { tagOf } from "./pieces.js";
import type { RunEvent } from "./run-event.js";
import { flowOf, resultOf } from "./run-steps.js";
import { LlmStream, producedBy } from "./stream.js";

/** What a run's generator yields. A stream or a whole response is a turn. */
export type RunStep<T = unknown, Call extends ToolCall = ToolCall> =
  | LlmStream<T, Call>
  | LlmResponse<T, Call>
  | ToolExecutionResultMessage
  | ({ role: "tool" } & ToolExecutionResultOptions)
  | RunEvent;

/** What a run's generator is given. */
export interface RunContext {
  /** Aborts when the run is stopped, or ends in an error. */
  signal: AbortSignal;
}

/** To `yield` a turn gives its answer. */
type Steps<Step = RunStep> =
  AsyncGenerator<Step, unknown, LlmResponse> | Generator<Step, unknown, LlmResponse>;

/** The generator of a run. It yields turns, tools' results and events. */
export type RunFunction<Step extends RunStep = RunStep> = (context: RunContext) => Steps<Step>;

type AnswerOf<Step> =
  Step extends LlmStream<infer T, infer Call> ? LlmResponse<T, Call> : Extract<Step, LlmResponse>;

/** A run has the types of its turns. */
type RunOf<Step> = [AnswerOf<Step>] extends [LlmResponse<infer T, infer Call>] ? LlmStream<T, Call> : never;

/** The options of `streamRun`. */
export type RunOptions = Pick<StreamOptions, "signal" | "throwOnError">;

/** `answer` or `thrown` is what the generator's `yield` will give. */
type Suspended = { phase: "suspended"; answer?: LlmResponse | undefined; thrown?: LlmError };

/** `held`: the turn's records until it has content. */
type InTurn = { phase: "turn"; flow: Flow; held: ChunkRecord[] | undefined; isRequested: boolean };

type State =
  | Suspended
  | { phase: "running" }
  | InTurn
  | { phase: "closing"; timer: Timer }
  | { phase: "misused"; error: unknown }
  | { phase: "done" };

/** Results that a generator has yet to yield, each with its place. They are kept if its run ends first. */
export type Backlog = Map<ToolExecutionResultMessage, number>;

/** How long the end of a run waits for a generator that does not heed its signal. */
const CLOSING_MS = 250;

/** Drives a run's generator, as fast as it is polled. */
class Run implements Producer, Waiter<ChunkRecord | undefined> {
  readonly isRun = true;
  readonly #aborter = new AbortController();
  readonly #steps: Steps;
  readonly #wake: () => void;
  /** The generator runs where the run was made, not where it is read. */
  readonly #inContext = captureContext();
  /** Batches. A turn's last record ends one. */
  readonly #ready: ChunkRecord[][] = [];
  readonly #backlog: Backlog;
  #state: State = { phase: "suspended" };
  #latestTurn: LlmResponse | undefined;

  constructor(run: RunFunction, wake: () => void, backlog: Backlog) {
    this.#backlog = backlog;
    this.#steps = run({ signal: this.#aborter.signal });
    this.#wake = wake;
    check(
      typeof this.#steps?.throw === "function",
      "streamRun takes a generator function: async function* () {}.",
    );
  }

  get isDone(): boolean {
    return this.#state.phase === "done" && !this.#ready.length;
  }

  poll(): ChunkRecord[] | undefined {
    const state = this.#state;
    if (this.#ready.length) return this.#ready.shift();
    if (state.phase === "misused") throw state.error;
    if (state.phase === "suspended") this.#advance(state);
    if (state.phase === "turn" && !state.isRequested) this.#request(state);
    return undefined;
  }

  /** A turn's source and its schemas are the application's code too, so they run in the run's context. */
  #request(turn: InTurn): void {
    const record = turn.flow.take();
    turn.isRequested = true;
    if (record) this.resolve(record);
    else this.#inContext(() => this.#state === turn && turn.flow.request(this));
  }

  stop(reason?: unknown): void {
    // First, since stopping the turn can end it at once, and the generator must not then go on.
    this.#aborter.abort(reason);
    const state = this.#state;
    if (state.phase === "turn") state.flow.stop(reason);
    if (state.phase === "suspended" || state.phase === "running") this.#endAsStopped();
  }

  close(): void {
    const state = this.#state;
    if (state.phase === "turn") state.flow.leave();
    if (state.phase === "closing") clearTimeout(state.timer);
    else if (state.phase !== "done") this.#closeGenerator();
    this.#state = { phase: "done" };
  }

  /** Takes the turn's next record, or its end. */
  resolve(record: ChunkRecord | undefined): void {
    const state = this.#state;
    if (state.phase !== "turn") return;
    state.isRequested = false;
    const turn = record && turnOf(record);
    const error = turn?.last.error;
    const isStopped = this.#aborter.signal.aborted;
    if (error && state.held && !isStopped) {
      state.flow.leave();
      this.#state = { phase: "suspended", thrown: error };
    } else if (!record) {
      this.#state = { phase: "suspended", answer: this.#latestTurn };
      if (isStopped) this.#endAsStopped(this.#latestTurn?.interrupted);
    } else if (state.held && !turn && !hasContent(record)) {
      state.held.push(record);
    } else {
      this.#ready.push([...(state.held ?? []), record]);
      state.held = turn && [];
      this.#latestTurn = turn?.response ?? this.#latestTurn;
      if (error) {
        this.#end();
        state.flow.leave();
      }
    }
    this.#wake();
  }

  /** The turn's source was misused. */
  reject(error: unknown): void {
    this.#state = { phase: "misused", error };
    this.#wake();
  }

  async #advance({ answer, thrown }: Suspended): Promise<void> {
    const running = { phase: "running" } as const;
    this.#state = running;
    let step: IteratorResult<RunStep>;
    try {
      step = await this.#inContext<IteratorResult<RunStep>>(() => {
        if (this.#state !== running) return { done: true, value: undefined };
        return thrown ? this.#steps.throw(thrown) : this.#steps.next(answer as LlmResponse);
      });
    } catch (cause) {
      if (this.#state === running) {
        this.#addEnding({}, errorOf(cause, "unknown"));
        this.#end();
      }
      this.#wake();
      return;
    }
    try {
      if (this.#state !== running) {
        if (step.value instanceof LlmStream) step.value.cancel();
      } else if (!step.done) {
        this.#take(step.value);
      } else {
        // final() needs a turn to give.
        if (!this.#latestTurn) this.#addEnding({});
        this.#state = { phase: "done" };
      }
    } catch (error) {
      this.#state = { phase: "misused", error };
    }
    this.#wake();
  }

  #take(step: unknown): void {
    this.#state = { phase: "suspended" };
    if (step instanceof LlmResponse && step.error && !(step.error instanceof LlmError)) {
      // As from `LlmResponse.fromError`, whose content quotes the exception.
      this.#state = { phase: "suspended", thrown: errorOf(step.error, "unknown") };
    } else if (step instanceof LlmStream || step instanceof LlmResponse) {
      this.#state = { phase: "turn", flow: flowOf(step), held: [], isRequested: false };
    } else if (isObject(step) && step.role === "tool") {
      this.#addResult(resultOf(step));
    } else {
      check(
        isObject(step) && isName(step.event),
        `A run yields an LlmStream, an LlmResponse, a tool's message or { event, data }; got ${tagOf(step)}.`,
      );
      this.#ready.push([membersRecord(ChunkType.event, { event: step.event, data: step.data })]);
    }
  }

  #addResult(toolResult: ToolExecutionResultMessage): void {
    this.#backlog.delete(toolResult);
    this.#ready.push([membersRecord(ChunkType.toolResult, { toolResult })]);
  }

  /** A run that ends between turns does so in a turn with no content. */
  #addEnding(members: object, error?: LlmError): void {
    for (const [result] of [...this.#backlog].sort(([, a], [, b]) => a - b)) this.#addResult(result);
    const all = { partial: false, turnComplete: true, ...members, ...(error && errorMembers(error)) };
    this.#ready.push([endingRecord({ members: all, error, isFinal: true })]);
  }

  /** `isMarked`: the latest turn says that it was stopped. */
  #endAsStopped(isMarked?: boolean): void {
    const { reason } = this.#aborter.signal;
    const error = isTimeout(reason) ? errorOf(reason, "timeout") : undefined;
    if (error || !isMarked) this.#addEnding({ interrupted: true }, error);
    this.#end();
  }

  #end(): void {
    const finish = () => {
      this.close();
      this.#wake();
    };
    this.#state = { phase: "closing", timer: startTimer(finish, CLOSING_MS) };
    this.#closeGenerator().then(finish);
  }

  /** Runs the generator's `finally`. The run has its ending already, so nothing can change that. */
  async #closeGenerator(): Promise<void> {
    this.#aborter.abort();
    try {
      // The wait lets the ending reach `messages()`, and a generator that has stopped itself reach a `yield`.
      await this.#inContext<unknown>(() => this.#steps.return(undefined));
    } catch {}
  }
}

/** `raw` keeps the message of an application's own exception on the server. */
function errorOf(cause: unknown, kind: "unknown" | "timeout"): LlmError {
  return cause instanceof LlmError
    ? cause
    : new LlmError(messageOf(cause), { kind, retryable: kind === "timeout", raw: true, cause });
}

export function runOf(run: RunFunction, options: RunOptions, backlog: Backlog): LlmStream {
  return new LlmStream(
    producedBy((wake) => new Run(run, wake, backlog)),
    options,
  );
}

/**
 * Everything that a server does for one request, as one stream: turns, tool results and events.
 *
 * @example
 * const run = streamRun(async function* () {
 *   const draft = yield model("Write a haiku.");
 *   yield { event: "status", data: "Translating" };
 *   yield model(`Translate into French: ${draft.text}`);
 * });
 */
export function streamRun<Step extends RunStep>(
  run: RunFunction<Step>,
  options: RunOptions = {},
): RunOf<Step> {
  check(typeof run === "function", "streamRun takes a generator function, not what calling it gives.");
  checkKnownOptions("streamRun", options, ["signal", "throwOnError"]);
  return runOf(run, options, new Map()) as RunOf<Step>;
}
