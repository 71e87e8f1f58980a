// The option `tools`: the request's own specifications validate the calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type } from "arktype";
import { aggregate, parseResponse, readStream, ToolSpecification, toResponse } from "llmweave";
import { z } from "zod";
import { settle } from "../support/channel.mjs";
import { checkChunks } from "../support/invariants.mjs";
import { readAll, split, stored } from "../support/reading.mjs";
import { chat, claude, sse } from "../support/wire.mjs";

const tools = [
  { name: "forecast", parameters: z.object({ days: z.int(), unit: z.string().default("C") }) },
  new ToolSpecification({ name: "clock", parameters: type({ zone: "string" }) }),
  { name: "search", parameters: { type: "object", required: ["query"] } },
];
const callOf = (name, args) => sse(chat.call(0, "a", name, JSON.stringify(args))) + chat.end("tool_calls");
const firstCall = (body) => parseResponse(body, { tools }).toolCalls[0];

test("a call that fits has its validator's output, and its own text", () => {
  const { args, argsText, invalid } = firstCall(callOf("forecast", { days: 2 }));
  assert.deepEqual([args, argsText, invalid], [{ days: 2, unit: "C" }, '{"days":2}', undefined]);
});

test("a call that does not fit is invalid, and says why", () => {
  for (const [name, args, path] of [
    ["forecast", { days: "2" }, ["days"]],
    ["clock", {}, ["zone"]],
  ]) {
    const call = firstCall(callOf(name, args));
    assert.deepEqual([call.invalid, call.args, call.issues[0].path], [true, undefined, path]);
  }
  assert.match(firstCall(callOf("shell", {})).issues[0].message, /no tool "shell"/);
});

test("a plain JSON Schema is not checked", async () => {
  const [{ toolCalls }] = await checkChunks(callOf("search", {}), { tools });
  assert.deepEqual(toolCalls[0].args, {});
});

test("the call is invalid on every path", async () => {
  const body = callOf("forecast", { days: "2" });
  const { chunks, final } = await readAll(body, { tools });
  const far = await readStream(toResponse(readStream(body, { tools }))).final();
  for (const response of [final, aggregate(chunks), far, chunks.find((chunk) => chunk.toolCalls)]) {
    assert.equal(response.toolCalls[0].invalid, true);
    assert.equal(response.content.parts[0].invalidFunctionCall.name, "forecast");
  }
  const frames = await toResponse(readStream(body, { tools }), { format: "openai-chat" }).text();
  assert.doesNotMatch(frames, /tool_calls":/);
});

test("a call that fits can still be withdrawn", () => {
  const block = { type: "tool_use", id: "a", name: "forecast", input: { days: 1 } };
  const call = firstCall(sse(claude.start, claude.open(0, block), claude.close(0), claude.finish("refusal")));
  assert.deepEqual([call.invalid, call.args], [true, undefined]);
});

const refinedBy = (refine) => [{ name: "f", parameters: z.object({ n: z.int().default(1) }).refine(refine) }];

test("a stream waits for an asynchronous schema, and gives what a synchronous one does", async () => {
  const calls = ["{}", '{"n":-1}', '{"n":2}'].map((args, index) => chat.call(index, `c${index}`, "f", args));
  const isPositive = ({ n }) => n > 0;
  for (const end of [chat.end("tool_calls"), chat.end("length"), ""]) {
    const body = sse(...calls) + end;
    const expected = await readAll(body, { tools: refinedBy(isPositive) });
    const tools = refinedBy((args) => settle().then(() => isPositive(args)));
    for (const source of [body, split(body, 7)])
      assert.deepEqual(stored(await readAll(source, { tools })), stored(expected));
  }
});

test("Stop does not wait for an asynchronous schema, and leaves its call invalid", async () => {
  const stream = readStream(callOf("f", {}), { tools: refinedBy(() => new Promise(() => {})) });
  const final = stream.final();
  await settle();
  stream.cancel();
  const { interrupted, toolCalls } = await final;
  assert.deepEqual([interrupted, toolCalls[0].invalid], [true, true]);
});

test("an asynchronous schema's exception fails the stream, and parseResponse says that it cannot wait", async () => {
  const tools = [
    { name: "f", parameters: { "~standard": { validate: () => Promise.reject(new RangeError()) } } },
  ];
  await assert.rejects(readStream(callOf("f", {}), { tools }).final(), RangeError);
  assert.throws(() => parseResponse(callOf("f", {}), { tools }), {
    name: "TypeError",
    message: /"f" validates asynchronously/,
  });
});
