import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

for (const exact of ["false", "true"]) {
  test(`the .ts files compile against the built types, with exactOptionalPropertyTypes ${exact}`, () => {
    const args = ["-p", path("tsconfig.json"), "--exactOptionalPropertyTypes", exact];
    const { status, stdout } = spawnSync(path("../../node_modules/.bin/tsc"), args, { encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
}
