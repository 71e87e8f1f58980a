import { encoder } from "./instance.js";

/**
 * Compiles what scripts/inline-wasm.mjs has spelled. `spelled` has a key, of the bytes 0 to 255 and
 * the `sequences`, and then a module without the numbers of its locals. A sequence is a number that
 * holds its bytes, lowest first, and then a 1.
 */
export function compileInline(spelled: string, locals: string, sequences: number[]): WebAssembly.Module {
  const text = encoder.encode(spelled + locals);
  const bytes = new Uint8Array(text.length * 2);
  const bytesOf = new Int32Array(34 << 7);
  let at = 0;
  for (let symbol = 0; symbol < 256 + sequences.length; symbol++) {
    const code = text[at++] as number;
    bytesOf[code < 34 ? (code << 7) | (text[at++] as number) : code] =
      sequences[symbol - 256] ?? 256 + symbol;
  }
  // This runs before the engine has optimised it, so it calls nothing.
  let end = 0;
  for (let local = spelled.length; at < spelled.length; ) {
    let code = text[at++] as number;
    let rest = bytesOf[code < 34 ? (code << 7) | (text[at++] as number) : code] as number;
    for (; rest > 1; rest >>= 8) {
      const byte = rest & 255;
      bytes[end++] = byte;
      if (byte < 0x20 || byte > 0x22 || local === text.length) continue;
      code = text[local++] as number;
      bytes[end++] = bytesOf[code < 34 ? (code << 7) | (text[local++] as number) : code] as number;
    }
  }
  return new WebAssembly.Module(bytes.subarray(0, end));
}
