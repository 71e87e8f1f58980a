import { createParser, type LlmResponse, parseResponse } from "../index.js";
import { bytesOf, Pieces } from "./pieces.js";

export interface CapturedResponse {
  status?: number;
  headers?: [string, string][];
  body: AsyncIterable<Uint8Array>;
}

const LONGEST_HEAD = 2 ** 20;
const ENOUGH_TO_NAME = 4096;
/** A pipe may stay open after its only answer, so the wait for another is short. */
const PIPE_WAIT_MS = 1000;

const BLANK = /^(?:\xEF\xBB\xBF)?\s*$/;
const STATUS_LINE = /^(?:\xEF\xBB\xBF)?\s*HTTP\/[\d.]+ (\d{3})/;

const OTHER_FORMATS = [
  {
    start: /^(?:\xEF\xBB\xBF)?\s*\{\s*"log"\s*:\s*\{/,
    advice: "This is a HAR file. Pass one body from it, as in: jq -r '.log.entries[0].response.content.text'",
  },
  {
    start: /^(?:\* +(?:Trying|Connected|Host) |> [A-Z]+ \S+ HTTP\/|< HTTP\/)/m,
    advice: "This is the output of curl -v. Capture with curl -sN -i, and without -v or 2>&1.",
  },
];

function headersOf(head: string): [string, string][] {
  return Array.from(head.matchAll(/^([\w-]+):(.*)$/gm), ([, name = "", value = ""]) => [name, value.trim()]);
}

/** Whether reading has failed, and not the provider. What follows is then of no known shape. */
function isUnreadable({ error }: LlmResponse): boolean {
  return error?.kind === "malformed" || error?.kind === "limit";
}

/** Whether an event is still about `previous`, as a repeated error or usage after [DONE] is. */
function isLeftover(piece: string, event: LlmResponse, previous: LlmResponse): boolean {
  if (!event.id || event.id !== previous.id) return false;
  if (/"choices": ?\[\]/.test(piece)) return true;
  return Boolean(previous.error) && (!event.content || event.errorMessage === previous.errorMessage);
}

/** Whether an event shows that there is a response, as a ping does not. One that is cut does. */
function showsResponse(piece: string, { id, model, content, error }: LlmResponse): boolean {
  const isWhole = piece.startsWith("\0") || piece.trimEnd().endsWith("}");
  const isEmpty = error?.kind === "truncated" || error?.message.includes("no LLM response");
  return Boolean(id || model || content || !isWhole || !isEmpty);
}

/** Gemini's and Perplexity's whole bodies look like their events, so the reader goes on after one. */
function isWholeBody(piece: string): boolean {
  if (!/^\s*\{/.test(piece) || !/"(finish_?|block)reason": ?"/i.test(piece)) return false;
  const { content, dialect, error } = parseResponse(bytesOf(piece));
  return !error && (content !== undefined || dialect === "gemini");
}

/** A file or a pipe with any number of responses, each perhaps behind what `curl -i` prints. */
export class Capture {
  readonly #pieces: Pieces;
  readonly #isFile: boolean;
  #start = "";

  constructor(input: AsyncIterable<Buffer>, isFile: boolean) {
    this.#pieces = new Pieces(input);
    this.#isFile = isFile;
  }

  /** Redirects and proxies add heads; the last counts. */
  async nextResponse(): Promise<CapturedResponse> {
    const found: Omit<CapturedResponse, "body"> = {};
    for (;;) {
      const piece = await this.#pieces.take();
      const status = STATUS_LINE.exec(piece);
      if (status) {
        found.status = Number(status[1]);
        found.headers = headersOf(await this.#headFrom(piece));
      } else if (!piece || !BLANK.test(piece)) {
        this.#pieces.putBack(piece);
        return { ...found, body: this.#body() };
      }
    }
  }

  /** Skips what is left of `previous`. */
  async hasResponseAfter(previous: LlmResponse): Promise<boolean> {
    if (isUnreadable(previous)) return false;
    // Events that show nothing yet, such as a citation before its text.
    const early: [string, LlmResponse][] = [];
    for (let piece = await this.#takeSoon(); piece; piece = await this.#takeSoon()) {
      if (!STATUS_LINE.test(piece) && !/\{\s*"/.test(piece)) continue;
      const event = parseResponse(bytesOf(piece));
      if (isLeftover(piece, event, previous)) continue;
      // The comma is that of a list of responses.
      early.push([piece.replace(/^\s*,/, ""), event]);
      if (!STATUS_LINE.test(piece) && !showsResponse(piece, event)) continue;
      for (const [text, { dialect }] of early.reverse()) {
        if (dialect === event.dialect) this.#pieces.putBack(text);
        if (!event.dialect) break;
      }
      return true;
    }
    return false;
  }

  /** Names the input's format, if that is why `response` has failed. */
  adviceOn(response: LlmResponse): string | undefined {
    if (!response.error) return undefined;
    return OTHER_FORMATS.find(({ start }) => start.test(this.#start))?.advice;
  }

  async #headFrom(statusLine: string): Promise<string> {
    let head = statusLine;
    let end = statusLine;
    while (!/\n\r?\n\s*$/.test(end.slice(-80)) && head.length < LONGEST_HEAD) {
      const piece = await this.#pieces.take();
      if (!piece) break;
      head += piece;
      end = end.slice(-2) + piece;
    }
    return head;
  }

  /** Ends where another response begins. A reader that stops at its terminal event leaves the rest. */
  async *#body(): AsyncIterable<Uint8Array> {
    // It reads each piece first, so that the real reader never meets a second answer.
    const scout = createParser();
    let latest = "";
    try {
      for (let piece = await this.#pieces.take(); piece; piece = await this.#pieces.take()) {
        if (this.#start.length < ENOUGH_TO_NAME) this.#start += piece.slice(0, ENOUGH_TO_NAME);
        const bytes = bytesOf(piece);
        const isSecond = scout.push(bytes).at(-1)?.errorMessage?.startsWith("A second answer");
        if (isSecond || STATUS_LINE.test(piece) || (latest && isWholeBody(piece) && isWholeBody(latest))) {
          this.#pieces.putBack(piece);
          // After a first answer of one event, the second shows only at its own second event.
          const { id } = parseResponse(bytesOf(latest));
          if (isSecond && id && id !== scout.snapshot().id) this.#pieces.putBack(latest);
          return;
        }
        if (piece.includes("{")) latest = piece;
        yield bytes;
      }
    } finally {
      scout.close();
    }
  }

  async #takeSoon(): Promise<string> {
    const piece = this.#pieces.take();
    if (this.#isFile) return piece;
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<string>((resolve) => {
      timer = setTimeout(resolve, PIPE_WAIT_MS, "");
    });
    return Promise.race([piece, silence]).finally(() => clearTimeout(timer));
  }
}
