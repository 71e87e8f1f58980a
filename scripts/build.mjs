// Builds dist/: the wasm modules, a bundle for each way of loading them, and the declarations.
// It installs no system package, and logs to stderr because npm reads a `prepare` script's stdout.
// With --debug, the wasm keeps its function names, and both it and the bundles get source maps.
// With --quick, the wasm is hardly optimised, so that it builds in seconds after an edit.
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const IS_DEBUG = process.argv.includes("--debug");
const IS_QUICK = process.argv.includes("--quick");
const WASM = `build/wasm${IS_DEBUG ? "-debug" : ""}${IS_QUICK ? "-quick" : ""}`;

/** @param {string} command @param {string[]} args */
function run(command, ...args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  if (status === 0) return;
  console.error(error?.message ?? stdout.replace(/^\[ *\d+%\] .*\n/gm, "") + stderr);
  console.error(`llmweave: "${command} ${args.join(" ")}" failed.`);
  process.exit(1);
}

function buildWasm() {
  if (!existsSync(`${WASM}/Makefile`)) {
    console.error("llmweave: compiling the core to WebAssembly");
    run("sh", "scripts/setup.sh", "check");
    const options = [`-DLLMW_WASM_DEBUG=${IS_DEBUG}`, `-DLLMW_WASM_QUICK=${IS_QUICK}`];
    run("emcmake", "cmake", "-S", ".", "-B", WASM, "-G", "Unix Makefiles", ...options);
  }
  run("cmake", "--build", WASM, "--parallel", String(availableParallelism()));
}

/**
 * Supplies `import compile from "wasm:NAME"` from `modules`.
 * @param {Record<string, string>} modules
 * @returns {import("esbuild").Plugin}
 */
function wasmPlugin(modules) {
  return {
    name: "wasm",
    setup(bundler) {
      bundler.onResolve({ filter: /^wasm:/ }, ({ path }) => ({ path: path.slice(5), namespace: "wasm" }));
      bundler.onResolve({ filter: /\.wasm(\?module)?$/ }, ({ path }) => ({ path, external: true }));
      bundler.onLoad({ filter: /./, namespace: "wasm" }, ({ path }) => ({
        contents: modules[path] ?? "",
        resolveDir: ".",
      }));
    },
  };
}

/** @typedef {(name: string) => string} Loader Gives the source of "wasm:NAME". */

/** @type {Loader} */
const inlined = (name) => `import { compileInline } from "./js/wasm/inline.ts";
  export default () => compileInline("${readFileSync(`${WASM}/${name}.wasm`, "hex")}");`;

// Cloudflare's and Vercel's edges forbid compiling at run time, and import compiled modules instead.
/** @type {(suffix: string) => Loader} */
const imported = (suffix) => (name) =>
  `import module from "./${name}.wasm${suffix}"; export default () => module;`;

const LOADERS = { index: inlined, workerd: imported(""), "edge-light": imported("?module") };

/** @type {import("esbuild").Plugin} */
const usesBuiltPackage = {
  name: "package",
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.\.\/)+index\.js$/ }, () => ({ path: "./index.js", external: true }));
  },
};

/**
 * esbuild calls a class that names itself `_Name`, which users would see when they log an instance.
 * Its option `keepNames` has side effects that would defeat tree shaking.
 * @param {string} file
 */
function restoreClassNames(file) {
  const code = readFileSync(file, "utf8");
  const names = Array.from(code.matchAll(/^var (\w+) = class _\1 /gm), ([, name]) => name);
  writeFileSync(file, code.replace(new RegExp(`\\b_(${names.join("|")})\\b`, "g"), "$1"));
}

async function bundle() {
  /** @type {import("esbuild").BuildOptions} */
  const common = {
    bundle: true,
    format: "esm",
    target: "es2022",
    charset: "utf8",
    logLevel: "warning",
    sourcemap: IS_DEBUG,
  };
  /** @type {(entry: string, name: string, modules: Record<string, string>) => Promise<void>} */
  const bundleEntry = async (entry, name, modules) => {
    const outfile = `dist/${name}.js`;
    await build({
      ...common,
      entryPoints: [`js/${entry}.ts`],
      outfile,
      plugins: [wasmPlugin(modules)],
    });
    restoreClassNames(outfile);
  };
  for (const [name, load] of Object.entries(LOADERS)) {
    await bundleEntry("index", name, { reader: load("reader"), writer: load("writer") });
    await bundleEntry("client", name === "index" ? "client" : `client-${name}`, { reader: load("client") });
  }
  await build({
    ...common,
    entryPoints: ["js/cli/main.ts"],
    outfile: "dist/cli.js",
    platform: "node",
    plugins: [usesBuiltPackage],
  });
  chmodSync("dist/cli.js", 0o755);
}

buildWasm();
rmSync("dist", { recursive: true, force: true });
await bundle();
for (const file of readdirSync(WASM))
  if (/\.wasm(\.map)?$/.test(file)) copyFileSync(`${WASM}/${file}`, `dist/${file}`);
copyFileSync(`${WASM}/LICENSE-cJSON`, "dist/LICENSE-cJSON");
run("node_modules/.bin/tsc", "--noCheck");
rmSync("dist/types/cli", { recursive: true });
