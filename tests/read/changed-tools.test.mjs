// Given the tools or the schema, the reader changes back what a request had to change.
import assert from "node:assert/strict";
import { test } from "node:test";
import { aggregate, createModel, parseResponse, readStream, toResponse } from "llmweave";
import { z } from "zod";
import { collect, readAll } from "../support/reading.mjs";
import { chat, claude, gemini, responses, sse } from "../support/wire.mjs";

const item = (name, text) => ({ type: "function_call", id: "i", call_id: "t", name, arguments: text });

/** Each gives a call, in the smallest pieces that its wire has. */
const BODIES = {
  Chat: (name, text) =>
    sse(chat.call(0, "t", name, ""), ...[...text].map((piece) => chat.call(0, null, null, piece))) +
    chat.end(),
  "Chat, with a late name": (name, text) =>
    sse(chat.call(0, "t", null, text.slice(0, 3)), chat.call(0, null, name, text.slice(3))) + chat.end(),
  Anthropic: (name, text) =>
    sse(
      claude.start,
      claude.open(0, { type: "tool_use", id: "t", name, input: {} }),
      ...[...text].map((piece) => claude.input(0, piece)),
      claude.close(0),
      claude.finish("tool_use"),
    ),
  Gemini: (name, text) => sse(gemini([{ functionCall: { id: "t", name, args: JSON.parse(text) } }], "STOP")),
  Responses: (name, text) =>
    sse(
      { type: "response.output_item.added", output_index: 0, item: item(name, "") },
      { type: "response.function_call_arguments.delta", output_index: 0, delta: text.slice(0, 12) },
      { type: "response.output_item.done", output_index: 0, item: item(name, text) },
      responses.end("completed", [item(name, text)]),
    ),
};

const optional = z.object({ days: z.number().optional(), note: z.string().nullable().optional() });
const tools = [
  { name: "patch", kind: "custom" },
  { name: "save", strict: true, parameters: optional },
  { name: "loose", parameters: optional },
];

/** The call, which is the same in the response, in its chunks and behind a relay. */
async function callIn(body) {
  const { chunks, final } = await readAll(body, { tools });
  assert.equal(final.error, undefined);
  const relayed = await readStream(toResponse(readStream(body, { tools }))).final();
  for (const other of [aggregate(chunks), relayed]) assert.deepEqual(other.content, final.content);
  return { ...final.toolCalls[0], fragments: chunks.flatMap((chunk) => chunk.partialToolCall ?? []) };
}

for (const [name, bodyOf] of Object.entries(BODIES)) {
  test(`${name}: a function with one string is a call in free text`, async () => {
    for (const input of ['*** Begin\n"é" \\ 😀', "null", '"{}"']) {
      const { kind, argsText, args, invalid, fragments } = await callIn(
        bodyOf("patch", JSON.stringify({ input })),
      );
      assert.deepEqual([kind, argsText, args, invalid], ["custom", input, undefined, undefined]);
      if (name.includes("late")) continue;
      assert.equal(fragments.map(({ partialArguments }) => partialArguments).join(""), input);
      assert.ok(fragments.every((fragment) => fragment.kind === "custom"));
    }
  });

  test(`${name}: without that string it is invalid`, async () => {
    for (const text of ['{"patch":"a"}', '{"input":1}', '{"a":{"input":"b"}}'])
      assert.equal((await callIn(bodyOf("patch", text))).invalid, true);
  });

  test(`${name}: a strict tool's optional null is taken out`, async () => {
    assert.equal((await callIn(bodyOf("save", '{"days":null,"note":null}'))).argsText, '{"note":null}');
    assert.deepEqual((await callIn(bodyOf("save", '{"days":null}'))).args, {});
    assert.equal(parseResponse(bodyOf("loose", '{"days":null}'), { tools }).toolCalls[0].invalid, true);
  });
}

test("free text that is cut is invalid", () => {
  const body = sse(chat.call(0, "t", "patch", '{"input":"rm -r /tm')) + chat.end("length");
  assert.equal(parseResponse(body, { tools }).toolCalls[0].invalid, true);
});

test("an optional null is out of the object before its schema validates it", () => {
  const text = '{"days":null,"note":null}';
  const answer = parseResponse(chat.answer(text), { schema: optional });
  assert.deepEqual([answer.error, answer.object, answer.text], [undefined, { note: null }, text]);
  assert.equal(parseResponse(chat.answer(text), { schema: optional.required() }).error.kind, "malformed");
});

/** A model whose provider answers with what `bodyFor` makes of the request. */
const modelOf = (bodyFor) =>
  createModel({
    dialect: "openai-chat",
    modelName: "m",
    apiKey: "key",
    fetch: async (_, init) => new Response(bodyFor(await new Response(init.body).json())),
  });
const messages = [{ role: "user", text: "Go." }];

test("a tool that was sent under an alias is called by its own name, from the first fragment", async () => {
  const model = modelOf(({ tools }) => BODIES.Chat(tools[1].function.name, "{}"));
  const stream = model({
    messages,
    toolSpecifications: ["drafts", "billing"].map((namespace) => ({ name: "delete", namespace })),
  });
  const calls = (await collect(stream)).flatMap((chunk) => chunk.partialToolCall ?? chunk.toolCalls ?? []);
  assert.deepEqual(
    new Set(calls.map(({ name, namespace, invalid }) => `${namespace}.${name} ${invalid}`)),
    new Set(["billing.delete undefined"]),
  );
});

test("a strict response format with a plain JSON Schema loses its optional nulls too", async () => {
  const responseFormat = {
    type: "JSON",
    strict: true,
    jsonSchema: { name: "a", schema: z.toJSONSchema(optional) },
  };
  assert.deepEqual(
    (await modelOf(() => chat.answer('{"days":null}'))({ messages, responseFormat }).final()).object,
    {},
  );
});
