import { randomId } from "../base/random-id.js";
import { check } from "../base/values.js";
import {
  type ChatMessage,
  type ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
  UserMessage,
} from "../model/messages.js";
import type { StreamOptions } from "../read/options.js";
import { isPromise } from "../read/source.js";
import type { ChatMessageInput } from "../response/message-of.js";
import { errorResultOf, resultOf } from "../tools/result.js";
import { FrameStore } from "./frame-store.js";
import {
  hasUnusedApproval,
  messagesBefore,
  openMessages,
  pageAnswer,
  withLabels,
  withLastAnswerStopped,
} from "./messages.js";
import { type Outcome, PageRun } from "./page-run.js";
import { frozenSnapshot, partialCallsOf } from "./snapshot.js";
import type { Chat, ChatOptions, ChatSnapshot, ChatStatus, Connect, Started, WaitingCall } from "./types.js";
import { type WaitingCalls, waitingCallsOf } from "./waiting-calls.js";

/** What the page shows, in this order. */
interface Transcript {
  readonly history: readonly ChatMessage[];
  readonly run?: PageRun;
  /** To some of the waiting calls. */
  readonly answers: ChatMessage[];
}

interface Reading {
  readonly phase: "reading";
  readonly run: PageRun;
  /** The messages that the run follows. */
  readonly history: readonly ChatMessage[];
  readonly isRejoined: boolean;
  /** How the chat stood, which holds again if there is no run to rejoin. */
  readonly before: Outcome;
  readonly resolve: (snapshot: ChatSnapshot) => void;
}

/** `checking`: an asynchronous schema has the calls of a stored chat. */
type State =
  | { readonly phase: "idle"; readonly outcome: Outcome }
  | Reading
  | { readonly phase: "checking" }
  | {
      readonly phase: "waiting";
      readonly answerId: string | undefined;
      readonly calls: Map<string, WaitingCall>;
    };

/** How long a request waits for the option `stop`, which could otherwise arrive after it and stop its run. */
const STOPPING_MS = 1000;

/** The state behind `createChat`. */
export class Conversation {
  readonly store: FrameStore<ChatSnapshot>;
  readonly #options: ChatOptions;
  readonly #streamOptions: StreamOptions;
  /** The calls that `onToolCall` has had. */
  readonly #handedOver = new Set<string>();
  #transcript: Transcript;
  #state: State = { phase: "idle", outcome: {} };
  #snapshot: ChatSnapshot | undefined;
  #stopping: Promise<unknown> | undefined;

