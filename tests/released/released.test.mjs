// What earlier releases exported, and stored from this project's fixtures. A file here is named after
// the commit that wrote it, and never changes.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ChatRequest, encodeRequest, LlmResponse, parseResponse, readStream } from "llmweave";
import { stored as storedOf } from "../support/reading.mjs";

const llmweave = await import("llmweave");

/** A later release may add members, and may neither drop nor change one. */
function assertKeeps(actual, stored, path = "") {
  if (typeof stored !== "object" || !stored) return assert.equal(actual, stored, path);
  if (Array.isArray(stored)) assert.equal(actual?.length, stored.length, path);
  for (const [key, value] of Object.entries(stored)) assertKeeps(actual?.[key], value, `${path}.${key}`);
}

const checks = {
  exports({ exports }) {
    for (const [name, { statics, members }] of Object.entries(exports)) {
      assert.ok(name in llmweave, name);
      for (const key of statics) assert.ok(key in llmweave[name], `${name}.${key}`);
      for (const key of members) assert.ok(key in llmweave[name].prototype, `${name}#${key}`);
    }
  },
  response({ stored }) {
    assertKeeps(storedOf(LlmResponse.fromJSON(stored)), stored);
    assertKeeps(parseResponse(stored).content, stored.content);
  },
  async frames({ frames, final }) {
    assertKeeps(storedOf(await readStream(frames, { throwOnError: false }).final()), final);
  },
  request({ stored }) {
    const request = ChatRequest.fromJSON(stored);
    assertKeeps(storedOf(request), stored);
    assert.match(encodeRequest(request, { dialect: "anthropic" }).body, /Done\..*Go on/);
  },
};

for (const file of readdirSync(import.meta.dirname).filter((name) => name.endsWith(".jsonl"))) {
  for (const line of readFileSync(join(import.meta.dirname, file), "utf8")
    .trim()
    .split("\n")) {
    const sample = JSON.parse(line);
    test(`${file}: ${sample.kind} of ${sample.name}`, () => checks[sample.kind](sample));
  }
}
