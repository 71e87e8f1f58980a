import { test } from "node:test";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { checkChunks, checkCuts, checkSplits } from "../support/invariants.mjs";

const SAMPLES = 8;

test("recorded responses keep the invariants", needsCorpus, async (t) => {
  for (const { name, bytes, dialect, status, headers } of corpusCases()) {
    const options = { dialect, status, headers };
    await t.test(name, async () => {
      await checkChunks(bytes, options, Math.ceil(bytes.length / 300 / SAMPLES));
      checkSplits(bytes, options, [509]);
      if (status < 300) checkCuts(bytes, options, Math.ceil(bytes.length / SAMPLES));
    });
  }
});
