import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";

/** A folder imports values only from those before it. */
const LAYERS = ["base", "model", "wasm", "decode", "response", "read", "request", "relay", "tools", "chat"];

const { metafile } = await build({
  absWorkingDir: join(import.meta.dirname, "../../js"),
  entryPoints: ["index.ts"],
  external: ["wasm:*"],
  bundle: true,
  format: "esm",
  metafile: true,
  write: false,
});
const importsOf = (file) =>
  metafile.inputs[file].imports.flatMap(({ path, external }) => (external ? [] : path));
const layerOf = (file) => (file.includes("/") ? LAYERS.indexOf(file.split("/")[0]) : LAYERS.length);

test("folders are layers", () => {
  for (const file of Object.keys(metafile.inputs)) {
    assert.ok(layerOf(file) >= 0, file);
    for (const imported of importsOf(file))
      assert.ok(layerOf(imported) <= layerOf(file), `${file} imports ${imported}`);
  }
});

test("no module imports itself in a circle", () => {
  const done = new Set();
  (function visit(file, path) {
    assert.ok(!path.includes(file), [...path, file].join(" > "));
    if (!done.has(file)) for (const imported of importsOf(file)) visit(imported, [...path, file]);
    done.add(file);
  })("index.ts", []);
  assert.ok(done.size > LAYERS.length);
});
