import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const root = join(import.meta.dirname, "../..");
export const tool = (name) => join(import.meta.dirname, "node_modules/.bin", name);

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
  };
  project.write("package.json", '{"private":true,"type":"module"}');
  project.write(
    "main.mjs",
    'import * as llmweave from "llmweave"; import { exercise } from "./exercise.mjs"; console.log(await exercise(llmweave));',
  );
  copyFileSync(join(root, "tests/support/exercise.mjs"), join(folder, "exercise.mjs"));
  return project;
}
