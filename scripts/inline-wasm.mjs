/** The source of a module whose default export compiles `bytes`.
 * @param {Buffer} bytes */
export function inlineWasm(bytes) {
  return `export default () => new WebAssembly.Module(Uint8Array.from(atob("${bytes.toString("base64")}"), (c) => c.charCodeAt(0)));`;
}
