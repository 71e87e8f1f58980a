// Spells a wasm module as text that compresses well; js/wasm/inline.ts reads it. Base64 would hide
// byte boundaries from gzip, and cost a quarter more. Here each of the commonest bytes is one
// character, and each other is an escape and a character.
const ESCAPES = ["", " ", "!"];
const CHARACTERS = Array.from({ length: 127 - 35 }, (_, index) => String.fromCharCode(35 + index)).filter(
  (character) => !"\\`'".includes(character),
);

const HEADER_LENGTH = 8;
const DATA_SECTION = 11;
const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/**
 * Takes out the byte after each that may be local.get, set or tee. Without the numbers of its locals,
 * like code is the same bytes, which saves 4%.
 * @param {Uint8Array} bytes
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
 * Where the data section, which is the last but for names, begins.
 * @param {Uint8Array} bytes
 */
function dataSectionAt(bytes) {
  let at = HEADER_LENGTH;
  while (at < bytes.length && bytes[at] !== DATA_SECTION) {
    let length = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = bytes[++at] ?? 0;
      length |= (byte & 0x7f) << shift;
    }
    at += 1 + length;
  }
  return at;
}

/**
 * A spelling for each byte. A common letter is itself, so that gzip finds the JavaScript's words again.
 * @param {Uint8Array} bytes
 */
function spellingsFor(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte] = (counts[byte] ?? 0) + 1;
  const ranked = [...counts.keys()].sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0));
  const common = String.fromCharCode(...ranked.slice(0, CHARACTERS.length));
  const own = CHARACTERS.filter((character) => common.includes(character));
  const free = ESCAPES.flatMap((escaped) => CHARACTERS.map((character) => escaped + character)).filter(
    (spelling) => !own.includes(spelling),
  );
  /** @type {string[]} */
  const spellings = [];
  for (const byte of ranked)
    spellings[byte] = own.find((character) => character.charCodeAt(0) === byte) ?? free.shift() ?? "";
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
  const spellings = spellingsFor(bytes);
  /** @type {(list: Iterable<number>) => string} */
  const spell = (list) => Array.from(list, (byte) => spellings[byte]).join("");
  /** @type {(piece: string, text: string) => string} */
  const declare = (piece, text) => `function ${name}${piece}() { return "${text}"; }\n`;
  const dataAt = dataSectionAt(bytes);
  const { code, locals } = splitLocals(bytes.subarray(0, dataAt));
  const head = spellings.join("") + spell(code);
  const data = spell(bytes.subarray(dataAt));
  return {
    source: `import { compileInline } from "./js/wasm/inline.ts";
      export default () => compileInline(${name}Code() + ${name}Data(), ${name}Locals());`,
    data: declare("Data", data),
    code: declare("Code", head) + declare("Locals", spell(locals)),
  };
}
