// What would make replay wrong does not compile.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const root = join(import.meta.dirname, "../..");

/** The compiler's complaints about `code`, with the flags that the build gives the file `like`. */
function complaintsAbout(code, like) {
  const build = join(root, "build/boundary");
  assert.equal(spawnSync("cmake", ["-S", root, "-B", build]).status, 0);
  const commands = JSON.parse(readFileSync(join(build, "compile_commands.json"), "utf8"));
  const { command } = commands.find(({ file }) => file.endsWith(like));
  const flags = command.replace(/ -o .*/, "");
  const { status, stderr } = spawnSync("sh", ["-c", `${flags} -fsyntax-only -x c -`], { input: code });
  return status ? String(stderr) : "";
}

const inDialect = (code) =>
  complaintsAbout(`#include "formats/dialect.h"\n${code}`, "formats/ollama/read_response.c");
const inAggregator = (code) =>
  complaintsAbout(`#include "aggregate/internal.h"\n${code}`, "aggregate/calls.c");

test("a dialect sees opaque types", () => {
  assert.equal(inDialect("bool f(llmw_part *part) { return llmw_is_open(part); }"), "");
  assert.match(inDialect("bool f(llmw_part *part) { return part->is_closed; }"), /(undefined|incomplete)/);
  assert.match(inDialect('#include "aggregate/model.h"'), /sees only aggregate\/events.h/);
});

test("nobody reads a text without a record of it", () => {
  for (const compile of [inDialect, inAggregator])
    assert.match(compile("size_t f(llmw_json *text) { return text->private_text.len; }"), /poisoned/);
});

test("state cannot change without a record of it", () => {
  const state = "typedef struct own { int n; } own; LLMW_DEFINE_STATE(own, candidate)";
  assert.equal(inDialect(`${state} void f(llmw_candidate *c) { own_mut(c)->n++; }`), "");
  assert.match(inDialect(`${state} void f(llmw_candidate *c) { own_of(c)->n++; }`), /read-only|const/);
  assert.equal(inAggregator("void f(llmw_part *p) { llmw_edit(p)->is_whole = true; }"), "");
  assert.match(inAggregator("void f(llmw_part *p) { p->candidate->call_count++; }"), /read-only|const/);
  assert.match(inAggregator("void f(llmw_part *p) { llmw_buffer_free(&p->own); }"), /const/);
});

test("a cJSON older than Debian's is refused", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "llmweave-cjson-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const version = ["MAJOR 1", "MINOR 7", "PATCH 12"].map((line) => `#define CJSON_VERSION_${line}\n`);
  writeFileSync(join(folder, "cJSON.h"), version.join(""));
  writeFileSync(join(folder, "cJSON.c"), "");
  const { status, stderr } = spawnSync("cmake", ["-S", root, "-B", folder, `-DLLMW_CJSON_DIR=${folder}`]);
  assert.notEqual(status, 0);
  assert.match(String(stderr), /cJSON 1\.7\.12/);
});
