/** The value of a lower-case hex digit, from its character code. */
const digit = (code: number) => (code & 15) + (code >> 6) * 9;

/** Compiles a module that scripts/build.mjs has inlined. Hex gzips far better than base64 does. */
export function compileInline(hex: string): WebAssembly.Module {
  const text = new TextEncoder().encode(hex);
  const bytes = new Uint8Array(text.length / 2);
  for (let at = 0; at < bytes.length; at++)
    bytes[at] = (digit(text[2 * at] as number) << 4) | digit(text[2 * at + 1] as number);
  return new WebAssembly.Module(bytes);
}
