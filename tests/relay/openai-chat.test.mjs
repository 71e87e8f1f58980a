import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream, runnableCalls, toResponse } from "llmweave";
import { APIError } from "openai";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { readWithSdk } from "./openai-reader.mjs";
import {
  callEvent,
  chatEvent,
  hasOneTurn,
  manualSource,
  publicMessage,
  relay,
  sse,
  TWO_TURNS,
} from "./support.mjs";
import { UNRUNNABLE } from "./unrunnable.mjs";

const OVERFLOW = "Your input exceeds the context window of this model.";
const FINISHES = { STOP: "stop", LENGTH: "length", CONTENT_FILTER: "content_filter", OTHER: "length" };

function assertCompletion({ choices, usage, model }, final) {
  const calls = runnableCalls(final);
  const sent = (choices[0].message.tool_calls ?? []).map(
    ({ id, function: { name, arguments: text } }, at) => [
      id,
      name,
      calls[at]?.args ? JSON.parse(text) : text,
    ],
  );
  assert.deepEqual(
    sent,
    calls.map(({ id, name, args, argsText }) => [id, name, args ?? argsText]),
  );
  const isCut = final.interrupted || final.needsContinuation;
  const finish = isCut ? "length" : (FINISHES[final.finishKind] ?? (calls.length ? "tool_calls" : "length"));
  assert.equal(choices[0].finish_reason, finish);
  assert.equal(choices.length, final.candidates?.length ?? 1);
  assert.equal(model, final.model ?? "");
  assert.equal(usage?.prompt_tokens, final.tokenUsage?.inputTokenCount);
  assert.equal(usage?.completion_tokens, final.tokenUsage?.outputTokenCount);
  assert.equal(usage?.prompt_tokens_details?.cached_tokens, final.tokenUsage?.cachedInputTokenCount);
  assert.equal(usage?.completion_tokens_details?.reasoning_tokens, final.tokenUsage?.reasoningTokenCount);
}

async function assertReadsAll(cases) {
  for (const item of cases) {
    const { response, stream } = relay(item, "openai-chat");
    const seen = await readWithSdk(response);
    const final = await stream.final();
    try {
      assert.equal(seen.text, (final.text ?? "") + (final.transcript ?? ""));
      assert.equal(seen.thinking.replace(/\n\[The model made audio.*\]$/, ""), final.thinking ?? "");
      assert.equal(seen.refusal, final.refusal ?? "");
      if (final.error) {
        assert.ok(seen.error instanceof APIError);
        assert.deepEqual(
          [seen.error.type, seen.error.message],
          [final.error.kind, final.error.kind === "context_length" ? OVERFLOW : publicMessage(final.error)],
        );
      } else {
        assert.ifError(seen.error);
        assertCompletion(seen.completion, final);
      }
    } catch (cause) {
      throw new Error(item.name, { cause });
    }
  }
}

test("the openai package reads every one-turn fixture", () => assertReadsAll(fixtures().filter(hasOneTurn)));
test("the openai package reads every recorded case", needsCorpus, () => assertReadsAll(corpusCases()));

for (const [name, bytes] of Object.entries(UNRUNNABLE)) {
  test(`no call reaches an OpenAI client: ${name}`, async () => {
    const { calls, completion, error } = await readWithSdk(relay({ bytes }, "openai-chat").response);
    assert.deepEqual(calls, []);
    if (!completion) assert.ok(error instanceof APIError, String(error));
    else assert.notEqual(completion.choices[0].finish_reason, "tool_calls");
  });
}

test("a valid call beside an invalid one is renumbered, and keeps its digits", async () => {
  const args = '{"n": 9007199254740993}';
  const bytes = sse(
    callEvent(0, "a", "f", "{oops}"),
    callEvent(1, "b", "g", args),
    chatEvent({}, "tool_calls"),
  );
  const { completion } = await readWithSdk(relay({ bytes }, "openai-chat").response);
  assert.equal(completion.choices[0].finish_reason, "tool_calls");
  assert.deepEqual(completion.choices[0].message.tool_calls, [
    { id: "b", type: "function", function: { name: "g", arguments: args } },
  ]);
});

test("each candidate is a choice", async () => {
  const bytes = sse(chatEvent({ content: "b" }, "length", 1), chatEvent({ content: "a" }, "stop"));
  const { completion } = await readWithSdk(relay({ bytes }, "openai-chat").response);
  assert.deepEqual(
    completion.choices.map(({ message, finish_reason }) => [message.role, message.content, finish_reason]),
    [
      ["assistant", "a", "stop"],
      ["assistant", "b", "length"],
    ],
  );
  assert.ok(Math.abs(completion.created - Date.now() / 1000) < 600);
});

test("an answer that the server stops does not look whole", async () => {
  const source = manualSource();
  const stream = readStream(source.body);
  const reading = readWithSdk(toResponse(stream, { format: "openai-chat" }));
  source.send(chatEvent({ content: "Hi" }), callEvent(0, "a", "f", "{ }"));
  while (!stream.snapshot().text) await new Promise(setImmediate);
  stream.cancel();
  const { text, calls, completion } = await reading;
  assert.deepEqual([text, calls, completion.choices[0].finish_reason], ["Hi", [], "length"]);
});

test("a socket's turns are one completion", async () => {
  const { completion } = await readWithSdk(relay({ bytes: TWO_TURNS }, "openai-chat").response);
  assert.deepEqual([completion.id, completion.choices[0].message.content], ["r1", "onetwo"]);
});
