// Each export has a comment that an editor shows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { root } from "./pages.mjs";

const MAIN_FUNCTIONS =
  `aggregate createChat createHandler createModel createParser decodeRequest encodeRequest
  parseResponse readStream runTools runnableCalls streamRun toResponse`.split(/\s+/);

/** Each name that a file of declarations exports again, with the file that declares it. */
function exportsOf(file) {
  const statements = readFileSync(file, "utf8").matchAll(/^export (?:type )?(\*|{.*}) from "(.+)\.js";/gm);
  return Array.from(statements).flatMap(([, names, path]) => {
    const source = join(dirname(file), `${path}.d.ts`);
    if (names === "*") return exportsOf(source);
    return names.match(/\b(?!type\b)\w+/g).map((name) => [name, source]);
  });
}

function commentOn(name, file) {
  const declaration = new RegExp(`(/\\*\\*(?:(?!\\*/)[^])*\\*/)\\nexport (?:declare )?\\w+ ${name}\\b`);
  return readFileSync(file, "utf8").match(declaration)?.[1];
}

const exported = new Map(
  ["index", "client"].flatMap((name) => exportsOf(join(root, `dist/types/${name}.d.ts`))),
);

test("every export has a doc comment", () => {
  assert.deepEqual(
    [...exported].filter(([name, file]) => !commentOn(name, file)).map(([name]) => name),
    [],
  );
});

test("the main functions have an example", () => {
  assert.deepEqual(
    MAIN_FUNCTIONS.filter((name) => !commentOn(name, exported.get(name)).includes("@example")),
    [],
  );
});
