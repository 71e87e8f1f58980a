// One chat in one tab. `createChat` shows a run as it happens; between runs, the page follows the server.
import { type ChatMessage, type ChatSnapshot, createChat, messageFromJSON } from "llmweave/client";
import { type ChatState, KEEP_ALIVE_MS, versionOf } from "../../protocol.js";
import { apiOf, type Trouble, troubleOf } from "./api.js";
import { Draft, type Question } from "./draft.js";
import { Value } from "./value.js";

/** What the page knows beside the chat's snapshot. */
export interface Standing {
  /** Undefined until the server has answered once. */
  model: ChatState["model"] | undefined;
  /** Why the page cannot follow the server now. */
  trouble: Trouble | undefined;
  /** Why the user's latest action was not taken. */
  refusal: Trouble | undefined;
  isSaved: boolean;
  /** A run has ended, and the server has not yet said how. */
  isSettling: boolean;
  /** Shown after the messages, while a run that the page has joined has no answer in its place. */
  replaced: ChatMessage | undefined;
  /** Just after a decision, when the second half of a double click could decide on another call. */
  isPausing: boolean;
}

/** Asking, unlike an open stream, holds none of the six connections that a browser's tabs share. */
const POLL_MS = 1000;
const REJOIN_PAUSE_MS = 200;
const DECISION_PAUSE_MS = 600;

export const isBusy = ({ status }: ChatSnapshot) => status === "sending" || status === "streaming";

export function shownMessages({ messages }: ChatSnapshot, { replaced }: Standing): readonly ChatMessage[] {
  return replaced ? [...messages, replaced] : messages;
}

export class Session {
  readonly id: string;
  readonly draft: Draft;
  readonly standing = new Value<Standing>({
    model: undefined,
    trouble: undefined,
    refusal: undefined,
    isSaved: true,
    isSettling: false,
    replaced: undefined,
    isPausing: false,
  });
  readonly chat = createChat({
    idleTimeoutMs: 3 * KEEP_ALIVE_MS,
    request: ({ messages, signal }) => this.#request(messages, signal),
    rejoin: ({ lastEventId, signal }) => this.#api.readRun(this.#run.id, lastEventId, signal),
    stop: () => this.#api.stopRun(this.#run.id),
  });
  readonly #api: ReturnType<typeof apiOf>;
  /** The latest run. `seen` is the version of the chat on which the user started it. */
  #run = { id: "", seen: "", isAccepted: false };
  #stoppedRunId: string | undefined;
  /** The server's, if the page shows exactly that. */
  #revision = "";
  /** It grows with each run and each request for the chat, so that a late answer can be told. */
  #epoch = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string) {
    this.id = id;
    this.draft = new Draft(id);
    this.#api = apiOf(id);
    for (const event of ["online", "offline", "visibilitychange"])
      addEventListener(event, () => this.#sync());
    this.#sync();
  }

  /** With `at`, the question takes the place of the messages from there on. False if a run is under way. */
  send(question: Question, at?: number): boolean {
    return this.#act((messages) => {
      if (at === undefined) return this.chat.send(this.draft.send(question));
      this.chat.setMessages(messages.slice(0, at));
      return this.chat.send(this.draft.send(question, messages[at]?.id));
    });
  }

  readonly retry = () => this.#act(this.chat.retry);

  /** `answer` waits for the other calls. This goes to the server at once, so that it holds whatever follows. */
  readonly decide = (decision: { id: string; approved: boolean }) => {
    if (this.standing.getSnapshot().isPausing) return;
    this.standing.set({ isPausing: true });
    setTimeout(() => this.standing.set({ isPausing: false }), DECISION_PAUSE_MS);
    this.#act(() => this.chat.answer(decision) ?? this.chat.retry());
  };

  readonly stop = () => {
    this.#stoppedRunId = this.#run.id;
    this.chat.stop();
  };

  /** Starts a run. If the server does not take it, the page goes back to what it showed. */
  #act(start: (messages: readonly ChatMessage[]) => Promise<ChatSnapshot> | undefined): boolean {
    const before = this.chat.getSnapshot();
    if (isBusy(before)) return false;
    const run = { id: crypto.randomUUID(), seen: versionOf(before.messages), isAccepted: false };
    this.#run = run;
    this.#epoch++;
    this.standing.set({ refusal: undefined, isSettling: true });
    Promise.resolve(start(before.messages)).then((after) => {
      if (!run.isAccepted) {
        // A server that is silent for too long has given no other reason.
        if (after?.error && !this.standing.getSnapshot().refusal)
          this.standing.set({ refusal: troubleOf(after.error) });
        this.chat.setMessages(before.messages);
        this.draft.settle(before.messages);
      }
      this.#revision = "";
      this.#sync();
    });
    return true;
  }

  async #request(messages: readonly ChatMessage[], signal: AbortSignal): Promise<Response> {
    const run = this.#run;
    const response = await this.#api.startRun(run.id, messages, run.seen, signal);
    run.isAccepted = response.ok;
    if (response.ok) this.draft.settle(messages);
    this.standing.set(response.ok ? { trouble: undefined } : { refusal: troubleOf(response) });
    return response;
  }

  /** Catches up with the server, now and then again and again, until a run begins or the tab is hidden. */
  async #sync(): Promise<void> {
    clearTimeout(this.#timer);
    if (isBusy(this.chat.getSnapshot())) return;
    const epoch = ++this.#epoch;
    try {
      let state = await this.#api.read(this.#revision);
      // The first request to stop it may have been lost, or have come before the run.
      if (state?.run && state.run.id === this.#stoppedRunId) {
        await this.#api.stopRun(state.run.id);
        state = await this.#api.read("");
      }
      if (epoch !== this.#epoch) return;
      if (state) this.#show(state);
      this.standing.set({ trouble: undefined, isSettling: !!state?.run });
    } catch (failure) {
      if (epoch !== this.#epoch) return;
      this.standing.set({ trouble: troubleOf(failure), isSettling: false });
    }
    if (!document.hidden) this.#timer = setTimeout(() => this.#sync(), POLL_MS);
  }

  #show({ revision, messages, run, isSaved, model }: ChatState): void {
    this.#revision = run ? "" : revision;
    this.chat.setMessages(messages);
    const shown = this.chat.getSnapshot().messages;
    this.draft.settle(shown);
    // Perhaps only the response was lost.
    const { refusal } = this.standing.getSnapshot();
    const isTaken = refusal !== "changed" && (run || versionOf(shown) !== this.#run.seen);
    this.standing.set({ isSaved, model, refusal: isTaken ? undefined : refusal });
    if (run) this.#join(run.id, run.replaces && messageFromJSON(run.replaces));
  }

  async #join(id: string, replaced: ChatMessage | undefined): Promise<void> {
    const { chat, standing } = this;
    const count = chat.getSnapshot().messages.length;
    this.#run = { id, seen: "", isAccepted: true };
    standing.set({ replaced });
    const unsubscribe = chat.subscribe(({ messages }) => {
      if (messages.length > count) standing.set({ replaced: undefined });
    });
    const after = await chat.rejoin();
    unsubscribe();
    if (replaced && after?.messages.length === count) chat.setMessages([...after.messages, replaced]);
    standing.set({ replaced: undefined });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sync(), after?.error ? REJOIN_PAUSE_MS : 0);
  }
}
