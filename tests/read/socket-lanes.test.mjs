// A Responses socket has many responses, some at the same time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream } from "llmweave";
import { collect } from "../support/reading.mjs";
import { responses } from "../support/wire.mjs";

const busy = { code: "server_is_overloaded", message: "Busy." };
const answer = (id, text) => [
  responses.created(id),
  responses.text(text, { item_id: id }),
  responses.end("completed", [responses.message(text, { id })], { id }),
];
const failure = (id) => [
  responses.created(id),
  { type: "error", error: busy },
  responses.end("failed", [], { id, error: busy }),
];
const on = (stream_id, events) => events.map((event) => ({ ...event, stream_id }));
const mixed = (...lanes) => lanes[0].flatMap((_, at) => lanes.map((events) => events[at]));

function turnsOf(events) {
  const messages = events.map((event) => JSON.stringify(event));
  return collect(readStream(messages, { status: 101, throwOnError: false }).turns());
}

const CASES = {
  "lanes become turns": [
    mixed(on("a", answer("1", "A")), answer("2", "B"), on("c", answer("3", "C"))),
    ["A", "B", "C"],
  ],
  "an error fails its own lane": [
    mixed(on("a", answer("1", "A")), on("b", failure("2"))),
    ["A", "overloaded"],
  ],
  "lanes that fail together fail once each": [
    mixed(on("a", failure("1")), on("b", failure("2")), on("c", answer("3", "C"))),
    ["overloaded", "overloaded", "C"],
  ],
  "an error and its response.failed are one turn": [
    [...failure("1"), ...answer("2", "B")],
    ["overloaded", "B"],
  ],
  "a later failure is a turn of its own": [
    [...failure("1").slice(0, 2), ...failure("2").toSpliced(1, 1)],
    ["overloaded", "overloaded"],
  ],
  "responses that share a lane are not joined": [
    mixed(answer("1", "A"), answer("2", "B")).slice(0, -1),
    ["truncated"],
  ],
};

for (const [name, [events, expected]] of Object.entries(CASES)) {
  test(name, async () =>
    assert.deepEqual(
      (await turnsOf(events)).map(({ error, text }) => error?.kind ?? text),
      expected,
    ),
  );
}

test("a refused steer is kept beside the answer that goes on", async () => {
  const refused = {
    type: "response.steer.failed",
    error: { code: "too_many_pending_steers" },
    steer: { input: "Shorter." },
  };
  const [{ text, error, customMetadata }, ...others] = await turnsOf(
    answer("1", "A").toSpliced(1, 0, refused),
  );
  assert.deepEqual([text, error, customMetadata.failedSteers, others], ["A", undefined, [refused], []]);
});
