import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, createParser, parseResponse } from "llmweave";
import { z } from "zod";
import { chat, sse } from "../support/wire.mjs";

const schema = z.object({ a: z.coerce.bigint() });

test("an answer that a limit cut short says so", () => {
  const { error, finishKind } = parseResponse(chat.texts('{"a') + chat.end("length"), { schema });
  assert.deepEqual([error.kind, finishKind], ["malformed", "LENGTH"]);
  assert.match(error.message, /stopped with "length"/);
});

test("JSON beside a tool call need not fit", () => {
  const { error, toolCalls } = parseResponse(
    chat.texts("[1]") + sse(chat.call(0, "c", "f", "{}")) + chat.end(),
    { schema },
  );
  assert.deepEqual([error, toolCalls.length], [undefined, 1]);
});

test("aggregate keeps an output that is not JSON", () => {
  const chunks = createParser({ schema }).push(chat.answer('{"a":1}'));
  assert.deepEqual(aggregate(chunks).object, { a: 1n });
});
