import { randomId } from "../base/random-id.js";
import { startTimer, type Timer } from "../base/timer.js";
import type { ChunkRecord } from "../decode/chunk-record.js";
import { turnOf } from "../read/assembler.js";
import type { Flow, Waiter } from "../read/flow.js";
import type { ClientError } from "./event-record.js";
import { type Head, RelayWriter, type WriterSettings } from "./relay-writer.js";

/** Where the bytes go: a body's controller, or what waits for the first of them. */
export interface Sink {
  readonly desiredSize: number | null;
  enqueue(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
  error(error: unknown): void;
}

export interface FrameSettings extends WriterSettings {
  readonly keepAliveMs: number;
  readonly report: (error: unknown) => ClientError;
  /** A fault on this side, such as a misused source, is an error in the format. Else it breaks the body. */
  readonly writesFaults: boolean;
  /** Called once; `isWhole` unless the body was cancelled or has broken. */
  readonly onClose?: (isWhole: boolean) => void;
}

/** `waiting`: the body has been pulled, and has nothing yet to give. */
type Phase = "idle" | "waiting" | "closed";

/** Records that have already arrived go out together, up to about this many bytes. */
const PIECE_BYTES = 2 ** 14;

/** A keep-alive may go out this share of its time early. */
const EARLIEST_SHARE = 0.1;

/** What a relay's body pulls from. Each piece of it is whole frames, or a keep-alive. */
export class FrameSource implements UnderlyingDefaultSource<Uint8Array>, Waiter<ChunkRecord | undefined> {
  readonly #settings: FrameSettings;
  #flow: Flow | undefined;
  #sink!: Sink;
  #phase: Phase = "idle";
  #writer: RelayWriter | undefined;
  #streamId: string | undefined;
  #isRun = false;
  #relayedError: Error | undefined;
  #timer: Timer | undefined;
  #timerDueAt = 0;
  #silentSince = 0;

  constructor(settings: FrameSettings) {
    this.#settings = settings;
  }

  start(sink: Sink): void {
    this.#sink = sink;
  }

  /** Gives it the answer, which may come after the first keep-alives. */
  attach(flow: Flow): void {
    this.#flow = flow;
    if (this.#streamId) flow.assembler.history.setStreamId(this.#streamId);
    if (this.#phase === "closed") flow.leave();
    else if (this.#phase === "waiting") flow.request(this);
  }

  pull(): void {
    if (this.#phase !== "idle") return;
    this.#phase = "waiting";
    this.#flow?.request(this);
    if (this.#phase !== "waiting" || !this.#settings.keepAliveMs) return;
    this.#silentSince = performance.now();
    if (!this.#timer) this.#startTimer(this.#settings.keepAliveMs);
  }

  cancel(): void {
    this.#close(false);
  }

  /** The sink has all that it is to get: an error's body. */
  finish(): void {
    this.#close(true);
  }

  /** Ends the answer where it is, as `flow.stop` does, even if there is none yet. */
  stop(reason: unknown): void {
    if (this.#flow) this.#flow.stop(reason);
    else this.#endWith((writer) => writer.cutShort(undefined));
  }

  /** Known once bytes have reached the sink, and until it has taken them. */
  head(): Head {
    return this.#openWriter().head();
  }

  resolve(record: ChunkRecord | undefined): void {
    if (this.#phase === "closed") return;
    if (!record) {
      this.#endWith();
      return;
    }
    try {
      const writer = this.#openWriter();
      this.#add(writer, record);
      const frames = writer.take();
      if (frames.length) {
        this.#phase = "idle";
        this.#sink.enqueue(frames);
      } else {
        this.#flow?.request(this);
      }
    } catch (error) {
      this.reject(error);
    }
  }

  reject(error: unknown): void {
    if (this.#phase === "closed") return;
    if (error && error === this.#relayedError) {
      this.#endWith();
      return;
    }
    const reported = this.#settings.report(error);
    if (this.#settings.writesFaults) this.#endWith((writer) => writer.cutShort(reported));
    else this.#break(error);
  }

  #openWriter(): RelayWriter {
    this.#streamId ??= this.#flow?.assembler.streamId ?? randomId();
    this.#writer ??= new RelayWriter(this.#settings, this.#streamId);
    if (!this.#isRun && this.#flow?.isRun) {
      this.#isRun = true;
      this.#writer.beginRun();
    }
    return this.#writer;
  }

  #add(writer: RelayWriter, record: ChunkRecord): void {
    const last = turnOf(record)?.last;
    if (last) {
      this.#relayedError = last.error;
      writer.addLast(record, last, last.error && this.#settings.report(last.error));
      return;
    }
    // A server that keeps llmweave's frames for resuming counts them by the piece.
    const enough = this.#settings.format === "llmweave" ? 1 : PIECE_BYTES;
    let next: ChunkRecord | undefined = record;
    while (next && writer.add(next) < enough) next = this.#flow?.take();
  }

  #endWith(writeEnding?: (writer: RelayWriter) => void): void {
    if (this.#phase === "closed") return;
    try {
      const writer = this.#openWriter();
      writeEnding?.(writer);
      writer.end();
      const frames = writer.take();
      // Handing over the last bytes must not set off another pull.
      this.#phase = "waiting";
      if (frames.length) this.#sink.enqueue(frames);
      this.#sink.close();
      this.#close(true);
    } catch (error) {
      this.#settings.report(error);
      this.#break(error);
    }
  }

  #break(error: unknown): void {
    this.#close(false);
    this.#sink.error(error);
  }

  #close(isWhole: boolean): void {
    if (this.#phase === "closed") return;
    this.#phase = "closed";
    clearTimeout(this.#timer);
    this.#writer?.close();
    this.#writer = undefined;
    this.#flow?.leave();
    this.#settings.onClose?.(isWhole);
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
    if (!isDue || this.#sink.desiredSize !== 0) return;
    try {
      const writer = this.#openWriter();
      writer.keepAlive();
      const frames = writer.take();
      if (frames.length) this.#sink.enqueue(frames);
    } catch (error) {
      this.reject(error);
    }
  };
}
