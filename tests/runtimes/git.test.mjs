// Installs the last commit from its git URL, which `prepare` has to build.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENTRIES, newProject, root } from "./consumer.mjs";

const { exercise, folder, run } = newProject();

test("a git install builds a package that works", () => {
  run(
    "npm",
    "install",
    "--no-audit",
    "--no-fund",
    `git+file://${root}#${run("git", "-C", root, "rev-parse", "HEAD")}`,
  );
  for (const entry of ENTRIES) assert.equal(exercise(entry, "node"), entry.expected);
});

test("without Emscripten, the check that `prepare` runs names the commands and installs nothing", () => {
  const bin = join(folder, "bin");
  mkdirSync(bin);
  for (const name of ["node", "sh", "dirname", "cat", "id", "cmake", "make", "git"]) {
    symlinkSync(run("sh", "-c", `command -v ${name}`), join(bin, name));
  }
  const { status, stdout, stderr } = spawnSync("sh", [join(root, "scripts/setup.sh"), "check"], {
    env: { PATH: bin },
    encoding: "utf8",
  });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /apt-get install .* emscripten\n.*brew install emscripten\n[\s\S]*emsdk activate/);
});
