/** Compiles a module that scripts/build.mjs has written as a string, with one character a byte. */
export function compileInline(text: string): WebAssembly.Module {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}
