// Seeded runs of any steps, stopped at any moment: the path never changes the result.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, LlmError, LlmResponse, readStream, streamRun, toResponse } from "llmweave";
import { z } from "zod";
import { seeded } from "../support/random.mjs";
import { collect, stored } from "../support/reading.mjs";
import { claude, lines, live, overloaded, sse } from "../support/wire.mjs";
import { calls, claudeBegins, comparable, resultFor, runOf, STATUS, says, TOOL_RUN } from "./support.mjs";

async function* slowly(body) {
  yield* body.split(/(?<=\n)/);
}

const schema = z.object({ n: z.number() }).refine(async ({ n }) => n > 0);
const STEPS = [
  () => STATUS,
  () => resultFor("a"),
  () => new LlmResponse({ thinking: "Hm.", text: "Cached" }),
  () => runOf(TOOL_RUN),
  () => readStream(calls("a", "b")),
  () => readStream(slowly(calls("a"))),
  () => readStream(slowly(says("a", "b"))),
  () => readStream(slowly(lines(live.text("one"), live.end, live.text("two"), live.end))),
  () => readStream(slowly(sse(claude.start, overloaded))),
  () => readStream(slowly(claudeBegins("Half"))),
  () => readStream(slowly(says('{"n":', "1}")), { schema }),
  () => readStream(says('{"n":0}'), { schema }),
];

const endingOf = ({ text, finishKind, interrupted, error }) => [text, finishKind, interrupted, error?.kind];

test("the server, the far end and aggregate agree", async () => {
  const { below, pick } = seeded(11);
  const endings = new Set();
  for (let round = 0; round < 400; round++) {
    const steps = Array.from({ length: below(5) }, () => pick(STEPS));
    const fallsBack = below(2);
    const open = new Set();
    const aborter = new AbortController();
    const run = streamRun(
      async function* () {
        for (const step of steps) {
          open.add(step);
          try {
            yield step();
          } catch (error) {
            if (!fallsBack || !(error instanceof LlmError)) throw error;
          } finally {
            open.delete(step);
          }
        }
      },
      { signal: aborter.signal, throwOnError: false },
    );
    const far = readStream(toResponse(run), { throwOnError: false });
    const chunks = collect(far);
    for (let ticks = below(120); ticks; ticks--) await null;
    aborter.abort(below(4) ? undefined : new DOMException("Too slow.", "TimeoutError"));

    const [server, client] = [await run.final(), aggregate(await chunks)];
    assert.deepEqual(stored(client), stored(await far.final()), `round ${round}`);
    assert.deepEqual(
      comparable([endingOf(client), far.messages(), far.totalUsage]),
      comparable([endingOf(server), run.messages(), run.totalUsage]),
      `round ${round}`,
    );
    assert.equal(open.size, 0, `round ${round}`);
    endings.add(server.error?.kind ?? (server.interrupted ? "stopped" : "whole"));
  }
  assert.deepEqual([...endings].sort(), [
    "malformed",
    "overloaded",
    "stopped",
    "timeout",
    "truncated",
    "whole",
  ]);
});
