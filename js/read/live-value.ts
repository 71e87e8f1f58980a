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

/** An open container. Its lists only grow, so a moment in the past is no more than their length. */
interface Frame {
  readonly parent: Frame | undefined;
  /** How many values the parent had when this one began. */
  readonly position: number;
  /** Undefined for an array. */
  readonly keys: string[] | undefined;
  readonly values: unknown[];
}

/** The root value is its only item. */
function outermostFrame(): Frame {
  return { parent: undefined, position: 0, keys: undefined, values: [] };
}

function assemble({ keys }: Frame, values: unknown[]): unknown {
  if (!keys) return values;
  const object = {};
  for (let i = 0; i < values.length; i++) setMember(object, keys[i] as string, values[i]);
  return object;
}

/** The value as it was at one moment. It is built when first read, around the finished subtrees. */
export class Moment {
  #frame: Frame | undefined;
  readonly #count: number;
  #value: unknown;

  constructor(frame: Frame, openString: string | undefined) {
    this.#frame = frame;
    this.#count = frame.values.length;
    this.#value = openString;
  }

  get value(): unknown {
    for (let count = this.#count; this.#frame; this.#frame = this.#frame.parent) {
      const values = this.#frame.values.slice(0, count);
      if (this.#value !== undefined) values.push(this.#value);
      this.#value = this.#frame.parent ? assemble(this.#frame, values) : values[0];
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
  #moment: Moment | undefined;

  get isComplete(): boolean {
    return !this.fault && !this.#frame.parent && this.#frame.values.length > 0;
  }

  /** The same moment, and so the same value, until something that shows has changed. */
  get now(): Moment {
    this.#moment ??= new Moment(this.#frame, this.#openString);
    return this.#moment;
  }

  addPiece(text: string): void {
    this.#pieces += text;
  }

  read(token: Token, text: string): void {
    const frame = this.#frame;
    this.#pieces += text;
    if (token === Token.hiddenPiece) return;
    if (token === Token.key) {
      frame.keys?.push(this.#takePieces());
    } else if (token === Token.wasProse) {
      this.#frame = outermostFrame();
      this.#takePieces();
      this.#openString = this.#moment = undefined;
    } else if (token >= Token.invalid) {
      this.fault = token === Token.invalid ? "invalid" : "tooDeep";
    } else if (token === Token.stringPiece) {
      if (text || this.#openString === undefined) this.#moment = undefined;
      this.#openString = this.#pieces;
    } else if (token <= Token.array) {
      const keys = token === Token.object ? [] : undefined;
      this.#frame = { parent: frame, position: frame.values.length, keys, values: [] };
      this.#moment = undefined;
    } else {
      this.#finish(token, frame);
    }
  }

  #finish(token: Token, frame: Frame): void {
    let value: unknown = token === Token.null ? null : token === Token.true;
    if (token === Token.string) value = this.#takePieces();
    if (token === Token.number) value = Number(this.#takePieces());
    if (token === Token.close) {
      // A copy, because earlier moments still read the list and users may change the value.
      value = assemble(frame, frame.keys ? frame.values : frame.values.slice());
      this.#frame = frame.parent as Frame;
    }
    this.#frame.values.push(value);
    this.#openString = this.#moment = undefined;
  }

  #takePieces(): string {
    const text = this.#pieces;
    this.#pieces = "";
    return text;
  }
}
