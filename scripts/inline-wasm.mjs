// Spells a wasm module as text that compresses well; js/wasm/inline.ts reads it. Base64 would hide
// byte boundaries from gzip, and cost a quarter more. Here each of the commonest bytes is one
// character, and each other is an escape and a character.
import { joinSegments } from "./join-segments.mjs";

const ESCAPES = ["", " ", "!", "\t"];
const CHARACTERS = Array.from({ length: 127 - 35 }, (_, index) => String.fromCharCode(35 + index)).filter(
  (character) => !"\\`'".includes(character),
);

const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** The commonest instructions of several bytes, which gzip finds too short to refer back to. */
const SEQUENCES = [
  [LOCAL_GET, 0x28, 2], // then i32.load
  [LOCAL_GET, 0x41], // then i32.const
  [LOCAL_GET, 0x10], // then call
  [LOCAL_GET, LOCAL_GET],
  [0x28, 2], // i32.load
  [0x36, 2], // i32.store
  [0x29, 2], // i64.load, at either alignment
  [0x29, 3],
  [0x37, 2], // i64.store
  [0x37, 3],
  [0x2d, 0], // i32.load8_u
  [0x3a, 0], // i32.store8
  [0x41, 0], // i32.const 0
  [0x24, 0], // global.set of the stack pointer
  [0x02, 0x40], // block
  [0x03, 0x40], // loop
  [0x04, 0x40], // if
  [0x04, 0x7f], // if, giving an i32
  [0x0d, 0], // br_if 0
  [0x0b, 0x0b], // end, end
];

/**
 * Symbols for `code`: a byte, or 256 and up for one of the sequences.
 * @param {number[]} code
 */
function abbreviate(code) {
  const symbols = [];
  for (let at = 0; at < code.length; ) {
    const index = SEQUENCES.findIndex((sequence) =>
      sequence.every((byte, offset) => code[at + offset] === byte),
    );
    symbols.push(index < 0 ? (code[at] ?? 0) : 256 + index);
    at += SEQUENCES[index]?.length ?? 1;
  }
  return symbols;
}

/**
 * Takes out the byte after each that may be local.get, set or tee. Without the numbers of its locals,
 * like code is the same bytes, which saves 4%.
 * @param {number[]} bytes
 */
function splitLocals(bytes) {
  /** @type {number[]} */
  const code = [];
  /** @type {number[]} */
  const locals = [];
  let isLocal = false;
  for (const byte of bytes) {
    (isLocal ? locals : code).push(byte);
    isLocal = !isLocal && byte >= LOCAL_GET && byte <= LOCAL_TEE;
  }
  return { code, locals };
}

/**
 * A spelling for each symbol. A common letter is itself, so that gzip finds the JavaScript's words again.
 * @param {number[]} symbols
 */
function spellingsFor(symbols) {
  const counts = new Uint32Array(256 + SEQUENCES.length);
  for (const symbol of symbols) counts[symbol] = (counts[symbol] ?? 0) + 1;
  const ranked = [...counts.keys()].sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0));
  const common = String.fromCharCode(...ranked.slice(0, CHARACTERS.length));
  const own = CHARACTERS.filter((character) => common.includes(character));
  const free = ESCAPES.flatMap((escaped) => CHARACTERS.map((character) => escaped + character)).filter(
    (spelling) => !own.includes(spelling),
  );
  if (own.length + free.length < ranked.length)
    throw new Error("There are too few spellings; add an escape.");
  /** @type {string[]} */
  const spellings = [];
  for (const symbol of ranked)
    spellings[symbol] = own.find((character) => character.charCodeAt(0) === symbol) ?? free.shift() ?? "";
  return spellings;
}

/**
 * `source` is a module whose default export compiles `bytes`. It calls the functions in `data` and
 * `code`, which belong at the end of the bundle in that order: gzip sees only 32 kB back, and text in
 * the middle would part the JavaScript from itself and from the core's strings.
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function inlineWasm(name, bytes) {
  const { code: instructions, data } = joinSegments(bytes);
  const { code, locals } = splitLocals(instructions);
  const symbols = abbreviate(code);
  const spellings = spellingsFor([...symbols, ...data, ...locals]);
  /** @type {(piece: string, list: number[]) => string} */
  const declare = (piece, list) =>
    `function ${name}${piece}() { return "${list.map((symbol) => spellings[symbol]).join("")}"; }\n`;
  const sequences = SEQUENCES.map((sequence) => sequence.reduceRight((rest, byte) => (rest << 8) | byte, 1));
  return {
    source: `import { compileInline } from "./js/wasm/inline.ts";
      export default () => compileInline(${name}Code() + ${name}Data(), ${name}Locals(), [${sequences}]);`,
    data: declare("Data", data),
    code: declare("Code", [...spellings.keys(), ...symbols]) + declare("Locals", locals),
  };
}
