import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { EXPECTED, EXPECTED_OF_CLIENT } from "../support/exercise.mjs";

export const root = join(import.meta.dirname, "../..");
export const tool = (name) => join(import.meta.dirname, "node_modules/.bin", name);

/** The package's entries. `files` are in dist/, by export condition. */
export const ENTRIES = [
  {
    specifier: "llmweave",
    files: { default: "index.js", workerd: "workerd.js", "edge-light": "edge-light.js" },
    wasm: ["reader", "writer"],
    exercise: "exercise",
    expected: EXPECTED,
  },
  {
    specifier: "llmweave/client",
    files: { default: "client.js", workerd: "client-workerd.js", "edge-light": "client-edge-light.js" },
    wasm: ["client"],
    exercise: "exerciseClient",
    expected: EXPECTED_OF_CLIENT,
  },
];

/** The start of a module that has `entry` as `llmweave`, and its `exercise`. */
export const importsOf = ({ specifier, exercise }) =>
  `import * as llmweave from "${specifier}"; import { ${exercise} as exercise } from "./exercise.mjs";`;

/** A user's project outside the checkout, with tests/support/exercise.mjs in it. */
export function newProject() {
  const folder = mkdtempSync(join(tmpdir(), "llmweave-user-"));
  after(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", NO_COLOR: "1" };
  const project = {
    folder,
    write: (name, text) => writeFileSync(join(folder, name), text),
    run: (command, ...args) =>
      execFileSync(command, args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim(),
    /** Gives what `command` prints for a module that exercises `entry`. */
    exercise(entry, ...command) {
      project.write("main.mjs", `${importsOf(entry)} console.log(await exercise(llmweave));`);
      return project.run(...command, "main.mjs");
    },
  };
  project.write("package.json", '{"private":true,"type":"module"}');
  copyFileSync(join(root, "tests/support/exercise.mjs"), join(folder, "exercise.mjs"));
  return project;
}
