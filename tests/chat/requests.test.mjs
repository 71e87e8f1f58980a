import assert from "node:assert/strict";
import { test } from "node:test";
import { type } from "arktype";
import {
  ChatRequest,
  ChatRequestParameters,
  ResponseFormat,
  ResponseFormatType,
  SystemMessage,
  ToolChoice,
  ToolSpecification,
  UserMessage,
} from "llmweave";
import * as v from "valibot";
import { z } from "zod";

const hi = new UserMessage("Hi");
const weather = { name: "weather", parameters: { type: "object" } };

test("overrideWith and defaultedBy: lists are replaced whole, and an empty one means none", () => {
  const a = new ChatRequestParameters({
    temperature: 1,
    topK: 5,
    stopSequences: ["a"],
    toolSpecifications: [weather],
  });
  const b = new ChatRequestParameters({ temperature: 0, topP: 0.5, stopSequences: [] });
  const shared = { topK: 5, topP: 0.5, toolSpecifications: [new ToolSpecification(weather)] };
  assert.deepEqual({ ...a.overrideWith(b) }, { ...shared, temperature: 0, stopSequences: [] });
  assert.deepEqual({ ...a.defaultedBy(b) }, { ...shared, temperature: 1, stopSequences: ["a"] });
  assert.deepEqual(a.overrideWith({ temperature: null }), a);
});

test("a parameter given singly beats `parameters`, in either order", () => {
  const parameters = new ChatRequestParameters({ temperature: 1, topK: 5 });
  for (const request of [
    ChatRequest.builder().messages(hi).temperature(0).parameters(parameters).build(),
    ChatRequest.builder().parameters(parameters).temperature(0).messages([hi]).build(),
    new ChatRequest({ messages: [hi], temperature: 0, parameters }),
  ]) {
    assert.deepEqual([request.temperature, request.topK, request.topP], [0, 5, undefined]);
    assert.deepEqual({ ...request.parameters }, { temperature: 0, topK: 5 });
  }
});

test("a builder: the last call wins, lists are replaced, null clears, and it can be reused", () => {
  const system = new SystemMessage("Be brief.");
  const builder = ChatRequest.builder()
    .messages(hi, hi, hi)
    .messages(system, hi)
    .topK(1)
    .topK(2)
    .toolSpecifications(weather, { name: "time" });
  const first = builder.build();
  const second = builder.topK(null).toolSpecifications(null).build();
  assert.deepEqual([first.messages, first.topK, first.toolSpecifications.length], [[system, hi], 2, 2]);
  assert.deepEqual({ ...second.parameters }, {});
  assert.deepEqual(first.toBuilder().build(), first);
  assert.equal(first.toBuilder().topK(null).build().topK, undefined);
  assert.deepEqual(first.toBuilder().toolSpecifications().build().toolSpecifications, []);
});

test("objects are immutable and copy what they are given", () => {
  const messages = [hi];
  const tool = structuredClone(weather);
  const request = new ChatRequest({ messages, toolSpecifications: [tool] });
  messages.push(hi);
  tool.parameters.type = "string";
  assert.equal(request.messages.length, 1);
  assert.deepEqual(request.toolSpecifications[0].parameters, { type: "object" });
  for (const part of [
    request,
    request.messages,
    request.parameters,
    request.toolSpecifications[0].parameters,
  ])
    assert.ok(Object.isFrozen(part));
});

