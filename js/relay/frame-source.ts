import { startTimer, type Timer } from "../base/timer.js";
import type { ChunkRecord } from "../decode/chunk-record.js";
import { turnOf } from "../read/assembler.js";
import type { Flow, Waiter } from "../read/flow.js";
import { type ErrorListener, reportError } from "./client-error.js";
import { RelayWriter, type WriterSettings } from "./relay-writer.js";

type Controller = ReadableStreamDefaultController<Uint8Array>;

/** `waiting`: the body has been pulled, and the flow asked for a record. */
type Phase = "idle" | "waiting" | "closed";

export interface FrameSettings extends WriterSettings {
  readonly keepAliveMs: number;
  readonly onError: ErrorListener | undefined;
}

/** Records that have already arrived go out together, up to about this many bytes. */
const PIECE_BYTES = 2 ** 14;

/** A keep-alive may go out this share of its time early. */
const EARLIEST_SHARE = 0.1;

/** What a relay's body pulls from. Each piece of it is whole frames, or a keep-alive. */
export class FrameSource implements UnderlyingDefaultSource<Uint8Array>, Waiter<ChunkRecord | undefined> {
  readonly #flow: Flow;
  readonly #settings: FrameSettings;
  #controller!: Controller;
  #phase: Phase = "idle";
  #writer: RelayWriter | undefined;
  #isRun = false;
  #relayedError: Error | undefined;
  #timer: Timer | undefined;
  #timerDueAt = 0;
  #silentSince = 0;

  constructor(flow: Flow, settings: FrameSettings) {
    this.#flow = flow;
    this.#settings = settings;
  }

  start(controller: Controller): void {
    this.#controller = controller;
  }

  pull(): void {
    if (this.#phase !== "idle") return;
    this.#phase = "waiting";
    this.#flow.request(this);
    if (this.#phase !== "waiting" || !this.#settings.keepAliveMs) return;
    this.#silentSince = performance.now();
    if (!this.#timer) this.#startTimer(this.#settings.keepAliveMs);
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
      const writer = this.#openWriter();
      if (record) this.#add(writer, record);
      else writer.end();
      const frames = writer.take();
      if (record && !frames.length) {
        this.#flow.request(this);
        return;
      }
      this.#phase = "idle";
      if (!record) this.cancel();
      if (frames.length) this.#controller.enqueue(frames);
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
      reportError(error, this.#settings.onError);
      this.cancel();
      this.#controller.error(error);
    }
  }

  #openWriter(): RelayWriter {
    this.#writer ??= new RelayWriter(this.#settings, this.#flow.assembler.streamId);
    if (!this.#isRun && this.#flow.isRun) {
      this.#isRun = true;
      this.#writer.beginRun();
    }
    return this.#writer;
  }

  #add(writer: RelayWriter, record: ChunkRecord): void {
    const last = turnOf(record)?.last;
    if (last) {
      this.#relayedError = last.error;
      writer.addLast(record, last, last.error && reportError(last.error, this.#settings.onError));
      return;
    }
    // A server that keeps llmweave's frames for resuming counts them by the piece.
    const enough = this.#settings.format === "llmweave" ? 1 : PIECE_BYTES;
    for (let next: ChunkRecord | undefined = record; next && writer.add(next) < enough; )
      next = this.#flow.take();
  }

  /** One timer serves many silences, since starting one for each costs more than a frame does. */
  #startTimer(ms: number): void {
    this.#timerDueAt = performance.now() + ms;
    this.#timer = startTimer(this.#onTimer, ms);
  }

  readonly #onTimer = (): void => {
    const { keepAliveMs } = this.#settings;
    this.#timer = undefined;
    if (this.#phase !== "waiting") return;
    const leftMs = this.#silentSince + keepAliveMs - this.#timerDueAt;
    const isDue = leftMs < keepAliveMs * EARLIEST_SHARE;
    this.#startTimer(isDue ? keepAliveMs : leftMs);
    // One that is still queued has not been read, and another would only pile up.
    if (!isDue || this.#controller.desiredSize !== 0) return;
    try {
      const writer = this.#openWriter();
      writer.keepAlive();
      const frames = writer.take();
      if (frames.length) this.#controller.enqueue(frames);
    } catch (error) {
      this.reject(error);
    }
  };
}
