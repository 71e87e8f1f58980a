import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const read = (...path) => readFileSync(join(import.meta.dirname, "../..", ...path), "latin1");

test("the aggregator knows nothing of markup", () => {
  for (const file of readdirSync(join(import.meta.dirname, "../../core/src/aggregate")))
    assert.doesNotMatch(read("core/src/aggregate", file), /#include "markup\//, file);
});

test("the client's module has none of the tags", () => {
  const hasTags = (name) => read("dist", name).includes("<|tool_call_begin|>");
  assert.deepEqual([hasTags("reader.wasm"), hasTags("client.wasm")], [true, false]);
});
