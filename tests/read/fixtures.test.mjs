import assert from "node:assert/strict";
import { test } from "node:test";
import { fixtures } from "../support/fixtures.mjs";
import { checkChunks, checkCuts, checkSplits } from "../support/invariants.mjs";
import { assertMatches } from "../support/matches.mjs";
import { split } from "../support/reading.mjs";

const all = fixtures();
assert.ok(all.length > 0, "no fixtures were found");

for (const { name, dialect, bytes, status, headers, options, expect, turns } of all) {
  const detected = { ...options, status, headers };
  const named = { ...detected, dialect };

  test(name, async () => {
    for (const [source, given] of [
      [bytes, named],
      [split(bytes, 61), detected],
    ]) {
      const found = await checkChunks(source, given);
      const expected = turns ?? [expect];
      assertMatches(
        turns ? found : found.slice(-1),
        expected.map((turn) => ({ error: null, ...turn })),
      );
    }
    checkSplits(bytes, named, [1, 7]);
    if (!(status >= 300) && !name.endsWith(".html")) checkCuts(bytes, named);
  });
}
