import { startTimer } from "../read/connection.js";
import type { LlmResponse } from "../response/llm-response.js";
import { encoder } from "../wasm/instance.js";
import { FrameWriter, type RelayFormat } from "./frame-writer.js";

type Controller = ReadableStreamDefaultController<Uint8Array>;

/** What a relay's body pulls from. Each piece of it is whole frames, or a keep-alive. */
export class FrameSource implements UnderlyingDefaultSource<Uint8Array> {
  readonly #chunks: AsyncIterator<LlmResponse, undefined>;
  readonly #format: RelayFormat;
  readonly #keepAliveMs: number;
  #writer: FrameWriter | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #relayedError: Error | undefined;
  #isClosed = false;

  constructor(chunks: AsyncIterator<LlmResponse, undefined>, format: RelayFormat, keepAliveMs: number) {
    this.#chunks = chunks;
    this.#format = format;
    this.#keepAliveMs = keepAliveMs;
  }

  /** A fault on this side, such as a misused source, errors the body: no client can act on it. */
  async pull(controller: Controller): Promise<void> {
    this.#keepAlive(controller);
    try {
      while (!(await this.#relayChunk(controller)));
    } catch (error) {
      this.cancel();
      throw error;
    } finally {
      clearTimeout(this.#timer);
    }
  }

  cancel(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#writer?.close();
    this.#writer = undefined;
    this.#chunks.return?.();
  }

  /** Returns false if the format had nothing to say about the chunk. */
  async #relayChunk(controller: Controller): Promise<boolean> {
    const chunk = await this.#nextChunk();
    if (this.#isClosed) return true;
    this.#writer ??= new FrameWriter(this.#format);
    this.#relayedError = chunk?.error;
    const frames = chunk ? this.#writer.add(chunk) : this.#writer.end();
    if (frames.length) controller.enqueue(frames);
    if (!chunk) {
      this.cancel();
      controller.close();
    }
    return frames.length > 0;
  }

  async #nextChunk(): Promise<LlmResponse | undefined> {
    try {
      return (await this.#chunks.next()).value;
    } catch (error) {
      if (error && error === this.#relayedError) return undefined;
      throw error;
    }
  }

  #keepAlive(controller: Controller): void {
    if (!this.#keepAliveMs) return;
    this.#timer = startTimer(() => {
      // One that is still queued has not been read, and another would only pile up.
      if (controller.desiredSize === 0) controller.enqueue(encoder.encode(": keep-alive\n\n"));
      this.#keepAlive(controller);
    }, this.#keepAliveMs);
  }
}
