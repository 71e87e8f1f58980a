import { encoder } from "./instance.js";

/**
 * Compiles what scripts/inline-wasm.mjs has spelled: the bytes 0 to 255, as a key; a module without
 * the numbers of its locals; and from `localsAt` on, those numbers.
 */
export function compileInline(spelled: string, localsAt: number): WebAssembly.Module {
  const text = encoder.encode(spelled);
  const bytes = new Uint8Array(text.length);
  const byteOf = new Uint8Array(34 << 7);
  let at = 0;
  for (let byte = 0; byte < 256; byte++) {
    const code = text[at++] as number;
    byteOf[code < 34 ? (code << 7) | (text[at++] as number) : code] = byte;
  }
  // This runs before the engine has optimised it, so it calls nothing.
  let end = 0;
  for (let local = localsAt; at < localsAt; ) {
    let code = text[at++] as number;
    const byte = byteOf[code < 34 ? (code << 7) | (text[at++] as number) : code] as number;
    bytes[end++] = byte;
    if (byte < 0x20 || byte > 0x22 || local === text.length) continue;
    code = text[local++] as number;
    bytes[end++] = byteOf[code < 34 ? (code << 7) | (text[local++] as number) : code] as number;
  }
  return new WebAssembly.Module(bytes.subarray(0, end));
}
