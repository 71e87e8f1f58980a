import { encoder } from "./instance.js";

/**
 * Compiles what scripts/inline-wasm.mjs has spelled. `spelled` has the bytes 0 to 255, as a key, and
 * then a module without the numbers of its locals.
 */
export function compileInline(spelled: string, locals: string): WebAssembly.Module {
  const text = encoder.encode(spelled + locals);
  const bytes = new Uint8Array(text.length);
  const byteOf = new Uint8Array(34 << 7);
  let at = 0;
  for (let byte = 0; byte < 256; byte++) {
    const code = text[at++] as number;
    byteOf[code < 34 ? (code << 7) | (text[at++] as number) : code] = byte;
  }
  // This runs before the engine has optimised it, so it calls nothing.
  let end = 0;
  for (let local = spelled.length; at < spelled.length; ) {
    let code = text[at++] as number;
    const byte = byteOf[code < 34 ? (code << 7) | (text[at++] as number) : code] as number;
    bytes[end++] = byte;
    if (byte < 0x20 || byte > 0x22 || local === text.length) continue;
    code = text[local++] as number;
    bytes[end++] = byteOf[code < 34 ? (code << 7) | (text[local++] as number) : code] as number;
  }
  return new WebAssembly.Module(bytes.subarray(0, end));
}
