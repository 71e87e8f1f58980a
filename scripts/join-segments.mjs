// Binaryen cuts a module's data at each run of zeros. That saves bytes, but zeros cost next to nothing
// once gzipped, and the segments' headers do.
const HEADER_LENGTH = 8;
const DATA = 11;
const DATA_COUNT = 12;
const ACTIVE = 0;
const I32_CONST = 0x41;
const END = 0x0b;

/**
 * LEB128, in a form that reads the same signed and unsigned.
 * @param {number} value
 * @returns {number[]}
 */
const encode = (value) => (value < 64 ? [value] : [(value & 127) | 128, ...encode(value >> 7)]);

/** @param {Uint8Array} bytes */
function readerOf(bytes) {
  let at = 0;
  /** @type {() => number} */
  const number = () => {
    const byte = bytes[at++] ?? 0;
    return byte < 128 ? byte : (byte & 127) + 128 * number();
  };
  const vector = () => {
    const length = number();
    at += length;
    return bytes.subarray(at - length, at);
  };
  return { number, vector, isDone: () => at >= bytes.length };
}

/** @param {Uint8Array} section */
function asOneSegment(section) {
  const { number, vector } = readerOf(section);
  const segments = Array.from({ length: number() }, () => {
    const [mode, opcode, offset] = [number(), number(), number(), number()];
    if (mode !== ACTIVE || opcode !== I32_CONST) throw new Error("A data segment has no fixed address.");
    return { offset, bytes: vector() };
  });
  const start = Math.min(...segments.map(({ offset }) => offset));
  const data = new Uint8Array(
    Math.max(...segments.map(({ offset, bytes }) => offset + bytes.length)) - start,
  );
  for (const { offset, bytes } of segments) data.set(bytes, offset - start);
  return [1, ACTIVE, I32_CONST, ...encode(start), END, ...encode(data.length), ...data];
}

/**
 * The same module with one data segment, in two pieces: before its data section, and from there on.
 * @param {Uint8Array} bytes
 */
export function joinSegments(bytes) {
  const { number, vector, isDone } = readerOf(bytes.subarray(HEADER_LENGTH));
  let code = [...bytes.subarray(0, HEADER_LENGTH)];
  /** @type {number[]} */
  let data = [];
  while (!isDone()) {
    const id = number();
    const given = vector();
    const body = id === DATA ? asOneSegment(given) : id === DATA_COUNT ? [1] : given;
    const section = [id, ...encode(body.length), ...body];
    if (id === DATA || data.length) data = data.concat(section);
    else code = code.concat(section);
  }
  return { code, data };
}
