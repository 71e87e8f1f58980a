import assert from "node:assert/strict";
import { test } from "node:test";
import { type } from "arktype";
import { parseResponse, readStream } from "llmweave";
import * as v from "valibot";
import { z } from "zod";
import { channel, settle } from "../support/channel.mjs";
import { checkChunks } from "../support/invariants.mjs";
import { assertMatches } from "../support/matches.mjs";
import { collect, readAll } from "../support/reading.mjs";
import { chat, sse } from "../support/wire.mjs";

const SCHEMAS = {
  Zod: z.object({ days: z.array(z.number()), city: z.string().trim() }),
  Valibot: v.object({ days: v.array(v.number()), city: v.pipe(v.string(), v.trim()) }),
  ArkType: type({ days: "number[]", city: "string.trim" }),
};
const JSON_TEXT = '{"days":[1],"city":" Rom "}';
const VALUE = { days: [1], city: "Rom" };
const schema = SCHEMAS.Zod;

for (const [name, schema] of Object.entries(SCHEMAS)) {
  test(`${name}: the final object is the schema's output, and chunks keep their own`, async () => {
    const { chunks, final } = await readAll(chat.answer(...JSON_TEXT), { schema });
    assert.deepEqual(final.object, VALUE);
    assert.deepEqual(chunks.at(-1).object, VALUE);
    assert.deepEqual(chunks.at(-2).object, JSON.parse(JSON_TEXT));
    assert.deepEqual(parseResponse(chat.answer(JSON_TEXT), { schema }).object, VALUE);
  });

  test(`${name}: a mismatch is malformed, keeps the text and lists the issues`, async () => {
    const text = '{"days":[1,"2"],"city":"Rom"}';
    const error = {
      kind: "malformed",
      retryable: false,
      message: /days\.1/,
      issues: [{ path: ["days", 1] }],
    };
    assertMatches(await checkChunks(chat.answer(text), { schema }), [{ text, object: null, error }]);
    const thrown = await readStream(chat.answer(text), { schema })
      .final()
      .then(assert.fail, (error) => error);
    assertMatches(thrown, { ...error, response: { text } });
  });
}

test("an answer in a code fence is read, however it is cut", async () => {
  for (const text of [
    `\`\`\`json\n${JSON_TEXT}\n\`\`\``,
    `\n\`\`\`\r\n${JSON_TEXT}\r\n\`\`\`\n`,
    `\`\`\`JSON ${JSON_TEXT}\`\`\``,
    `\`\`\`json${JSON_TEXT}\`\`\``,
    `Here it is:\n\n\`\`\`json\n${JSON_TEXT}\n\`\`\`\nEnjoy!`,
    `the answer:\n\`\`\`json\n${JSON_TEXT}\n\`\`\``,
    `1. The answer:\n\`\`\`json\n${JSON_TEXT}\n\`\`\``,
  ]) {
    for (const pieces of [[text], [...text]]) {
      assertMatches(
        await checkChunks(chat.answer(...pieces), { schema }),
        [{ text, object: VALUE, error: null }],
        text,
      );
    }
  }
});

test("what is not JSON is malformed, and says why", () => {
  for (const [body, message] of [
    [chat.answer("Sorry."), /not one JSON value/],
    [chat.answer('{"days":[1,],'), /syntax/],
    [chat.answer(JSON_TEXT, "}"), /not one JSON value/],
    [chat.texts('{"days":[') + chat.end("length"), /stopped with "length"/],
    [chat.answer('{"days":['), /ends before/],
    [chat.end(), /empty/],
    [sse(chat.delta({ refusal: "No." })) + chat.end(), /refused/],
  ]) {
    assertMatches(parseResponse(body, { schema }), {
      object: null,
      error: { kind: "malformed", issues: [{ message }] },
    });
  }
});

test("thinking in tags is not part of the value", () => {
  assert.deepEqual(
    parseResponse(chat.answer("<think>{</think>", JSON_TEXT), { schema, thinkTags: true }).object,
    VALUE,
  );
});

test("a turn that calls a tool, fails or is stopped is not validated", async () => {
  const call = chat.texts("Let me look.") + sse(chat.call(0, "a", "f", "{}")) + chat.end();
  assertMatches(parseResponse(call, { schema }), { error: null, finishKind: "TOOL_EXECUTION" });
  assert.equal(parseResponse(chat.texts("{"), { schema }).error.kind, "truncated");
  const stream = readStream(channel(chat.texts('{"days":[')).body, { schema });
  for await (const _ of stream) stream.cancel();
  assertMatches(await stream.final(), { interrupted: true, error: null });
});

test("every candidate's object has been through the schema", async () => {
  const choices = [JSON_TEXT, JSON_TEXT, "{}"].map((content, index) => ({
    index,
    message: { content },
    finish_reason: "stop",
  }));
  const [response] = await checkChunks([{ choices }], { schema });
  assertMatches(response, {
    error: null,
    candidates: [{ object: VALUE }, { object: VALUE }, { object: null }],
  });
});

test("readStream waits for an asynchronous schema, and parseResponse says that it cannot", async () => {
  const slow = schema.refine(async ({ days }) => (await settle()) ?? days.length > 0, "No days.");
  assert.deepEqual((await readAll(chat.answer(JSON_TEXT), { schema: slow })).chunks.at(-1).object, VALUE);
  await assert.rejects(readStream(chat.answer('{"days":[],"city":""}'), { schema: slow }).final(), /No days/);
  assert.throws(() => parseResponse(chat.answer(JSON_TEXT), { schema: slow }), /use readStream/);
});

test("what a schema throws comes out of the stream, and the text is kept", async () => {
  const thrown = new RangeError("No.");
  for (const validate of [() => assert.fail(thrown), () => Promise.reject(thrown)]) {
    const stream = readStream(chat.answer("[", "]"), { schema: { "~standard": { validate } } });
    await assert.rejects(collect(stream), thrown);
    await assert.rejects(stream.final(), thrown);
    assert.equal(stream.snapshot().text, "[]");
  }
});
