/** What both modules export; see bindings/exchange.h. */
export interface CommonExports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  input_area(): number;
  input_capacity(): number;
  output(): number;
  resize_whole_input(length: number): number;
}

export const TRAPPED = "llmweave's WebAssembly core crashed, and what it was working on is lost. Try again.";

/** Stands in for the export `name` when it traps, and for every later call into that instance. */
export type AfterTrap = (name: string, trap: unknown) => number;

const LONGEST_CHARACTER = 4;
const MOST_BYTES_PER_UNIT = 3;
const PAGE = 2 ** 16;
const MEBIBYTE = 2 ** 20;
const TAKES_NO_NEW_USERS = 256 * MEBIBYTE;
const DROPPED_WHEN_IDLE = 32 * MEBIBYTE;

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
export const encoder = /* @__PURE__ */ new TextEncoder();

/** Text goes in as UTF-8. */
export type Input = Uint8Array | string;

/** One wasm instance, and the only code that touches its memory. */
export class Instance<Exports extends CommonExports> {
  readonly exports: Exports;
  users = 0;
  /** What the core threw. Its memory may be in any state, so none of its code runs again. */
  trap: unknown;
  inputLength = 0;
  readonly #input: number;
  readonly #inputCapacity: number;
  readonly #output: number;
  #buffer!: ArrayBuffer;
  #bytes!: Uint8Array;
  #inputArea!: Uint8Array;
  #words!: Int32Array;

  constructor(module: WebAssembly.Module, afterTrap: AfterTrap) {
    const env = { emscripten_notify_memory_growth: () => this.#growAhead() };
    const core = new WebAssembly.Instance(module, { env }).exports as unknown as Exports;
    const guarded = Object.entries(core).map(([name, value]) => [
      name,
      typeof value === "function" ? this.#guard(name, value, afterTrap) : value,
    ]);
    this.exports = Object.fromEntries(guarded);
    core._initialize();
    this.#input = core.input_area();
    this.#inputCapacity = core.input_capacity();
    this.#view();
    this.#output = core.output() / 4;
  }

  get size(): number {
    return this.#bytes.length;
  }

  /** Copies as much of `input` as fits into the input area, sets `inputLength`, and returns the rest. */
  put(input: Input): Input | undefined {
    if (typeof input === "string") {
      const { read, written } = encoder.encodeInto(input, this.#inputArea);
      this.inputLength = written;
      return read < input.length ? input.slice(read) : undefined;
    }
    const fits = input.length <= this.#inputCapacity;
    this.#inputArea.set(fits ? input : input.subarray(0, this.#inputCapacity));
    this.inputLength = fits ? input.length : this.#inputCapacity;
    return fits ? undefined : input.subarray(this.#inputCapacity);
  }

  /** Passes all of `input` through the input area. */
  putAll(input: Input, take: (length: number) => void): void {
    for (let rest: Input | undefined = input; rest !== undefined; take(this.inputLength))
      rest = this.put(rest);
  }

  /** Copies `input`, of any size, to where `llmw_take_input` finds it. */
  putWhole(input: Input): void {
    if (typeof input !== "string") {
      this.#resizeWhole(input.length)?.set(input);
      return;
    }
    // Text is mostly ASCII, so the first guess leaves only a little to spare.
    const room = this.#resizeWhole(input.length + (input.length >> 3));
    if (!room) return;
    let { read, written } = encoder.encodeInto(input, room);
    if (read < input.length) {
      const larger = this.#resizeWhole(written + (input.length - read) * MOST_BYTES_PER_UNIT);
      if (!larger) return;
      written += encoder.encodeInto(input.slice(read), larger.subarray(written)).written;
    }
    this.#resizeWhole(written);
  }

  /** Writes as much of `text` as fits into the input area from `at` on, and returns where it ends. */
  putText(text: string, at = 0): number {
    return at + encoder.encodeInto(text, at ? this.#inputArea.subarray(at) : this.#inputArea).written;
  }

  /** Whether a text that `putText` has written up to `end` may have been cut. */
  isFull(end: number): boolean {
    return end > this.#inputCapacity - LONGEST_CHARACTER;
  }

  /** The last call's text, as bytes. */
  copyOutput(): Uint8Array<ArrayBuffer> {
    const start = this.#word(0);
    return this.#bytes.slice(start, start + this.#word(1));
  }

  outputText(): string {
    const length = this.#word(1);
    return length ? decoder.decode(new Uint8Array(this.#buffer, this.#word(0), length)) : "";
  }

  /** Lends the last call's records, which lie from `start` to `end` in `words`, to `reader`. */
  readRecords(reader: RecordReader): void {
    const start = this.#word(2) / 4;
    const length = this.#word(3) / 4;
    if (length) reader.readRecords(this.#words, start, start + length, this.outputText());
  }

  #word(index: number): number {
    return this.trap ? 0 : (this.#words[this.#output + index] as number);
  }

  #resizeWhole(length: number): Uint8Array | undefined {
    const start = this.exports.resize_whole_input(length);
    return start > 0 ? this.#bytes.subarray(start, start + length) : undefined;
  }

  /** Any exception counts, since one from a full JavaScript stack also leaves a call half done. */
  #guard(name: string, call: (...args: unknown[]) => unknown, afterTrap: AfterTrap) {
    return (...args: unknown[]): unknown => {
      try {
        if (!this.trap) return call(...args);
      } catch (trap) {
        this.trap = trap;
      }
      return afterTrap(name, this.trap);
    };
  }

  /** The core asks for just what it lacks, and each growth can set off a full collection. */
  #growAhead(): void {
    const { memory } = this.exports;
    try {
      memory.grow((memory.buffer.byteLength / PAGE) >> 1);
    } catch {
      // Near the limit, smaller steps may still succeed.
    }
    this.#view();
  }

  #view(): void {
    this.#buffer = this.exports.memory.buffer;
    this.#bytes = new Uint8Array(this.#buffer);
    this.#inputArea = new Uint8Array(this.#buffer, this.#input, this.#inputCapacity);
    this.#words = new Int32Array(this.#buffer);
  }
}

export interface RecordReader {
  /** It must not call into wasm or keep `words`. */
  readRecords(words: Int32Array, start: number, end: number, text: string): void;
}

/** Shares an instance among streams. Wasm memory cannot shrink, so one that has grown is let go. So is one that has trapped. */
export class InstancePool<Exports extends CommonExports> {
  readonly #compile: () => WebAssembly.Module;
  readonly #afterTrap: AfterTrap;
  #module: WebAssembly.Module | undefined;
  #current: Instance<Exports> | undefined;

  constructor(compile: () => WebAssembly.Module, afterTrap: AfterTrap) {
    this.#compile = compile;
    this.#afterTrap = afterTrap;
  }

  acquire(): Instance<Exports> {
    if (!this.#current || this.#current.trap || this.#current.size > TAKES_NO_NEW_USERS)
      this.#current = this.#instantiate();
    this.#current.users++;
    return this.#current;
  }

  release(instance: Instance<Exports>): void {
    const isIdle = --instance.users === 0;
    if (isIdle && instance === this.#current && instance.size > DROPPED_WHEN_IDLE) this.#current = undefined;
  }

  #instantiate(): Instance<Exports> {
    try {
      this.#module ??= this.#compile();
    } catch (cause) {
      throw new Error(
        "llmweave cannot compile its core, which needs WebAssembly with SIMD. Under a Content " +
          `Security Policy, add 'wasm-unsafe-eval' to script-src. (${cause})`,
        { cause },
      );
    }
    return new Instance(this.#module, this.#afterTrap);
  }
}
