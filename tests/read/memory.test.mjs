// LLMWEAVE_STREAMS=1000000 gives the long run.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const PROBE = fileURLToPath(new URL("../support/memory-probe.mjs", import.meta.url));
const STREAMS = Number(process.env.LLMWEAVE_STREAMS ?? 10_000);
const KIB = 1024;
// A compilation in the background holds on to the objects that it has seen until it is done.
const FLAGS = ["--expose-gc", "--no-concurrent-recompilation"];

async function probe(t, scenario, count) {
  const { stdout } = await promisify(execFile)(process.execPath, [...FLAGS, PROBE, scenario, count]);
  t.diagnostic(stdout.trim());
  return JSON.parse(stdout);
}

test("10,000 open streams take at most 16 KiB each, with their sources", async (t) => {
  const { before, after, reading } = await probe(t, "open", 10_000);
  assert.equal(reading, 10_000);
  assert.ok(after.wasm > before.wasm);
  assert.ok((after.wasm + after.heap - before.wasm - before.heap) / reading <= 16 * KIB);
});

test("streams that end in every way leave the heaps flat", async (t) => {
  const { before, after } = await probe(t, "endings", STREAMS);
  assert.deepEqual([after.wasm, after.instances], [before.wasm, 1]);
  assert.ok(after.heap - before.heap < 1024 * KIB);
});

test("streams that are dropped half-read are freed by the collector", async (t) => {
  const { before, after } = await probe(t, "abandoned", 1000);
  assert.ok(after.wasm < 2 * before.wasm);
  assert.equal(after.instances, 1);
});

test("a 30 MB image's memory is given back, though its stream is still held", async (t) => {
  const { after, length, finishKind } = await probe(t, "image", 30e6);
  assert.deepEqual([length, finishKind, after.instances, after.wasm], [30e6, "STOP", 1, 0]);
});

test("an instance that has grown past 256 MiB takes no new streams, and goes on with its own", async (t) => {
  const { after, texts } = await probe(t, "crowded", 257);
  assert.deepEqual([after.instances, texts], [2, ["new", "old"]]);
});