test("invalid values throw a TypeError that names them", () => {
  for (const [options, message] of [
    [{ messages: [] }, /at least one message/],
    [{ messages: [hi, { role: "user", content: "Hi" }] }, /messages\[1\] is no message/],
    [{ maxOutputTokens: 0 }, /maxOutputTokens must be a positive integer; got 0/],
    [{ temperature: Number.NaN }, /temperature/],
    [{ topP: "0.5" }, /topP/],
    [{ maxTokens: 5 }, /Unknown option "maxTokens"/],
    [{ stopSequences: "END" }, /stopSequences must be a list/],
    [{ toolChoice: "auto" }, /AUTO, REQUIRED or NONE/],
    [{ toolChoice: ToolChoice.REQUIRED, toolSpecifications: [] }, /REQUIRED needs a tool/],
    [{ toolChoice: { name: "time" }, toolSpecifications: [weather] }, /not among the tools/],
    [{ toolChoice: { function: { name: "weather" } }, toolSpecifications: [weather] }, /{ name }/],
    [{ reasoning: "high" }, /reasoning takes an effort/],
    [{ reasoning: { effort: "extreme" } }, /none, minimal, low/],
    [{ reasoning: { budget: 5 } }, /budgetTokens/],
    [{ reasoning: { budgetTokens: -1 } }, /0 or more/],
    [{ cache: true }, /cache must be "auto"/],
    [{ messages: [{ role: "robot", text: "Hi" }] }, /messages\[0\] is no message/],
    [{ toolSpecifications: [weather, weather] }, /Two tools/],
    [{ toolSpecifications: [{ name: "a", parameters: z.object({ at: z.date() }) }] }, /JSON Schema.*Date/],
    [{ toolSpecifications: [{ name: "a", parameters: v.object({}) }] }, /JSON Schema/],
    [{ responseFormat: { type: "TEXT", jsonSchema: { name: "a", schema: {} } } }, /needs the type "JSON"/],
    [{ responseFormat: { type: "JSON", jsonSchema: { type: "object" } } }, /needs a name/],
  ]) {
    assert.throws(() => new ChatRequest({ messages: [hi], ...options }), { name: "TypeError", message });
  }
});

test("formats and tools have builders and constants", () => {
  const jsonSchema = { name: "city", schema: z.toJSONSchema(z.object({ name: z.string() })) };
  const format = ResponseFormat.builder().type(ResponseFormatType.JSON).jsonSchema(jsonSchema).build();
  assert.deepEqual(format.jsonSchema.schema.required, ["name"]);
  assert.deepEqual(format.toBuilder().jsonSchema(null).build(), ResponseFormat.JSON);
  assert.equal(
    new ChatRequestParameters({ responseFormat: ResponseFormat.TEXT }).responseFormat,
    ResponseFormat.TEXT,
  );
  assert.deepEqual(
    { ...ToolSpecification.builder().name("a").build().toBuilder().description("b").build() },
    { name: "a", description: "b" },
  );
});

test("a Standard JSON Schema becomes plain data, and a tool keeps it as its validator", () => {
  for (const validator of [z.object({ city: z.string() }), type({ city: "string" })]) {
    const tool = new ToolSpecification({ name: "a", parameters: validator, strict: true });
    const parameters = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
    assert.deepEqual({ ...tool }, { name: "a", parameters, strict: true });
    assert.equal(tool.validator, validator);
    assert.equal(tool.toBuilder().description("b").build().validator, validator);
    assert.equal(tool.toBuilder().parameters(parameters).build().validator, undefined);
    const format = new ResponseFormat({ type: "JSON", jsonSchema: { name: "a", schema: validator } });
    assert.deepEqual(format.jsonSchema.schema, parameters);
  }
  const counted = z.object({ count: z.string().transform(Number) });
  assert.equal(
    new ToolSpecification({ name: "a", parameters: counted }).parameters.properties.count.type,
    "string",
  );
});

test("a request goes to JSON and back, with members that it does not know", () => {
  const request = new ChatRequest({
    messages: [hi],
    modelName: "m",
    toolSpecifications: [weather],
    responseFormat: ResponseFormat.JSON,
    toolChoice: { name: "weather" },
    reasoning: { effort: "low", budgetTokens: 2048 },
    cache: "auto",
  });
  assert.deepEqual(ChatRequest.fromJSON(JSON.stringify(request)), request);
  assert.equal(ChatRequest.fromJSON({ ...request.toJSON(), seed: 7 }).toJSON().seed, 7);
});
