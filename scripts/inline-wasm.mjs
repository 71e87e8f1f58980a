// Base64 hides byte boundaries from gzip, which then saves a quarter less. Here a byte is one
// character if it is among the commonest, and else an escape and one character.
const FIRST = 0x28;
const SINGLES = 85;
const SKIPPED = "\\".charCodeAt(0);

/** @param {number} digit */
const characterOf = (digit) => String.fromCharCode(FIRST + digit + (FIRST + digit >= SKIPPED ? 1 : 0));

/**
 * The source of a module whose default export compiles `bytes`.
 * @param {Uint8Array} bytes
 */
export function inlineWasm(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte] = (counts[byte] ?? 0) + 1;
  const ranked = [...counts.keys()].sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0));
  // An escape says how many times SINGLES to add to the rank.
  const spellings = new Map(
    ranked.map((byte, rank) => [
      byte,
      ["", "#", "$", "%"][Math.floor(rank / SINGLES)] + characterOf(rank % SINGLES),
    ]),
  );
  const text = Array.from(bytes, (byte) => spellings.get(byte)).join("");
  return `export default function compile() {
    const ranked = [${ranked}];
    const text = "${text}";
    const bytes = new Uint8Array(${bytes.length});
    for (let at = 0, length = 0; at < text.length; ) {
      let code = text.charCodeAt(at++);
      let base = 0;
      if (code < ${FIRST}) {
        base = (code - ${"#".charCodeAt(0) - 1}) * ${SINGLES};
        code = text.charCodeAt(at++);
      }
      bytes[length++] = ranked[base + code - (code > ${SKIPPED} ? ${FIRST + 1} : ${FIRST})];
    }
    return new WebAssembly.Module(bytes);
  }`;
}
