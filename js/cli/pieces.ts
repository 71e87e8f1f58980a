/** A piece that has not ended by then is passed on as it is, for the reader's limit to judge. */
const LONGEST_PIECE = 2 ** 26;
const SHORTEST_AWS_FRAME = 16;

/** Finds the end of one piece. */
interface Cutter {
  /** The offset in `text` at which the piece ends, or 0 if it goes on. */
  endIn(text: string, from: number): number;
}

/** Ends a piece with its line, or with the JSON object that the line begins. */
class TextCutter implements Cutter {
  /** Only braces count, so that a list is cut into its items. */
  #depth = 0;
  #state: "outside" | "string" | "escape" = "outside";
  /** The start of the line that is outside all braces, without white space. */
  #start = "";

  endIn(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const character = text.charAt(at);
      const isEnd = isLineBreak(character) ? this.#endLine(text, at) : this.#add(character);
      if (isEnd) return at + 1;
    }
    return 0;
  }

  #add(character: string): boolean {
    if (this.#start.length < "event:".length) this.#start += character.trim();
    if (this.#state === "escape") this.#state = "string";
    else if (character === '"') this.#state = this.#state === "string" ? "outside" : "string";
    else if (this.#state === "string") this.#state = character === "\\" ? "escape" : "string";
    else if (character === "{") this.#depth++;
    else if (character === "}" && this.#depth) this.#depth--;
    // A bare object needs no line break after it.
    return character === "}" && this.#state === "outside" && !this.#depth && /^[{[,]/.test(this.#start);
  }

  #endLine(text: string, at: number): boolean {
    this.#state = "outside";
    // Blank lines stay with what they follow.
    if (isLineBreak(text[at + 1])) return false;
    // Only JSON runs over several lines; the braces of a comment need not match.
    if (this.#depth && /^([{[,]|data:)/.test(this.#start)) return false;
    this.#depth = 0;
    const needsData = /^(event|id):/.test(this.#start);
    this.#start = "";
    return !needsData;
  }
}

function isLineBreak(character: string | undefined): boolean {
  return character === "\n" || character === "\r";
}

/** An AWS frame begins with its length, in four bytes. */
class FrameCutter implements Cutter {
  #taken = 0;
  #length = 0;

  endIn(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      if (this.#taken++ < 4) this.#length = this.#length * 256 + text.charCodeAt(at);
      if (this.#taken >= Math.max(this.#length, SHORTEST_AWS_FRAME)) return at + 1;
    }
    return 0;
  }
}

/** The input in pieces of at most one event, so that responses part between pieces. Each character is a byte. */
export class Pieces {
  readonly #input: AsyncIterator<Buffer>;
  readonly #returned: string[] = [];
  #text = "";
  #at = 0;

  constructor(input: AsyncIterable<Buffer>) {
    this.#input = input[Symbol.asyncIterator]();
  }

  /** Empty at the end. */
  async take(): Promise<string> {
    let piece = this.#returned.pop() ?? "";
    if (piece) return piece;
    let cutter: Cutter | undefined;
    while (piece.length < LONGEST_PIECE && (this.#at < this.#text.length || (await this.#read()))) {
      cutter ??= this.#text[this.#at] === "\0" ? new FrameCutter() : new TextCutter();
      const end = cutter.endIn(this.#text, this.#at);
      piece += this.#text.slice(this.#at, end || undefined);
      this.#at = end || this.#text.length;
      if (end) break;
    }
    return piece;
  }

  /** The last one that is put back is the first to be taken. */
  putBack(piece: string): void {
    if (piece) this.#returned.push(piece);
  }

  async #read(): Promise<boolean> {
    const { done, value } = await this.#input.next();
    this.#text = done ? "" : value.toString("latin1");
    this.#at = 0;
    return !done;
  }
}

export function bytesOf(piece: string): Buffer {
  return Buffer.from(piece, "latin1");
}
