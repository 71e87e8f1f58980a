// An answer that is read and sent again, beside what @google/genai does with the same server.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { GoogleGenAI } from "@google/genai";
import { parseResponse, readStream } from "llmweave";

import { fixture } from "../support/fixtures.mjs";
import { stored } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { interaction, sse } from "../support/wire.mjs";
import { encode, result, user } from "./support.mjs";

const dialect = "gemini-interactions";
const question = { type: "user_input", content: [{ type: "text", text: "Hi" }] };
const bytesOf = (name) => fixture(`${dialect}/${name}`).bytes;

/** The SDK's `create`, on a server that always gives the fixture `name`, and the bodies that it got. */
async function sdkOn(t, name) {
  const bodies = [];
  const { url } = await serve(t, async (request, response) => {
    bodies.push(await json(request));
    response.setHeader("content-type", name.endsWith(".sse") ? "text/event-stream" : "application/json");
    response.end(bytesOf(name));
  });
  const client = new GoogleGenAI({ apiKey: "unused", vertexai: false, httpOptions: { baseUrl: url } });
  return { bodies, create: (more) => client.interactions.create({ model: "m", input: [question], ...more }) };
}

/** What follows an answer: the results of its calls, or the next question. */
function replyTo(answer, steps) {
  if (!answer.toolCalls) return { messages: [user], steps: [question] };
  return {
    messages: answer.toolCalls.map(({ id, name }) => result(id, { toolName: name })),
    steps: steps
      .filter(({ type }) => type === "function_call")
      .map(({ id, name }) => ({ type: "function_result", call_id: id, name, result: "ok" })),
  };
}

for (const name of ["thought-and-calls", "search", "media"]) {
  for (const file of [`${name}.sse`, `${name}-whole.json`]) {
    test(`after ${file}, the next request is the SDK's`, async (t) => {
      const { create, bodies } = await sdkOn(t, `${name}-whole.json`);
      const { id, steps } = await create();
      const answer = stored(parseResponse(bytesOf(file)));
      const reply = replyTo(answer, steps);

      await create({ input: [question, ...steps, ...reply.steps] });
      const withHistory = encode(dialect, { messages: [user, answer, ...reply.messages] });
      assert.deepEqual([withHistory.body, withHistory.warnings], [bodies.at(-1), []]);
      assert.deepEqual(
        withHistory.body.input.slice(1, -reply.steps.length),
        JSON.parse(bytesOf(`${name}-whole.json`)).steps,
      );

      await create({ input: reply.steps, previous_interaction_id: id });
      const extraBody = { previous_interaction_id: answer.id };
      const withId = encode(dialect, { messages: reply.messages }, { extraBody });
      assert.deepEqual([withId.body, withId.warnings], [bodies.at(-1), []]);
    });
  }

  test(`${name}: the SDK's iterator and its whole answer read as their bytes do`, async (t) => {
    const streaming = await sdkOn(t, `${name}.sse`);
    const streamed = await readStream(streaming.create({ stream: true })).final();
    assert.deepEqual(stored(streamed), stored(parseResponse(bytesOf(`${name}.sse`))));
    const whole = parseResponse(await (await sdkOn(t, `${name}-whole.json`)).create());
    delete whole.customMetadata?.providerUsage.initial_input_tokens; // The SDK's own addition.
    assert.deepEqual(stored(whole), stored(parseResponse(bytesOf(`${name}-whole.json`))));
  });
}

test("an error event in the SDK's iterator is classified", async (t) => {
  const { create } = await sdkOn(t, "error-mid-stream.sse");
  await assert.rejects(readStream(create({ stream: true })).final(), { kind: "rate_limit" });
});

test("an echo of the input does not go back, nor does a call that the server ran", () => {
  const output = { type: "model_output", content: [{ type: "text", text: "Done." }] };
  const steps = [
    question,
    { type: "function_call", id: "a", name: "write_file", arguments: { path: "a" } },
    { type: "function_result", call_id: "a", result: "ok" },
    output,
  ];
  const events = steps.flatMap((step, index) => [interaction.start(index, step), interaction.stop(index)]);
  const answer = parseResponse(sse(interaction.created, ...events, interaction.end()));
  const { body, warnings } = encode(dialect, { messages: [user, answer, user] });
  assert.deepEqual(body.input, [question, output, question]);
  assert.match(warnings.join(), /discarded/);
});
