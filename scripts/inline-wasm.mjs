// Spells a wasm module as text that compresses well; js/wasm/inline.ts reads it. Base64 would hide
// byte boundaries from gzip, and cost a quarter more. Here each of the commonest bytes is one
// character, and each other is an escape and a character.
const ESCAPES = ["", " ", "!"];
const CHARACTERS = Array.from({ length: 127 - 35 }, (_, index) => String.fromCharCode(35 + index)).filter(
  (character) => !"\\`'".includes(character),
);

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
 * The source of a module whose default export compiles `bytes`.
 * @param {Uint8Array} bytes
 */
export function inlineWasm(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte] = (counts[byte] ?? 0) + 1;
  const ranked = [...counts.keys()].sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0));
  /** @type {string[]} */
  const spellings = [];
  ranked.forEach((byte, rank) => {
    spellings[byte] =
      `${ESCAPES[Math.floor(rank / CHARACTERS.length)]}${CHARACTERS[rank % CHARACTERS.length]}`;
  });
  /** @type {(list: number[]) => string} */
  const spell = (list) => list.map((byte) => spellings[byte]).join("");
  const { code, locals } = splitLocals(bytes);
  const head = spellings.join("") + spell(code);
  return `import { compileInline } from "./js/wasm/inline.ts";
    export default () => compileInline("${head}${spell(locals)}", ${head.length});`;
}
