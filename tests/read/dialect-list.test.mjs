import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parseResponse } from "llmweave";

const list = readFileSync(new URL("../../core/src/base/dialect_list.h", import.meta.url), "utf8");
const names = Array.from(list.matchAll(/^ {2}X\(\w+, "([\w-]+)"/gm), ([, name]) => name);

test("JavaScript has the core's dialects, and no others", () => {
  assert.throws(
    () => parseResponse("", { dialect: "none" }),
    ({ message }) => {
      assert.deepEqual(/one of (.*)\./.exec(message)[1].split(", ").sort(), names.toSorted());
      return true;
    },
  );
});

test("each has the same number on both sides", () => {
  for (const dialect of names)
    assert.equal(parseResponse("", { dialect }).dialect, dialect === "llmweave" ? undefined : dialect);
});