  constructor(options: ChatOptions) {
    const { request, rejoin, stop, onToolCall, messages = [], ...streamOptions } = options;
    this.#options = options;
    // To a stream, a call of any other tool is invalid, but a page need not list all of its server's.
    const { tools, ...others } = streamOptions;
    this.#streamOptions = tools ? { ...others, partialJson: true } : others;
    this.#transcript = { history: openMessages(messages), answers: [] };
    this.#rest({});
    this.store = new FrameStore(() => this.#takeSnapshot());
  }

  send(input: Parameters<Chat["send"]>[0]): Started {
    if (this.#state.phase === "reading") return;
    const message = input instanceof UserMessage ? input : new UserMessage(input);
    return this.#ask([...this.#messages(), message.id ? message : withLabels(message, { id: randomId() })]);
  }

  answer(result: ToolExecutionResultOptions): Started {
    check(result?.id, "answer() needs the id of a waiting call.");
    const calls = this.#state.phase === "waiting" ? this.#state.calls : undefined;
    const call = calls?.get(result.id);
    if (!calls || !call) return;
    this.#transcript.answers.push(pageAnswer({ toolName: call.name, ...result }));
    calls.delete(call.id);
    if (!calls.size) return this.#ask(this.#messages());
    this.store.updateInNextFrame();
    return;
  }

  retry(): Started {
    if (this.#state.phase === "reading") return;
    const messages = this.#messages();
    if (messages.at(-1)?.role !== "assistant") return messages.length ? this.#ask(messages) : undefined;
    return messages.length > 1 ? this.#read(messages.slice(0, -1), this.#request) : undefined;
  }

  rejoin(): Started {
    check(this.#options.rejoin, "To rejoin a run, give createChat the option rejoin.");
    return this.#state.phase === "reading" ? undefined : this.#read(this.#transcript.history, undefined);
  }

  setMessages(inputs: readonly ChatMessageInput[]): void {
    check(Array.isArray(inputs), "setMessages takes a list of messages.");
    const history = openMessages(inputs);
    if (this.#state.phase === "reading") this.#hangUp(this.#state);
    this.#transcript = { history, answers: [] };
    this.#rest({});
    this.store.update();
  }

  stop(): void {
    const state = this.#state;
    if (state.phase === "reading") {
      this.#hangUp(state);
      this.#stopOnServer();
    } else if (state.phase === "waiting") {
      this.#markAnswerStopped();
      this.#rest({ interrupted: true });
    }
    this.store.update();
  }

  #markAnswerStopped(): void {
    this.#transcript = { history: withLastAnswerStopped(this.#messages()), answers: [] };
  }

  #messages(): ChatMessage[] {
    const { history, run, answers } = this.#transcript;
    return history.concat(run?.messages() ?? [], answers);
  }

  #status(): ChatStatus {
    const state = this.#state;
    if (state.phase === "reading") return state.run.hasBegun ? "streaming" : "sending";
    if (state.phase !== "idle") return "waiting";
    return state.outcome.error ? "error" : state.outcome.interrupted ? "stopped" : "ready";
  }

  #takeSnapshot(): ChatSnapshot {
    const state = this.#state;
    const { schema, partialJson } = this.#options;
    const shownRun = this.#transcript.run;
    const latestRun = state.phase === "reading" && state.run.hasBegun ? state.run : shownRun;
    const messages = this.#messages();
    const next = {
      messages,
      status: this.#status(),
      isReconnecting: state.phase === "reading" && state.run.isReconnecting,
      error: state.phase === "idle" ? state.outcome.error : undefined,
      events: latestRun?.events ?? [],
      usage: latestRun?.stream?.totalUsage,
      object: schema || partialJson ? shownRun?.stream?.snapshot().object : undefined,
      partialCalls: state.phase === "reading" && shownRun?.hasBegun ? partialCallsOf(messages.at(-1)) : [],
      waitingCalls: state.phase === "waiting" ? [...state.calls.values()] : [],
    };
    this.#snapshot = frozenSnapshot(next, this.#snapshot);
    return this.#snapshot;
  }

  #ask(history: readonly ChatMessage[]): Started {
    this.#transcript = { history, answers: [] };
    return this.#read(history, this.#request);
  }

  readonly #request: Connect = (context) => {
    const { request } = this.#options;
    if (!this.#stopping) return request(context);
    return this.#stopping.then(() => (context.signal.aborted ? "" : request(context)));
  };

  /** Without `request`, it rejoins. */
  #read(history: readonly ChatMessage[], request: Connect | undefined): Started {
    const run = new PageRun({
      messages: Object.freeze(history),
      request,
      rejoin: this.#options.rejoin,
      streamOptions: this.#streamOptions,
      onChange: () => this.#onChange(run),
    });
    if (request && history === this.#transcript.history && !this.#transcript.run) this.#show(history, run);
    const before = this.#state.phase === "idle" ? this.#state.outcome : {};
    return new Promise((resolve) => {
      const reading: Reading = { phase: "reading", run, history, isRejoined: !request, before, resolve };
      this.#state = reading;
      this.store.update();
      run.read().then((outcome) => this.#end(reading, outcome ?? before));
    });
  }

  #show(history: readonly ChatMessage[], run: PageRun): void {
    this.#transcript = { history, run, answers: [] };
  }

  #onChange(run: PageRun): void {
    const state = this.#state;
    if (state.phase !== "reading" || state.run !== run) return;
    if (this.#transcript.run !== run) this.#showOnceAnswered(state);
    this.store.updateInNextFrame();
  }

