// scripts/build.mjs supplies these in the way that each runtime allows: inline, or as a .wasm file.
declare module "wasm:*" {
  export default function compile(): WebAssembly.Module;
}
