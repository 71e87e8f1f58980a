// Every code sample in the manual is type-checked or compiled, and every link in it leads somewhere.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { LlmResponse } from "llmweave";
import { compile } from "svelte/compiler";
import { pages, root, samples } from "./pages.mjs";

const scratch = join(root, "build/samples");
rmSync(scratch, { recursive: true, force: true });
mkdirSync(scratch, { recursive: true });

function write({ name, code }) {
  writeFileSync(join(scratch, name), code);
  return name;
}

function succeeds(command, args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: scratch, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
}

test("JavaScript and TypeScript samples have the right types", () => {
  const code =
    "declare const url: string, apiKey: string, init: RequestInit; declare function show(text: unknown): void;";
  const files = [{ name: "given.d.ts", code }, ...samples(["js", "ts", "tsx"])].map(write);
  const compilerOptions = {
    allowJs: true,
    checkJs: true,
    jsx: "react-jsx",
    noEmit: true,
    emitDeclarationOnly: false,
    noUnusedLocals: false,
    noUnusedParameters: false,
    rootDir: ".",
  };
  write({
    name: "tsconfig.json",
    code: JSON.stringify({ extends: "../../tsconfig.json", compilerOptions, files, include: [] }),
  });
  succeeds(join(root, "node_modules/.bin/tsc"), ["-p", "."]);
});

test("samples that are tests pass", () => {
  const tests = samples(["ts"])
    .map(write)
    .filter((name) => name.endsWith(".test.ts"));
  assert.ok(tests.length > 0);
  for (const name of tests) succeeds(process.execPath, ["--import", "tsx", name]);
});

test("Svelte samples compile", () => {
  for (const { code } of samples(["svelte"])) assert.deepEqual(compile(code, {}).warnings, []);
});

test("C samples compile", () => {
  succeeds("cc", [
    "-std=c11",
    "-Wall",
    "-Werror",
    "-Wno-unused-function",
    "-fsyntax-only",
    `-I${root}/core/include`,
    ...samples(["c"]).map(write),
  ]);
});

test("JSON samples parse, and stored responses open whole", () => {
  for (const { code } of samples(["json"])) {
    const value = JSON.parse(code);
    if (value.llmweave && value.content) assert.deepEqual(LlmResponse.fromJSON(value).toJSON(), value);
  }
});

test("links lead to files and headings that exist", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of pages) {
    for (const [link, path, anchor] of readFileSync(page, "utf8").matchAll(
      /\]\((?!https?:)([^)#]*)#?([^)]*)\)/g,
    )) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(target), `${page}: ${link}`);
      if (!anchor) continue;
      const anchors = Array.from(readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm), ([, heading]) =>
        anchorOf(heading),
      );
      assert.ok(anchors.includes(anchor), `${page}: ${link}`);
    }
  }
});
