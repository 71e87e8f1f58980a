import { check, frozenTree, isSameList } from "../base/values.js";
import type { ToolExecutionRequest } from "../model/ai-message.js";
import { LlmError } from "../model/error.js";
import {
  type ChatMessage,
  ToolExecutionResultMessage,
  type ToolExecutionResultOptions,
  UserMessage,
} from "../model/messages.js";
import type { TokenUsage } from "../model/token-usage.js";
import { messageOf as reasonOf } from "../read/failures.js";
import { checkOptions, type StreamOptions } from "../read/options.js";
import type { RunEvent } from "../read/run.js";
import type { Body, SourceContext } from "../read/source.js";
import { type LlmStream, readStream } from "../read/stream.js";
import { type ChatMessageInput, messageOf } from "../response/message-of.js";
import { FrameStore, type Store } from "./frame-store.js";
import { waitingCallsOf } from "./waiting-calls.js";

export interface ChatContext extends SourceContext {
  /** The whole chat before the run. */
  messages: readonly ChatMessage[];
}

type Connect = (context: ChatContext) => Body | PromiseLike<Body>;

export interface ChatOptions extends Omit<StreamOptions, "signal" | "throwOnError"> {
  /** Starts a run that answers `messages`. */
  request: Connect;
  /** Reads the latest run again, from after `lastEventId` if that is set. Status 204 says there is none. */
  rejoin?: Connect | undefined;
  /** Stored messages to start from. */
  messages?: readonly ChatMessageInput[] | undefined;
}

/** `sending`: nothing has arrived yet. `waiting`: for answers to `waitingCalls`. */
export type ChatStatus = "ready" | "sending" | "streaming" | "waiting" | "stopped" | "error";

export interface ChatSnapshot {
  /** With the one that is arriving. */
  readonly messages: readonly ChatMessage[];
  readonly status: ChatStatus;
  readonly error: LlmError | undefined;
  /** Of the latest run, as is `usage`. */
  readonly events: readonly RunEvent[];
  readonly usage: TokenUsage | undefined;
  readonly waitingCalls: readonly ToolExecutionRequest[];
}

/** Resolves when the run has ended, however it has. Undefined if none began, as when one is under way. */
type Started = Promise<ChatSnapshot> | undefined;

/** No function of a chat uses `this`. */
export interface Chat extends Store<ChatSnapshot> {
  send(message: ConstructorParameters<typeof UserMessage>[0]): Started;
  /** Answers a waiting call. The run goes on when all have their answers. */
  answer(result: ToolExecutionResultOptions): Started;
  /** Asks again, without the last answer. Earlier turns and tool results stay. */
  retry(): Started;
  /** Reads the latest run from its start, in place of what this chat has of it. */
  rejoin(): Started;
  stop(): void;
}

interface Run {
  readonly stream: LlmStream;
  readonly events: RunEvent[];
}

interface Outcome {
  readonly error?: Error;
  readonly interrupted?: boolean;
}

const NO_RUN = 204;

/** A list keeps its identity while its items do. */
function listOf<Item>(items: readonly Item[], before: readonly Item[] | undefined): readonly Item[] {
  return before && isSameList(items, before) ? before : Object.freeze([...items]);
}

/** A chat's state for a page, as a store with no framework in it. */
export function createChat(options: ChatOptions): Chat {
  check(
    typeof options?.request === "function",
    "createChat needs request: ({ messages, signal }) => fetch(url, { method: 'POST', body, signal }).",
  );
  checkOptions(options, "createChat", ["request", "rejoin", "messages"]);
  const { request, rejoin, messages: stored, ...streamOptions } = options;
  /** The messages before the latest run. */
  let history = (stored ?? []).map(messageOf);
  let shown: Run | undefined;
  /** To some of the waiting calls. */
  let answers: ChatMessage[] = [];
  let reading: Run | undefined;
  let outcome: Outcome = {};
  let latest: ChatSnapshot | undefined;

  const allMessages = () => history.concat(shown?.stream.messages() ?? [], answers);

  function statusOf(messages: readonly ChatMessage[]): ChatStatus {
    if (reading) return shown === reading ? "streaming" : "sending";
    if (outcome.error) return "error";
    if (outcome.interrupted) return "stopped";
    return waitingCallsOf(messages).length ? "waiting" : "ready";
  }

  const store = new FrameStore(() => {
    const messages = listOf(allMessages(), latest?.messages);
    const status = statusOf(messages);
    const next: ChatSnapshot = {
      messages,
      status,
      error: outcome.error as LlmError | undefined,
      events: listOf(shown?.events ?? [], latest?.events),
      usage: shown?.stream.totalUsage,
      waitingCalls: listOf(status === "waiting" ? waitingCallsOf(messages) : [], latest?.waitingCalls),
    };
    if (!latest || !isSameList(Object.values(next), Object.values(latest))) latest = Object.freeze(next);
    return latest;
  });

  function show(run: Run | undefined): void {
    shown = run;
    answers = [];
  }

  function ask(messages: ChatMessage[]): Started {
    history = messages;
    show(undefined);
    return read(request);
  }

  async function read(connect: Connect): Promise<ChatSnapshot> {
    const messages = Object.freeze(history);
    const before = outcome;
    let ending: Outcome | undefined;
    async function source(context: SourceContext): Promise<Body> {
      // Asking again would start a second run.
      const body = await (context.lastEventId ? (rejoin ?? (() => "")) : connect)({ ...context, messages });
      if (connect === rejoin && !context.lastEventId && (body as Response)?.status === NO_RUN) {
        ending = before;
        run.stream.cancel();
      }
      return body;
    }
    const retries = options.retries ?? (rejoin ? undefined : 0);
    const run: Run = {
      stream: readStream(source, { ...streamOptions, retries, throwOnError: false }),
      events: [],
    };
    reading = run;
    outcome = {};
    store.update();
    try {
      for await (const { partial, event, data } of run.stream) {
        // What the screen shows of a run stays until its replacement has something.
        if (partial && reading === run) show(run);
        if (event) run.events.push(frozenTree({ event, data }));
        store.update();
      }
      ending ??= await run.stream.final();
    } catch (cause) {
      ending = { error: new LlmError(reasonOf(cause), { cause }) };
    }
    // After Stop, the next run may have begun.
    return reading && reading !== run ? store.update() : end(ending);
  }

  function end(ending: Outcome): ChatSnapshot | Promise<ChatSnapshot> {
    outcome = ending;
    reading = undefined;
    return store.update();
  }

  return {
    subscribe: store.subscribe,
    getSnapshot: store.getSnapshot,
    send(message) {
      if (reading) return;
      return ask([...allMessages(), message instanceof UserMessage ? message : new UserMessage(message)]);
    },
    answer(result) {
      const messages = allMessages();
      const waiting = statusOf(messages) === "waiting" ? waitingCallsOf(messages) : [];
      const call = waiting.find(({ id }) => id === result?.id);
      check(result?.id, "answer() needs the id of a waiting call.");
      if (!call) return;
      answers.push(new ToolExecutionResultMessage({ toolName: call.name, ...result }));
      if (waiting.length === 1) return ask(allMessages());
      store.update();
      return;
    },
    retry() {
      const messages = allMessages();
      if (messages.at(-1)?.role === "assistant") messages.pop();
      return reading || !messages.length ? undefined : ask(messages);
    },
    rejoin() {
      check(rejoin, "To rejoin a run, give createChat the option rejoin.");
      return reading ? undefined : read(rejoin);
    },
    stop() {
      if (!reading) return;
      reading.stream.cancel();
      // At once, so that `send` may follow.
      end({ interrupted: true });
    },
  };
}
