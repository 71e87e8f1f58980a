// Fails if a bundle, minified and gzipped with its wasm, is over its budget.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const BUDGETS = [
  { name: "readStream", contents: 'export { readStream } from "llmweave";', bytes: 103_000 },
  { name: "everything", contents: 'export * from "llmweave";', bytes: 232_000 },
  { name: "llmweave/client", contents: 'export * from "llmweave/client";', bytes: 66_000 },
];

for (const { name, contents, bytes } of BUDGETS) {
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: "esm", write: false });
  const size = gzipSync(outputFiles[0]?.contents ?? "", { level: 9 }).length;
  console.log(`${name}: ${size} bytes of ${bytes}`);
  if (size > bytes) process.exitCode = 1;
}
