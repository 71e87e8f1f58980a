import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { readStream, streamRun, toResponse } from "llmweave";
import { z } from "zod";
import { settle } from "../support/channel.mjs";
import { chat } from "../support/wire.mjs";
import { refusal, STATUS, says } from "./support.mjs";

const tenant = new AsyncLocalStorage();

test("each run keeps the async context that it was made in, whoever reads or stops it", async () => {
  async function contextsOf(name) {
    const seen = [];
    const see = () => seen.push(tenant.getStore());
    async function* steps() {
      try {
        see();
        yield readStream(says("One"));
        see();
        yield readStream(refusal(500));
      } catch {
        see();
        yield STATUS;
        see();
        for (;;) yield STATUS;
      } finally {
        see();
      }
    }
    const { body } = tenant.run(name, () => toResponse(streamRun(steps)));
    await tenant.run("reader", async () => {
      for await (const _ of body) if (await settle().then(() => seen.length > 3)) break;
      await settle();
    });
    return seen;
  }
  assert.deepEqual(await Promise.all(["a", "b"].map(contextsOf)), [Array(5).fill("a"), Array(5).fill("b")]);
});

test("a turn's retry is made in the run's async context too", async () => {
  const seen = [];
  const busy = () => new Response("", { status: 503, headers: { "retry-after-ms": "1" } });
  const source = ({ attempt }) => seen.push(tenant.getStore()) && (attempt ? says("Hi") : busy());
  const run = tenant.run("a", () =>
    streamRun(function* () {
      yield readStream(source, { retries: 1 });
    }),
  );
  await tenant.run("reader", async () => {
    for await (const _ of run) await settle();
  });
  const late = tenant.run("b", () => readStream(source, { retries: 1 }));
  await settle();
  await tenant.run("reader", () => late.final());
  assert.deepEqual(seen, ["a", "a", "b", "b"]);
});

test("a turn's schemas validate in the run's async context", async () => {
  const seen = new Set();
  const schemaOf = (name) => z.object({}).refine(async () => seen.add(`${name} ${tenant.getStore()}`));
  const call = [chat.call(0, "a", "f", "{}"), chat.delta({}, "tool_calls")];
  const run = tenant.run("a", () =>
    streamRun(function* () {
      yield readStream(call, { tools: [{ name: "f", parameters: schemaOf("tool") }] });
      yield readStream(new Response(says("{}")), { schema: schemaOf("answer") });
    }),
  );
  await tenant.run("reader", async () => {
    for await (const _ of run) await settle();
  });
  assert.deepEqual([...seen], ["tool a", "answer a"]);
});
