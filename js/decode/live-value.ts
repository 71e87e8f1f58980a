import { setMember } from "../base/members.js";

/** The values of `llmw_token_type`. */
const enum Token {
  object,
  array,
  close,
  null,
  false,
  true,
  hiddenPiece,
  stringPiece,
  key,
  string,
  number,
  wasProse,
  invalid,
  tooDeep,
}

/** An open container. Its lists only grow, so a snapshot of it is no more than their length. */
interface Frame {
  readonly parent: Frame | undefined;
  /** How many values the parent had when this one began. */
  readonly position: number;
  /** The values that the containers around it had then, with one for each container. */
  readonly widthAround: number;
  /** Undefined for an array. */
  readonly keys: string[] | undefined;
  readonly values: unknown[];
}

/** The root value is its only item. */
function outermostFrame(): Frame {
  return { parent: undefined, position: 0, widthAround: 0, keys: undefined, values: [] };
}

const CHEAP_WIDTH = 8;
const WIDE_OBJECT = 16;

/** With no prototype, it is a hash table from the start, and `__proto__` needs no care. */
function wideObject(keys: string[], values: unknown[], count: number): object {
  const object: Record<string, unknown> = Object.create(null);
  for (let i = 0; i < count; i++) object[keys[i] as string] = values[i];
  return Object.setPrototypeOf(object, Object.prototype);
}

/** The engine's own copy of a key, which it need not look up again at each use. */
function internKey(key: string): string {
  return Object.keys({ __proto__: null, [key]: 0 })[0] as string;
}

/** A new container of the frame's first `count` values, and then `open` if there is one. */
function assemble({ parent, keys, values }: Frame, count: number, open: unknown): unknown {
  if (!parent) return count ? values[0] : open;
  if (!keys) {
    const array = values.slice(0, count);
    if (open !== undefined) array.push(open);
    return array;
  }
  const object = count > WIDE_OBJECT ? wideObject(keys, values, count) : {};
  if (count <= WIDE_OBJECT) for (let i = 0; i < count; i++) setMember(object, keys[i] as string, values[i]);
  if (open !== undefined) setMember(object, keys[count] as string, open);
  return object;
}

/** The value as it was at one moment. It is built when first read, around the finished subtrees. */
export class LiveSnapshot {
  #frame: Frame | undefined;
  readonly #count: number;
  #value: unknown;

  constructor(frame: Frame, openString: string | undefined) {
    this.#frame = frame;
    this.#count = frame.values.length;
    this.#value = openString;
  }

  /** Building the value takes less time than putting it off would. */
  get isCheap(): boolean {
    return !this.#frame || this.#frame.widthAround + this.#count <= CHEAP_WIDTH;
  }

  get value(): unknown {
    for (let count = this.#count; this.#frame; this.#frame = this.#frame.parent) {
      this.#value = assemble(this.#frame, count, this.#value);
      count = this.#frame.position;
    }
    return this.#value;
  }
}

/** Builds one JSON value from the tokens of core/src/json/live.h. */
export class LiveValue {
  fault: "invalid" | "tooDeep" | undefined;
  #frame = outermostFrame();
  #pieces = "";
  #openString: string | undefined;
  #snapshot: LiveSnapshot | undefined;

  get isComplete(): boolean {
    return !this.fault && !this.#frame.parent && this.#frame.values.length > 0;
  }

  /** The same snapshot, and so the same value, until something that shows has changed. */
  get snapshot(): LiveSnapshot {
    this.#snapshot ??= new LiveSnapshot(this.#frame, this.#openString);
    return this.#snapshot;
  }

  addPiece(text: string): void {
    this.#pieces += text;
  }

  read(token: Token, text: string): void {
    const frame = this.#frame;
    this.#pieces += text;
    if (token === Token.hiddenPiece) return;
    if (token === Token.key) {
      frame.keys?.push(frame.keys.length < WIDE_OBJECT ? this.#takePieces() : internKey(this.#takePieces()));
    } else if (token === Token.wasProse) {
      this.#frame = outermostFrame();
      this.#takePieces();
      this.#openString = this.#snapshot = undefined;
    } else if (token >= Token.invalid) {
      this.fault = token === Token.invalid ? "invalid" : "tooDeep";
    } else if (token === Token.stringPiece) {
      if (text || this.#openString === undefined) this.#snapshot = undefined;
      this.#openString = this.#pieces;
    } else if (token <= Token.array) {
      const keys = token === Token.object ? [] : undefined;
      const position = frame.values.length;
      this.#frame = {
        parent: frame,
        position,
        widthAround: frame.widthAround + position + 1,
        keys,
        values: [],
      };
      this.#snapshot = undefined;
    } else {
      this.#finish(token, frame);
    }
  }

  #finish(token: Token, frame: Frame): void {
    let value: unknown = token === Token.null ? null : token === Token.true;
    if (token === Token.string) value = this.#takePieces();
    if (token === Token.number) value = Number(this.#takePieces());
    if (token === Token.close) {
      value = assemble(frame, frame.values.length, undefined);
      this.#frame = frame.parent as Frame;
    }
    this.#frame.values.push(value);
    this.#openString = this.#snapshot = undefined;
  }

  #takePieces(): string {
    const text = this.#pieces;
    this.#pieces = "";
    return text;
  }
}
