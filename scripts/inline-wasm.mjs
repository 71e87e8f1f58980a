// Base64 hides byte boundaries from gzip, which then saves a quarter less. Here each of the commonest
// bytes is one character, and each other is an escape and a character. js/wasm/inline.ts reads it.
const ESCAPES = ["", " ", "!"];
const CHARACTERS = Array.from({ length: 127 - 35 }, (_, index) => String.fromCharCode(35 + index)).filter(
  (character) => !"\\`'".includes(character),
);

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
  const text = Array.from(bytes, (byte) => spellings[byte]).join("");
  return `import { compileInline } from "./js/wasm/inline.ts";
    export default () => compileInline("${spellings.join("")}${text}");`;
}
