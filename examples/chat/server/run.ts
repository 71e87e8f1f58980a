// A run that outlives its connections: it is read to the end whoever listens, and keeps its frames.
import { type LlmError, type LlmStream, toResponse } from "llmweave";
import { KEEP_ALIVE_MS } from "../protocol.js";

type Listener = ReadableStreamDefaultController<Uint8Array>;

export interface RunHooks {
  /** Called before listeners get new frames, so that nobody sees a word that a crash would lose. */
  onProgress(): void;
  /** Called before they get the last. */
  onEnd(ending: { error: LlmError | undefined; isStopped: boolean }): void;
}

/** How a keep-alive begins. Any other piece of a relay's body is one frame, and their ids count from 1. */
const COMMENT = ":".charCodeAt(0);

/** Frames go out in batches, at least this far apart. */
const SHORTEST_PAUSE_MS = 30;
/** A long answer is slow to save, so the pause is also this many times the latest `onProgress`. */
const PAUSE_FACTOR = 10;

export class Run {
  readonly id: string;
  readonly stream: LlmStream;
  readonly ended: Promise<void>;
  readonly #hooks: RunHooks;
  readonly #headers: Headers;
  /** Those that listeners have had. */
  readonly #frames: Uint8Array[] = [];
  #batch: Uint8Array[] = [];
  #timer: NodeJS.Timeout | undefined;
  #pauseMs = SHORTEST_PAUSE_MS;
  #error: LlmError | undefined;
  /** Undefined once the run has ended. */
  #listeners: Set<Listener> | undefined = new Set();

  constructor(id: string, stream: LlmStream, hooks: RunHooks) {
    const relay = toResponse(stream, { keepAliveMs: KEEP_ALIVE_MS, onError: (error) => this.#fail(error) });
    this.id = id;
    this.stream = stream;
    this.#hooks = hooks;
    this.#headers = relay.headers;
    this.ended = this.#record(relay)
      .catch(console.error)
      .then(() => this.#end());
  }

  get isOver(): boolean {
    return !this.#listeners;
  }

  /** The relay from after this frame on. A listener that leaves does not stop the run. */
  listen(lastEventId: number): Response {
    let listener: Listener;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        listener = controller;
        listener.enqueue(Buffer.concat(this.#frames.slice(lastEventId)));
        if (this.#listeners) this.#listeners.add(listener);
        else listener.close();
      },
      cancel: () => void this.#listeners?.delete(listener),
    });
    return new Response(body, { headers: this.#headers });
  }

  /** Only the log gets the provider's own words, which may name an account or a key. */
  #fail(error: LlmError): void {
    this.#error = error;
    console.error(`${error.kind}: ${JSON.stringify(error.message)}`);
  }

  async #record(relay: Response): Promise<void> {
    for await (const piece of relay.body ?? []) {
      this.#batch.push(piece);
      this.#timer ??= setTimeout(() => this.#progress(), this.#pauseMs);
    }
  }

  #progress(): void {
    const start = performance.now();
    this.#timer = undefined;
    this.#hooks.onProgress();
    this.#pauseMs = Math.max(SHORTEST_PAUSE_MS, (performance.now() - start) * PAUSE_FACTOR);
    this.#send();
  }

  #send(): void {
    for (const piece of this.#batch) if (piece[0] !== COMMENT) this.#frames.push(piece);
    const bytes = Buffer.concat(this.#batch);
    for (const listener of this.#listeners ?? []) listener.enqueue(bytes);
    this.#batch = [];
  }

  #end(): void {
    clearTimeout(this.#timer);
    this.#hooks.onEnd({ error: this.#error, isStopped: !!this.stream.snapshot().interrupted });
    this.#send();
    for (const listener of this.#listeners ?? []) listener.close();
    this.#listeners = undefined;
  }
}
