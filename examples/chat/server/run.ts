// A run that outlives its connections: it is read to the end whoever listens, and keeps its frames.
import { randomUUID } from "node:crypto";
import { type ChatMessage, type LlmStream, toResponse } from "llmweave";

type Listener = ReadableStreamDefaultController<Uint8Array>;
type Save = (messages: readonly ChatMessage[]) => void;

/** How a keep-alive begins. Any other piece of a relay's body is one frame, and their ids count from 1. */
const COMMENT = ":".charCodeAt(0);

export class Run {
  readonly id = randomUUID();
  /** The chat before the run. */
  readonly history: readonly ChatMessage[];
  /** Resolves once the run's messages are saved and its listeners have the last frame. */
  readonly ended: Promise<void>;
  readonly #stream: LlmStream;
  readonly #headers: Headers;
  readonly #frames: Uint8Array[] = [];
  /** Undefined once the run has ended. */
  #listeners: Set<Listener> | undefined = new Set();

  constructor(history: readonly ChatMessage[], stream: LlmStream, save: Save) {
    const relay = toResponse(stream);
    this.history = history;
    this.#stream = stream;
    this.#headers = relay.headers;
    this.ended = this.#record(relay, save)
      .catch(console.error)
      .then(() => this.#close());
  }

  /** The relay from after this frame on. A listener that leaves does not stop the run. */
  listen(lastEventId: number): Response {
    let listener: Listener;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        listener = controller;
        for (const frame of this.#frames.slice(lastEventId)) listener.enqueue(frame);
        if (this.#listeners) this.#listeners.add(listener);
        else listener.close();
      },
      cancel: () => void this.#listeners?.delete(listener),
    });
    return new Response(body, { headers: this.#headers });
  }

  /** Listeners still get the last frames, so they end with the messages that are saved. */
  stop(): void {
    this.#stream.cancel();
  }

  async #record(relay: Response, save: Save): Promise<void> {
    for await (const piece of relay.body ?? []) {
      if (piece[0] !== COMMENT) this.#frames.push(piece);
      for (const listener of this.#listeners ?? []) listener.enqueue(piece);
      // What a tool has done must survive a crash later in the run.
      const messages = this.#stream.messages();
      if (messages.at(-1)?.role === "tool") save([...this.history, ...messages]);
    }
    save([...this.history, ...this.#stream.messages()]);
  }

  #close(): void {
    for (const listener of this.#listeners ?? []) listener.close();
    this.#listeners = undefined;
  }
}