  /** What the page shows stays until the run that replaces it has an answer. */
  #showOnceAnswered(reading: Reading): void {
    const { run, isRejoined } = reading;
    const messages = run.messages();
    if (!messages.some(({ role }) => role === "assistant")) return;
    const history = isRejoined
      ? messagesBefore(messages, this.#messages(), reading.history)
      : reading.history;
    if (history) {
      this.#show(history, run);
    } else {
      run.hangUp();
      this.#finish(reading, reading.before);
      this.store.update();
    }
  }

  async #end(reading: Reading, outcome: Outcome): Promise<void> {
    if (this.#state !== reading) return;
    this.#showResults(reading);
    const waiting = outcome.error || outcome.interrupted ? undefined : await this.#waitingCalls();
    if (this.#state !== reading) return;
    this.#finish(reading, outcome, waiting);
    this.store.update();
  }

  /** A run that ends before any answer may still have results, which must not be lost. */
  #showResults({ run, history, isRejoined }: Reading): void {
    const results = this.#transcript.run === run ? [] : run.messages();
    if (!results.length) return;
    const before = isRejoined ? messagesBefore(results, this.#messages(), history) : history;
    if (before) this.#show(before, run);
  }

  #hangUp(reading: Reading): void {
    reading.run.hangUp();
    this.#showResults(reading);
    // Otherwise the call would run with whatever the user writes next.
    if (hasUnusedApproval(this.#messages())) this.#markAnswerStopped();
    this.#finish(reading, { interrupted: true });
  }

  #finish(reading: Reading, outcome: Outcome, waiting?: WaitingCalls): void {
    this.#rest(outcome, waiting);
    reading.resolve(this.#takeSnapshot());
  }

  #waitingCalls(): WaitingCalls | Promise<WaitingCalls> {
    return waitingCallsOf(this.#messages(), this.#options.tools);
  }

  /** Takes the state that the messages have when no run is under way. */
  #rest(outcome: Outcome, known?: WaitingCalls): void {
    const waiting = outcome.error || outcome.interrupted ? undefined : (known ?? this.#waitingCalls());
    if (isPromise(waiting)) {
      const checking = { phase: "checking" } as const;
      this.#state = checking;
      waiting.then((checked) => {
        if (this.#state === checking) this.#rest(outcome, checked);
        this.store.update();
      });
    } else if (waiting?.calls.length) {
      const { answerId, calls } = waiting;
      this.#state = { phase: "waiting", answerId, calls: new Map(calls.map((call) => [call.id, call])) };
      for (const call of calls) if (!call.needsApproval) this.#handOver(answerId, call);
    } else {
      this.#state = { phase: "idle", outcome: waiting?.error ? waiting : outcome };
    }
  }

  async #handOver(answerId: string | undefined, call: WaitingCall): Promise<void> {
    const { onToolCall } = this.#options;
    const key = JSON.stringify([answerId, call.id, call.arguments]);
    const isWaiting = () =>
      this.#state.phase === "waiting" && this.#state.answerId === answerId && this.#state.calls.has(call.id);
    // `createChat` returns first, so that the function can use the chat.
    await undefined;
    if (!onToolCall || !isWaiting() || this.#handedOver.has(key)) return;
    this.#handedOver.add(key);
    let result: ToolExecutionResultMessage | undefined;
    try {
      const value = await onToolCall(call);
      if (value !== undefined) result = resultOf(call, value);
    } catch (error) {
      result = errorResultOf(call, error instanceof Error ? error.message : String(error));
    }
    if (result && isWaiting()) this.answer({ ...result });
  }

  #stopOnServer(): void {
    const { stop } = this.#options;
    if (!stop) return;
    const stopping = new Promise<void>((resolve) => {
      const timer = setTimeout(settle, STOPPING_MS);
      function settle(): void {
        clearTimeout(timer);
        resolve();
      }
      (async () => stop())().then(settle, settle);
    }).then(() => {
      if (this.#stopping === stopping) this.#stopping = undefined;
    });
    this.#stopping = stopping;
  }
}
