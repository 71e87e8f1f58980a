import compile from "wasm:reader";
import { misuse } from "../base/values.js";
import { freeWhenAbandoned } from "./abandoned.js";
import {
  type CommonExports,
  type Input,
  type Instance,
  InstancePool,
  type RecordReader,
} from "./instance.js";

/** See bindings/reader.c. */
interface ReaderExports extends CommonExports {
  stream_new(liveJsonDepth: number): number;
  stream_free(stream: number): void;
  stream_set(stream: number, option: number, value: number): Status;
  stream_set_tools(stream: number): void;
  stream_set_tool_tags(stream: number): void;
  stream_restore_object(stream: number): void;
  stream_add_headers(stream: number, length: number): void;
  stream_feed(stream: number, length: number): void;
  stream_end(stream: number): void;
  stream_cancel(stream: number): void;
  stream_fail(stream: number, kind: number, length: number): void;
  stream_resume(stream: number, status: number): void;
  stream_read(stream: number, length: number): number;
  stream_fail_with_body(stream: number, status: number, length: number, nameLength: number): void;
  error_code(kind: number): void;
  stream_last_event_id(stream: number): void;
}

/** The values of `llmw_status`. */
export const enum Status {
  ok = 0,
  needsInput = 1,
  done = 2,
  noMemory = -1,
  /** Not the core's own: what every call gives once its instance has trapped. */
  trapped = -100,
}

/** The values of `llmw_option`. */
export const enum Option {
  dialect = 0,
  httpStatus = 1,
  nowMs = 2,
  thinkTags = 3,
  maxEventBytes = 5,
  maxContentBytes = 6,
  maxDepth = 7,
  maxParts = 8,
  maxCandidates = 9,
  toolTags = 10,
}

interface Handle {
  readonly instance: Instance<ReaderExports>;
  readonly stream: number;
}

const pool = /* @__PURE__ */ new InstancePool<ReaderExports>(compile, () => Status.trapped);

function free({ instance, stream }: Handle): void {
  instance.exports.stream_free(stream);
  pool.release(instance);
}

const abandoned = /* @__PURE__ */ freeWhenAbandoned(free);

/** The `errorCode` of a response that fails with this `llmw_error_kind`. */
export function errorCodeOf(kind: number): string {
  const instance = pool.acquire();
  instance.exports.error_code(kind);
  pool.release(instance);
  return instance.outputText();
}

/** Owns one `llmw_reader`. No call may follow `close`. */
export class CoreReader {
  readonly #instance: Instance<ReaderExports>;
  readonly #core: ReaderExports;
  readonly #stream: number;
  #unfed: Input | undefined;
  /** The core has read all that it was fed. */
  #isHungry = true;

  /** `isBrief`: the caller closes it before returning, so it cannot be abandoned. */
  constructor(isBrief: boolean, liveJsonDepth: number) {
    this.#instance = pool.acquire();
    this.#core = this.#instance.exports;
    this.#stream = this.#core.stream_new(liveJsonDepth);
    if (!this.#stream) {
      pool.release(this.#instance);
      throw new RangeError("llmweave has no memory left for another stream.");
    }
    if (!isBrief) abandoned?.register(this, { instance: this.#instance, stream: this.#stream }, this);
  }

  set(option: Option, value: number): void {
    if (this.#core.stream_set(this.#stream, option, value) === Status.ok || this.trap) return;
    this.close();
    throw misuse(`llmweave's core refuses the value ${value} for its option ${option}.`);
  }

  setTools(json: string): void {
    this.#instance.putWhole(json);
    this.#core.stream_set_tools(this.#stream);
  }

  setToolTags(json: string): void {
    this.#instance.putWhole(json);
    this.#core.stream_set_tool_tags(this.#stream);
  }

  /** Both are JSON on one line. Empty if memory runs out. */
  restoreObject(value: string, schema: string): string {
    this.#instance.putWhole(`${value}\n${schema}`);
    this.#core.stream_restore_object(this.#stream);
    return this.#instance.outputText();
  }

  addHeaders(lines: string): void {
    this.#core.stream_add_headers(this.#stream, this.#instance.putText(lines));
  }

  /** Borrows `input` until `read` asks for input, or `absorb` is called. */
  write(input: Input): void {
    if (this.#unfed) this.absorb();
    this.#unfed = input.length ? input : undefined;
  }

  /** Copies what is borrowed into the core. */
  absorb(): void {
    if (this.#unfed)
      this.#instance.putAll(this.#unfed, (length) => this.#core.stream_feed(this.#stream, length));
    this.#unfed = undefined;
    this.#isHungry = false;
  }

  /** Hands one batch to `reader`. A large body goes in a slice at a time, as batches come out. */
  read(reader: RecordReader): Status {
    const unfed = this.#isHungry ? this.#unfed : undefined;
    if (unfed) this.#unfed = this.#instance.put(unfed);
    const status: Status = this.#core.stream_read(this.#stream, unfed ? this.#instance.inputLength : 0);
    this.#isHungry = status === Status.needsInput;
    this.#instance.readRecords(reader);
    return status;
  }

  /** What the core threw, if it has trapped, in this stream or another. `read` then says so. */
  get trap(): unknown {
    return this.#instance.trap;
  }

  get needsInput(): boolean {
    return this.#isHungry && !this.#unfed;
  }

  end(): void {
    this.absorb();
    this.#core.stream_end(this.#stream);
  }

  cancel(): void {
    this.absorb();
    this.#core.stream_cancel(this.#stream);
  }

  /** `kind` is an `llmw_error_kind`. */
  fail(kind: number, message: string): void {
    this.absorb();
    this.#core.stream_fail(this.#stream, kind, this.#instance.putText(message));
  }

  failWithBody(status: number, name: string, body: string): void {
    this.absorb();
    const nameEnd = this.#instance.putText(name);
    this.#core.stream_fail_with_body(this.#stream, status, this.#instance.putText(body, nameEnd), nameEnd);
  }

  resume(status: number): void {
    this.#core.stream_resume(this.#stream, status);
  }

  get lastEventId(): string {
    this.#core.stream_last_event_id(this.#stream);
    return this.#instance.outputText();
  }

  close(): void {
    abandoned?.unregister(this);
    free({ instance: this.#instance, stream: this.#stream });
  }
}
