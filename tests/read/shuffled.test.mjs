// Seeded properties: the rules hold for bodies that no server should send, and for any order of calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, readStream } from "llmweave";
import { activeTimers, channel, settle } from "../support/channel.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { checkChunks, checkSplits } from "../support/invariants.mjs";
import { seeded } from "../support/random.mjs";
import { split, stored } from "../support/reading.mjs";

const ROUNDS = Number(process.env.LLMWEAVE_ROUNDS ?? 400);
const streams = fixtures().filter(({ name }) => /\.(sse|ndjson|jsonl)$/.test(name));

async function forSeeds(check) {
  for (let seed = 0; seed < ROUNDS; seed++) {
    await check(seeded(seed)).catch((cause) => assert.fail(`seed ${seed}: ${cause.message}`));
  }
}

test("events that are dropped, repeated or moved keep the invariants", () =>
  forSeeds(async (random) => {
    const { bytes, options } = random.pick(streams);
    const events = bytes.toString().match(/^(data: )?\{.*\}/gm) ?? [];
    for (let edits = 1 + random.below(3); edits--; ) {
      const moved = random.below(2) ? events.splice(random.below(events.length), 1) : [random.pick(events)];
      if (random.below(3)) events.splice(random.below(events.length), 0, ...moved);
    }
    const body = Buffer.from(`${events.join("\n\n")}\n\n`);
    const given = { ...options, partialJson: Boolean(random.below(2)) };
    await checkChunks(body, { ...given, coalesceMs: random.below(2) });
    checkSplits(body, given, [1 + random.below(90)]);
  }));

test("whenever a stream is read, stopped or broken, it ends once and its chunks add up to final()", () =>
  forSeeds(async (random) => {
    const { bytes, options } = random.pick(streams);
    const pieces = [...split(bytes, 1 + random.below(bytes.length))];
    const source = channel();
    const timers = activeTimers();
    const stream = readStream(
      random.pick([source.body, Promise.resolve(source.body), () => new Response(source.body)]),
      {
        ...options,
        throwOnError: false,
        coalesceMs: random.pick([0, 1]),
        idleTimeoutMs: random.pick([0, 60_000]),
        retries: random.below(2),
      },
    );
    const chunks = stream[Symbol.asyncIterator]();
    const reads = [];
    const send = () => source.isCancelled || source.send(pieces.shift() ?? "");
    const read = () => reads.push(chunks.next());
    const steps = [
      send,
      send,
      read,
      read,
      settle,
      settle,
      () => stream.snapshot(),
      () => void stream.final(),
    ];
    for (let count = random.below(30); count--; ) await random.pick(steps)();
    const end = random.pick([
      () => source.fail(new Error("Reset.")),
      () => source.isCancelled || source.close(),
      () => {},
    ]);
    end();
    if (random.below(2)) await settle();
    stream.cancel();

    const delivered = (await Promise.all(reads)).flatMap(({ value }) => value ?? []);
    for await (const chunk of chunks) delivered.push(chunk);
    assert.equal(delivered.at(-1).turnComplete, true);
    const lastTurn = delivered.slice(delivered.slice(0, -1).findLastIndex((chunk) => !chunk.partial) + 1);
    assert.deepEqual(stored(aggregate(lastTurn)), stored(await stream.final()));
    assert.deepEqual(stored(stream.snapshot()), stored(await stream.final()));
    assert.equal(activeTimers(), timers);
  }));
