export interface Capture {
  status?: number;
  headers?: [string, string][];
  body: AsyncIterable<Uint8Array>;
}

const LONGEST_HEAD = 2 ** 20;
const STATUS_LINE = /^(?:\xEF\xBB\xBF)?\s*HTTP\/[\d.]+ (\d{3})/;
const START_OF_STATUS_LINE = /^(?:\xEF(?:\xBB\xBF?)?)?\s*(?:H(?:T(?:T(?:P(?:\/[\d.]*(?: \d{0,2})?)?)?)?)?)?$/;

function headersOf(head: string): [string, string][] {
  return Array.from(head.matchAll(/^([\w-]+):(.*)$/gm), ([, name = "", value = ""]) => [name, value.trim()]);
}

/** Splits off what `curl -i` puts before a body. Redirects and proxies add heads; the last counts. */
export async function openCapture(input: AsyncIterable<Uint8Array>): Promise<Capture> {
  const pieces = input[Symbol.asyncIterator]();
  const found: Omit<Capture, "body"> = {};
  let start = Buffer.alloc(0);
  for (let hasEnded = false; ; ) {
    const text = start.toString("latin1", 0, LONGEST_HEAD);
    const status = STATUS_LINE.exec(text);
    const blankLine = status && /\n\r?\n/.exec(text.slice(status[0].length));
    if (status && (blankLine || hasEnded)) {
      const end = blankLine ? status[0].length + blankLine.index + blankLine[0].length : text.length;
      found.status = Number(status[1]);
      found.headers = headersOf(text.slice(0, end));
      start = start.subarray(end);
      continue;
    }
    if (hasEnded || text.length === LONGEST_HEAD || !(status || START_OF_STATUS_LINE.test(text))) break;
    const next = await pieces.next();
    hasEnded = next.done === true;
    if (!next.done) start = Buffer.concat([start, next.value]);
  }
  async function* body(): AsyncIterable<Uint8Array> {
    yield start;
    yield* { [Symbol.asyncIterator]: () => pieces };
  }
  return { ...found, body: body() };
}
