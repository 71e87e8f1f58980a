import type { HeadersLike } from "./options.js";
import { PieceEncoder } from "./pieces.js";
import { type Body, isPromise, type OpenBody, open, type Step } from "./source.js";

/** The way a body stops coming. */
export type Ending =
  { type: "end" } | { type: "failure"; error: unknown } | { type: "misuse"; error: unknown };

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const DRAIN_MS = 250;

export function startTimer(callback: () => void, ms: number): ReturnType<typeof setTimeout> {
  return setTimeout(callback, Math.min(ms, LONGEST_TIMER_MS));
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
  readonly #idleTimeoutMs: number | undefined;
  readonly #pieces = new PieceEncoder();
  #body: OpenBody | undefined;
  #arrival: Uint8Array | Ending | undefined;
  #isWaiting = false;
  #isClosed = false;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** Throws a `TypeError` if `body` is there already and is no body. */
  constructor(body: Body | PromiseLike<Body>, wake: () => void, idleTimeoutMs: number | undefined) {
    this.#wake = wake;
    this.#idleTimeoutMs = idleTimeoutMs;
    if (isPromise(body)) {
      this.#isWaiting = true;
      Promise.resolve(body).then(this.#onOpen, this.#onFailure);
    } else {
      this.#adopt(body);
    }
  }

  /** The next bytes, or the ending; undefined if the caller has to wait. */
  take(): Uint8Array | Ending | undefined {
    if (!this.#arrival && !this.#isWaiting) this.#request(this.#body as OpenBody);
    const arrival = this.#arrival;
    if (arrival instanceof Uint8Array) this.#arrival = undefined;
    if (!arrival && this.#idleTimeoutMs && !this.#isClosed)
      this.#idleTimer ??= startTimer(() => this.#onIdle(), this.#idleTimeoutMs);
    return arrival;
  }

  /** Returns bytes that had arrived and were not taken. */
  close(isAnswered = false): Uint8Array | undefined {
    const body =
      this.#isClosed || (this.#arrival as Ending | undefined)?.type === "end" ? undefined : this.#body;
    this.#isClosed = true;
    clearTimeout(this.#idleTimer);
    if (body?.isHttp && isAnswered && !this.#isWaiting) drainThenCancel(body);
    else if (body) cancelQuietly(body);
    return this.#arrival instanceof Uint8Array ? this.#arrival : undefined;
  }

  #adopt(body: Body): void {
    this.#body = open(body);
    this.status = this.#body.status;
    this.headers = this.#body.headers;
    if (this.#isClosed) cancelQuietly(this.#body);
  }

  #request(body: OpenBody): void {
    try {
      const step = body.next();
      this.#isWaiting = isPromise(step);
      if (isPromise(step)) step.then(this.#onStep, this.#onFailure);
      else this.#receive(step);
      // A generator that has stopped its own stream could not be closed while it ran.
      if (this.#isClosed) cancelQuietly(body);
    } catch (error) {
      this.#arrival = { type: "failure", error };
    }
  }

  #receive(step: Step): void {
    try {
      const { done, value } = step;
      if (!(value instanceof Uint8Array) && value instanceof Blob) {
        // Browsers hand over binary WebSocket messages as blobs.
        this.#isWaiting = true;
        value.arrayBuffer().then((bytes) => this.#onStep({ value: bytes }), this.#onFailure);
      } else {
        this.#arrival = done ? { type: "end" } : this.#pieces.encode(value);
      }
    } catch (error) {
      this.#arrival = { type: "misuse", error };
    }
  }

  #stopWaiting(): void {
    this.#isWaiting = false;
    if (this.#idleTimer === undefined) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
  }

  readonly #onOpen = (body: Body): void => {
    this.#stopWaiting();
    try {
      this.#adopt(body);
    } catch (error) {
      this.#arrival = { type: "misuse", error };
    }
    if (!this.#isClosed) this.#wake();
  };

  readonly #onStep = (step: Step): void => {
    if (this.#isClosed) return;
    this.#stopWaiting();
    this.#receive(step);
    this.#wake();
  };

  readonly #onFailure = (error: unknown): void => {
    if (this.#isClosed) return;
    this.#stopWaiting();
    this.#arrival = { type: "failure", error };
    this.#wake();
  };

  #onIdle(): void {
    this.#onFailure(new DOMException(`Nothing arrived for ${this.#idleTimeoutMs} ms.`, "TimeoutError"));
  }
}
