import { misuse } from "../base/values.js";
import type { HeadersLike } from "../decode/options.js";
import { asBytes, type Bytes, tagOf } from "./pieces.js";

/** Bytes, text, or one parsed event. */
export type Piece = Bytes | Blob | string | object;

export type Body =
  Response | ReadableStream<Piece> | AsyncIterable<Piece> | Iterable<Piece> | Bytes | Blob | string;

/** What a source function is given on each attempt. */
export interface SourceContext {
  /** 0 for the first call. */
  attempt: number;
  /** Set when a relay is resumed; send it as the header `Last-Event-ID`. */
  lastEventId: string | undefined;
  /** Aborts when this attempt is no longer wanted. */
  signal: AbortSignal;
}

/** Makes a request. The stream can abort it, and call it again to retry or resume. */
export type SourceFunction = (context: SourceContext) => Body | PromiseLike<Body>;
/** What `readStream` reads: a body in any form, a function that fetches one, or a promise of either. */
export type Source = Body | SourceFunction | PromiseLike<Body | SourceFunction>;

export type Step = { done?: boolean | undefined; value?: unknown };

/** Every kind of body, behind one face. */
export interface OpenBody {
  status?: number | undefined;
  headers?: HeadersLike | undefined;
  next(): Step | PromiseLike<Step>;
  cancel(): unknown;
  /** Reading it to its end lets the connection be used again. */
  isHttp?: boolean;
}

/** An iterable, with what Node's streams and the official SDKs' streams add. */
interface Iterated extends Partial<AsyncIterable<unknown>>, Partial<Iterable<unknown>> {
  statusCode?: number;
  headers?: HeadersLike;
  on?(event: "error", listener: () => void): unknown;
  destroy?(): void;
  abort?(): void;
  controller?: AbortController;
}

export function isPromise<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | undefined)?.then === "function";
}

function openStream(stream: ReadableStream): OpenBody {
  if (stream.locked) throw misuse("The stream is being read elsewhere; pass it unread, or use tee().");
  const reader = stream.getReader();
  return { next: () => reader.read(), cancel: () => reader.cancel() };
}

function openIterable(iterable: Iterated): OpenBody {
  const iterator = iterable?.[Symbol.asyncIterator]?.() ?? iterable?.[Symbol.iterator]?.();
  if (!iterator) {
    throw misuse(
      `readStream takes a Response, a stream, an iterable, bytes or a string; got ${tagOf(iterable)}. ` +
        "For a parsed body, use parseResponse.",
    );
  }
  const { statusCode: status, headers, controller } = iterable;
  // Unheard, an error before the first read would end the process. That read throws it.
  iterable.on?.("error", () => {});

  /** An SDK's stream just ends when its request is aborted. */
  async function nextOrAbort(): Promise<Step> {
    const step = await (iterator as AsyncIterator<unknown>).next();
    if (step.done) controller?.signal.throwIfAborted();
    return step;
  }

  return {
    status,
    headers,
    isHttp: Boolean(status),
    next: controller?.signal ? nextOrAbort : () => iterator.next(),
    cancel() {
      // A generator that waits for its next piece does not see `return` until that comes.
      iterable.destroy?.();
      iterable.abort?.();
      controller?.abort?.();
      return iterator.return?.();
    },
  };
}

export function open(body: Body): OpenBody {
  if (typeof body !== "object" || !body) return openIterable(typeof body === "string" ? [body] : body);
  if ("getReader" in body) return openStream(body);
  if ("bodyUsed" in body) return openResponse(body);
  if ("stream" in body && "arrayBuffer" in body) return openStream(body.stream());
  const bytes = asBytes(body);
  // The copy lets the caller reuse the buffer.
  return openIterable(bytes ? [new Uint8Array(bytes)] : (body as Iterable<unknown>));
}

function openResponse(body: Response): OpenBody {
  if (body.bodyUsed) throw misuse("The Response's body has been read; pass it unread, or a clone().");
  const { next, cancel } = open(body.body ?? "");
  return { status: body.status, headers: body.headers, isHttp: true, next, cancel };
}
