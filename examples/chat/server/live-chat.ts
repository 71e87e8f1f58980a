// A chat that pages have open: its messages, its latest run, and the saving of both.
import { randomUUID } from "node:crypto";
import { type AiMessage, type ChatMessage, type LlmError, messageFromJSON } from "llmweave";
import { type ChatState, isEmpty, type Outcome, versionOf } from "../protocol.js";
import type { Agent } from "./agent.js";
import { waitingCalls, withApprovalsClosed } from "./calls.js";
import type { Plan } from "./history.js";
import { Run } from "./run.js";
import type { Store } from "./store.js";

const SAVE_AGAIN_MS = 250;

const isAnswer = (message: ChatMessage) => message.role === "assistant";

/** The answer that Retry is to replace, as long as the run has nothing to put in its place. */
function keptAnswer({ replaces }: Plan, made: readonly ChatMessage[]): AiMessage | undefined {
  const isReplaced =
    replaces && made.filter(isAnswer).some((answer) => !isEmpty(answer) || isEmpty(replaces));
  return isReplaced ? undefined : replaces;
}

function withMetadata(messages: readonly ChatMessage[], at: number, metadata: object): ChatMessage[] {
  return messages.map((message, index) =>
    index === at
      ? messageFromJSON({ ...message.toJSON(), metadata: { ...message.metadata, ...metadata } })
      : message,
  );
}

function withOutcome(messages: readonly ChatMessage[], outcome: Outcome): ChatMessage[] {
  const closed = withApprovalsClosed(messages);
  return withMetadata(closed, closed.length - 1, { outcome });
}

function outcomeOfError({ kind, retryAfterMs }: LlmError): Outcome {
  return retryAfterMs ? { kind, retryAt: Date.now() + retryAfterMs } : { kind };
}

export class LiveChat {
  /** It changes when a page that is not reading a run has something new to show. */
  revision = randomUUID();
  readonly #id: string;
  readonly #store: Store;
  /** During a run, the chat as a crash would leave it. */
  #messages: readonly ChatMessage[];
  /** What the database has. */
  #saved: readonly ChatMessage[];
  /** The chat as it was before each edit. */
  #unsavedCopies: (readonly ChatMessage[])[] = [];
  #saveTimer: NodeJS.Timeout | undefined;
  #latest: { run: Run; plan: Plan } | undefined;

  constructor(id: string, store: Store) {
    this.#id = id;
    this.#store = store;
    this.#messages = this.#saved = store.messages(id);
  }

  get messages(): readonly ChatMessage[] {
    return this.#messages;
  }

  /** It holds something that the database does not. */
  get isInUse(): boolean {
    return !!(this.#active || this.#saveTimer);
  }

  get #active() {
    return this.#latest?.run.isOver ? undefined : this.#latest;
  }

  runNamed(id: string): Run | undefined {
    return this.#latest?.run.id === id ? this.#latest.run : undefined;
  }

  /** Whether a page that shows this version may start a run. */
  isAt(version: string): boolean {
    return !this.#active && versionOf(this.#messages) === version;
  }

  state(): Omit<ChatState, "model"> {
    const common = { revision: this.revision, isSaved: !this.#saveTimer };
    if (!this.#active) return { ...common, messages: this.#messages, run: undefined };
    const { run, plan } = this.#active;
    const made = run.stream.messages();
    const replaces = made.some(isAnswer) ? undefined : plan.replaces;
    return { ...common, messages: [...plan.history, ...made], run: { id: run.id, replaces } };
  }

  start(runId: string, plan: Plan, agent: Agent): Run {
    if (plan.isEdit) this.#unsavedCopies.push(this.#messages);
    const stream = agent(plan.history);
    const run = new Run(runId, stream, {
      onProgress: () => this.#saveProgress(plan, stream.messages()),
      onEnd: ({ error, isStopped }) => {
        const outcome = error
          ? outcomeOfError(error)
          : isStopped
            ? ({ kind: "stopped" } as const)
            : undefined;
        this.#saveEnd(plan, stream.messages(), outcome);
      },
    });
    this.#latest = { run, plan };
    this.revision = randomUUID();
    this.#saveProgress(plan, []);
    return run;
  }

  /** What is saved says that the server stopped, which is true if nothing is saved after it. */
  #saveProgress(plan: Plan, made: readonly ChatMessage[]): void {
    const kept = keptAnswer(plan, made);
    let messages = [...plan.history, ...(kept ? [kept] : made)];
    const isOpen =
      made.at(-1)?.role === "assistant" || (made.some(isAnswer) && waitingCalls(messages).length);
    if (isOpen && !kept)
      messages = withMetadata(messages, messages.findLastIndex(isAnswer), { ending: "error" });
    this.#save(withOutcome(messages, { kind: "server_stopped" }));
  }

  #saveEnd(plan: Plan, made: readonly ChatMessage[], failure: Outcome | undefined): void {
    const kept = keptAnswer(plan, made);
    const messages = [...plan.history, ...(kept ? [kept] : made)];
    const last = made.at(-1);
    const isAnswered = !kept && (last?.role === "assistant" || waitingCalls(messages).length);
    const kind = last?.metadata?.ending === "filtered" ? "content_filter" : "empty";
    const outcome = failure ?? (isAnswered ? undefined : { kind });
    this.revision = randomUUID();
    this.#save(outcome ? withOutcome(messages, outcome) : messages);
  }

  /** If the database is locked or full, the chat goes on in memory, pages are told, and it tries again. */
  #save(messages: readonly ChatMessage[]): void {
    const wasSaved = !this.#saveTimer;
    this.#messages = messages;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    try {
      const changed = messages.findIndex((message, index) => message !== this.#saved[index]);
      this.#store.save(this.#id, messages, changed < 0 ? messages.length : changed, this.#unsavedCopies);
      this.#unsavedCopies = [];
      this.#saved = messages;
    } catch (error) {
      if (wasSaved) console.error(error);
      this.#saveTimer = setTimeout(() => this.#save(this.#messages), SAVE_AGAIN_MS);
    }
    if (wasSaved !== !this.#saveTimer) this.revision = randomUUID();
  }
}
