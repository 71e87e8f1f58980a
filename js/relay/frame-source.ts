import { startTimer, type Timer } from "../base/timer.js";
import type { ChunkRecord } from "../decode/chunk-record.js";
import { turnOf } from "../read/assembler.js";
import type { Flow, Waiter } from "../read/flow.js";
import { encoder } from "../wasm/instance.js";
import { FrameWriter, type RelayFormat } from "./frame-writer.js";

type Controller = ReadableStreamDefaultController<Uint8Array>;

/** `waiting`: the body has been pulled, and the flow asked for a record. */
type Phase = "idle" | "waiting" | "closed";

/** What a relay's body pulls from. Each piece of it is whole frames, or a keep-alive. */
export class FrameSource implements UnderlyingDefaultSource<Uint8Array>, Waiter<ChunkRecord | undefined> {
  readonly #flow: Flow;
  readonly #format: RelayFormat;
  readonly #keepAliveMs: number;
  #controller!: Controller;
  #phase: Phase = "idle";
  #writer: FrameWriter | undefined;
  #relayedError: Error | undefined;
  #timer: Timer | undefined;

  constructor(flow: Flow, format: RelayFormat, keepAliveMs: number) {
    this.#flow = flow;
    this.#format = format;
    this.#keepAliveMs = keepAliveMs;
  }

  start(controller: Controller): void {
    this.#controller = controller;
  }

  pull(): void {
    if (this.#phase !== "idle") return;
    this.#phase = "waiting";
    this.#flow.request(this);
    if (this.#phase === "waiting" && this.#keepAliveMs) this.#restartTimer();
  }

  cancel(): void {
    this.#phase = "closed";
    clearTimeout(this.#timer);
    this.#writer?.close();
    this.#writer = undefined;
    this.#flow.leave();
  }

  resolve(record: ChunkRecord | undefined): void {
    if (this.#phase === "closed") return;
    try {
      this.#writer ??= new FrameWriter(this.#format, this.#flow.isRun);
      this.#relayedError = record && turnOf(record)?.last.error;
      const frames = record ? this.#writer.add(record) : this.#writer.end();
      if (!frames.length) {
        this.#flow.request(this);
        return;
      }
      this.#phase = "idle";
      if (!record) this.cancel();
      this.#controller.enqueue(frames);
      if (!record) this.#controller.close();
    } catch (error) {
      this.reject(error);
    }
  }

  /** A fault on this side, such as a misused source, errors the body: no client can act on it. */
  reject(error: unknown): void {
    if (error && error === this.#relayedError) {
      this.resolve(undefined);
    } else {
      this.cancel();
      this.#controller.error(error);
    }
  }

  #restartTimer(): void {
    // Cleared last, since Node frees its list of timers when that is empty.
    const earlier = this.#timer;
    this.#timer = startTimer(this.#keepAlive, this.#keepAliveMs);
    clearTimeout(earlier);
  }

  readonly #keepAlive = (): void => {
    if (this.#phase !== "waiting") return;
    this.#restartTimer();
    // One that is still queued has not been read, and another would only pile up.
    if (this.#controller.desiredSize === 0) this.#controller.enqueue(encoder.encode(": keep-alive\n\n"));
  };
}
