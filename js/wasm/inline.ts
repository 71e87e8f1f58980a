import { encoder } from "./instance.js";

/** Compiles what scripts/inline-wasm.mjs has spelled: the bytes 0 to 255, as a key, then a module. */
export function compileInline(spelled: string): WebAssembly.Module {
  const text = encoder.encode(spelled);
  const { length } = text;
  const byteOf = new Uint8Array(34 << 7);
  let at = 0;
  for (let byte = 0; byte < 256; byte++) {
    const code = text[at++] as number;
    byteOf[code < 34 ? (code << 7) | (text[at++] as number) : code] = byte;
  }
  // This runs before the engine has optimised it, so it decodes in place and calls nothing.
  let end = 0;
  while (at < length) {
    const code = text[at++] as number;
    text[end++] = byteOf[code < 34 ? (code << 7) | (text[at++] as number) : code] as number;
  }
  return new WebAssembly.Module(text.subarray(0, end));
}
