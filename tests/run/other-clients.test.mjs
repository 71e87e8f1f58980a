// A run as the `ai` and `openai` packages read it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ToolExecutionResultMessage, toResponse } from "llmweave";
import { readWithChat } from "../relay/ai-reader.mjs";
import { readWithSdk } from "../relay/openai-reader.mjs";
import { channel, settle } from "../support/channel.mjs";
import { chat } from "../support/wire.mjs";
import { calls, refusal, resultFor, runOf, STATUS, says, TOOL_RUN } from "./support.mjs";

const asUi = (steps) => toResponse(runOf(steps), { format: "ai-sdk-ui" });
const asCompletion = (steps) => readWithSdk(toResponse(runOf(steps), { format: "openai-chat" }));

const describe = (parts) =>
  parts.map(({ type, text, toolCallId, state, output, errorText }) =>
    toolCallId ? `${toolCallId} ${state} ${output ?? errorText ?? ""}`.trim() : (text ?? type),
  );
const toolsIn = (parts) => describe(parts.filter(({ toolCallId }) => toolCallId));

test("ai: a run is one message of steps, tool outputs and data parts", async () => {
  const { parts, messages, finishReason, error } = await readWithChat(
    asUi([{ event: 'say "hi"' }, ...TOOL_RUN]),
  );
  assert.deepEqual(describe(parts), [
    'data-say "hi"',
    "step-start",
    "Wait.",
    "a output-available Sunny",
    "data-status",
    "step-start",
    "It is sunny.",
  ]);
  assert.deepEqual([parts[0].data, parts[3].input, parts[4].data], [null, { n: 1 }, STATUS.data]);
  assert.deepEqual([messages.length, finishReason, error], [2, "stop", undefined]);
});

test("ai: a result that failed or was refused is an error", async () => {
  const failed = new ToolExecutionResultMessage({ id: "a", text: "No such city", isError: true });
  const refused = new ToolExecutionResultMessage({ id: "b", text: "Not allowed", approved: false });
  const { parts } = await readWithChat(asUi([calls("a", "b"), failed, refused]));
  assert.deepEqual(toolsIn(parts), ["a output-error No such city", "b output-error Not allowed"]);
});

test("ai: a result without an id answers the first unanswered call of its tool, or none", async () => {
  const results = ["1", "2", "3"].map((text) => resultFor(undefined, text));
  const { parts, error } = await readWithChat(asUi([calls("a", "b"), ...results]));
  assert.deepEqual([toolsIn(parts), error], [["a output-available 1", "b output-available 2"], undefined]);
});

test("ai: two turns may use one call id", async () => {
  const { parts } = await readWithChat(
    asUi([calls("a"), resultFor("a", "1"), calls("a"), resultFor("a", "2")]),
  );
  assert.deepEqual(toolsIn(parts), ["a output-available 1", "a output-available 2"]);
});

test("ai: a call that one run leaves is answered by the next", async () => {
  const first = await readWithChat(asUi([calls("a")]));
  assert.deepEqual([toolsIn(first.parts), first.finishReason], [["a input-available"], "tool-calls"]);
  const { parts, error } = await readWithChat(
    asUi([resultFor("a"), says("Done.")]),
    undefined,
    first.messages,
  );
  assert.deepEqual(describe(parts), [
    "step-start",
    "Wait.",
    "a output-available Sunny",
    "step-start",
    "Done.",
  ]);
  assert.equal(error, undefined);
});

test("ai: an error between turns keeps the steps before it", async () => {
  const { parts, error } = await readWithChat(asUi([calls("a"), resultFor("a"), refusal(429, "Slow down.")]));
  assert.deepEqual(
    [toolsIn(parts), error.message],
    [["a output-available Sunny"], "There are too many requests right now. Try again shortly."],
  );
});

test("openai: a run is one completion, with the text and counts of all turns and no call that was answered", async () => {
  const { completion, error } = await asCompletion([STATUS, ...TOOL_RUN, STATUS]);
  const [{ message, finish_reason }] = completion.choices;
  assert.deepEqual(
    [message.content, message.tool_calls, finish_reason, error],
    ["Wait.\n\nIt is sunny.", undefined, "stop", undefined],
  );
  assert.deepEqual(completion.usage, { prompt_tokens: 13, completion_tokens: 6, total_tokens: 19 });
});

test("openai: the client gets only the calls that the run leaves to it", async () => {
  for (const [steps, ids, finish] of [
    [[calls("a"), resultFor("a"), calls("b", "c"), resultFor("b")], ["c"], "tool_calls"],
    [[calls("a", "b"), resultFor(undefined)], ["b"], "tool_calls"],
    [[calls("a"), resultFor("a")], [], "stop"],
    [[], [], "stop"],
  ]) {
    const seen = await asCompletion(steps);
    assert.deepEqual(
      seen.calls.map(({ index, id }) => [index, id]),
      ids.map((id, index) => [index, id]),
    );
    assert.equal(seen.completion.choices[0].finish_reason, finish);
  }
});

test("openai: an error between turns is thrown, and no call is sent", async () => {
  const seen = await asCompletion([calls("a"), refusal(429, "Slow down.")]);
  assert.deepEqual(
    [seen.text, seen.calls, seen.error.message],
    ["Wait.", [], "There are too many requests right now. Try again shortly."],
  );
});

test("a run that is stopped is whole in neither format", async () => {
  for (const sent of ["", chat.texts("Half")]) {
    const [forAi, forOpenai] = [0, 1].map(() => runOf([calls("a"), channel(sent).body]));
    const response = toResponse(forAi, { format: "ai-sdk-ui" });
    const reading = Promise.all([
      response.clone().text(),
      readWithChat(response),
      readWithSdk(toResponse(forOpenai, { format: "openai-chat" })),
    ]);
    while (![forAi, forOpenai].every((run) => run.totalUsage)) await settle();
    await settle();
    forAi.cancel();
    forOpenai.cancel();
    const [body, { error }, seen] = await reading;
    assert.match(body, /"type":"abort"\}\n\ndata: \[DONE\]/);
    assert.deepEqual(
      [error, seen.calls, seen.completion.choices[0].finish_reason],
      [undefined, [], "length"],
    );
  }
});
