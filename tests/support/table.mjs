import { test } from "node:test";
import { checkChunks, checkSplits } from "./invariants.mjs";
import { assertMatches } from "./matches.mjs";

/** One test for each `name: [body, expected, options]`. Unless `expected` has an error, there is none. */
export function testBodies(cases) {
  for (const [name, [body, expected, options = {}]] of Object.entries(cases)) {
    test(name, async () => {
      const bytes = Buffer.from(body);
      const turns = await checkChunks(bytes, options);
      assertMatches(turns.at(-1), { error: null, ...expected });
      checkSplits(bytes, options, [1]);
    });
  }
}
