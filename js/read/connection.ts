import { startTimer, type Timer } from "../base/timer.js";
import type { HeadersLike } from "../decode/options.js";
import type { Input } from "../wasm/instance.js";
import { PieceEncoder, tagOf } from "./pieces.js";
import { type Body, isPromise, type OpenBody, open, type Step } from "./source.js";

/** The way a body stops coming. */
export type BodyEnding = { type: "end"; error?: undefined } | { type: "failure" | "misuse"; error: unknown };

/** `waiting`: for the body, or for its next piece. */
type Phase = "idle" | "waiting" | "closed";

const END: BodyEnding = { type: "end" };
const DRAIN_MS = 250;

export function isInput(value: unknown): value is Input {
  return ArrayBuffer.isView(value) || typeof value === "string";
}

function ignore(): void {}

function cancelQuietly(body: OpenBody): void {
  (async () => body.cancel())().catch(ignore);
}

/** After a terminal event the body's end is usually next, and cancelling would close the socket. */
async function drainThenCancel(body: OpenBody): Promise<void> {
  const timer = setTimeout(cancelQuietly, DRAIN_MS, body);
  timer.unref?.();
  try {
    if (!(await body.next()).done) cancelQuietly(body);
  } catch {
    // The answer is whole, whatever has become of its connection.
  }
  clearTimeout(timer);
}

/** One attempt's body. It reads only when asked, and calls `wake` when what was asked for is there. */
export class Connection {
  status: number | undefined;
  headers: HeadersLike | undefined;
  readonly #wake: () => void;
  #idleTimeoutMs: number | undefined;
  readonly #pieces = new PieceEncoder();
  #phase: Phase = "idle";
  #body: OpenBody | undefined;
  #arrival: Input | BodyEnding | undefined;
  #idleTimer: Timer | undefined;

  /** Throws a `TypeError` if `body` is there already and is no body. */
  constructor(body: Body | PromiseLike<Body>, wake: () => void, idleTimeoutMs: number | undefined) {
    this.#wake = wake;
    this.#idleTimeoutMs = idleTimeoutMs;
    if (isPromise(body)) {
      this.#phase = "waiting";
      Promise.resolve(body).then((given) => this.#onOpen(given), this.#onFailure);
    } else {
      this.#open(body);
    }
  }

  /** The next piece, or the ending; undefined if the caller has to wait. */
  take(): Input | BodyEnding | undefined {
    if (this.#arrival === undefined && this.#phase === "idle") this.#request(this.#body as OpenBody);
    const arrival = this.#arrival;
    if (isInput(arrival)) this.#arrival = undefined;
    if (this.#idleTimeoutMs && this.#phase === "waiting")
      this.#idleTimer ??= startTimer(() => this.#onIdle(), this.#idleTimeoutMs);
    return arrival;
  }

  /**
   * After an answer's end: whether to look for a second answer, which only a source of chunks may hide.
   * Stored chunks may come from a subscription that never ends, so the wait for them is short.
   */
  looksPastEnd(): boolean {
    const { chunk } = this.#pieces;
    if (chunk?.llmweave) this.#idleTimeoutMs = DRAIN_MS;
    this.#pieces.chunk = undefined;
    return chunk !== undefined;
  }

  get hasChunk(): boolean {
    return this.#pieces.chunk !== undefined;
  }

  /** Returns a piece that had arrived and was not taken. */
  close(isAnswered = false): Input | undefined {
    const phase = this.#phase;
    const body = phase === "closed" || this.#arrival === END ? undefined : this.#body;
    this.#enter("closed");
    if (body?.isHttp && isAnswered && phase === "idle") drainThenCancel(body);
    else if (body) cancelQuietly(body);
    return isInput(this.#arrival) ? this.#arrival : undefined;
  }

  /** Returns false if it has been closed. */
  #enter(phase: Phase): boolean {
    if (this.#phase === "closed") return false;
    this.#phase = phase;
    if (this.#idleTimer !== undefined) clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    return true;
  }

  #open(body: Body): OpenBody {
    this.#body = open(body);
    this.status = this.#body.status;
    this.headers = this.#body.headers;
    return this.#body;
  }

  #request(body: OpenBody): void {
    try {
      const step = body.next();
      if (!isPromise(step)) {
        this.#receive(step);
      } else {
        this.#enter("waiting");
        step.then(this.#onStep, this.#onFailure);
      }
      // A generator that has stopped its own stream could not be closed while it ran.
      if (this.#phase === "closed") cancelQuietly(body);
    } catch (error) {
      this.#arrival = { type: "failure", error };
    }
  }

  #receive(step: Step): void {
    try {
      const { done, value } = step;
      if (!done && !isInput(value) && /^(Blob|File)$/.test(tagOf(value))) {
        // Browsers hand over binary WebSocket messages as blobs.
        this.#enter("waiting");
        (value as Blob).arrayBuffer().then((bytes) => this.#onStep({ value: bytes }), this.#onFailure);
      } else {
        this.#arrival = done ? END : this.#pieces.encode(value);
      }
    } catch (error) {
      this.#arrival = { type: "misuse", error };
    }
  }

  #onOpen(body: Body): void {
    try {
      const opened = this.#open(body);
      if (this.#phase === "closed") cancelQuietly(opened);
    } catch (error) {
      this.#arrival = { type: "misuse", error };
    }
    if (this.#enter("idle")) this.#wake();
  }

  readonly #onStep = (step: Step): void => {
    if (!this.#enter("idle")) return;
    this.#receive(step);
    this.#wake();
  };

  readonly #onFailure = (error: unknown): void => {
    if (this.#phase === "closed") return;
    this.#arrival = { type: "failure", error };
    this.#wake();
  };

  #onIdle(): void {
    this.#onFailure(new DOMException(`Nothing arrived for ${this.#idleTimeoutMs} ms.`, "TimeoutError"));
  }
}
