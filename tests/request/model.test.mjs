// createModel, against providers on loopback.
import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { inspect } from "node:util";
import { ChatRequest, createModel, decodeRequest, encodeRequest } from "llmweave";
import { z } from "zod";
import { user } from "./support.mjs";

const apiKey = "sk-secret-0123456789";
const chunk = (delta, reason) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`;
const says = (content) => (response) => response.end(chunk({ content }, "stop"));
const calls =
  (args) =>
  (response, { tools }) =>
    response.end(
      chunk(
        {
          tool_calls: [
            {
              index: 0,
              id: "c",
              function: { name: tools[0].function.name, arguments: JSON.stringify(args) },
            },
          ],
        },
        "tool_calls",
      ),
    );
const fails = (status, message, headers) => (response) =>
  response
    .writeHead(status, { "retry-after-ms": "1", ...headers })
    .end(JSON.stringify({ error: { message } }));

/** A provider that gives each of `answers` in turn, and a model for it. */
async function provider(t, answers, options) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    answers[seen.push({ url: request.url, headers: request.headers, body }) - 1](response, body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1/`;
  return {
    seen,
    baseUrl,
    model: createModel({ dialect: "openai-chat", modelName: "m", baseUrl, apiKey, ...options }),
  };
}

test("a string, options and a ChatRequest are the same request", async (t) => {
  const { model, seen } = await provider(t, Array(3).fill(says("Hello")), { headers: { "X-Team": "a" } });
  for (const request of ["Hi", { messages: [user] }, new ChatRequest({ messages: [user] })])
    assert.equal((await model(request).final()).text, "Hello");
  for (const { url, headers, body } of seen) {
    assert.deepEqual(
      [url, headers.authorization, headers["x-team"]],
      ["/v1/chat/completions", `Bearer ${apiKey}`, "a"],
    );
    assert.deepEqual(body, {
      model: "m",
      messages: [{ role: "user", content: "Hi" }],
      stream: true,
      stream_options: { include_usage: true },
    });
  }
});

test("each API has its public address and its header for the key", async () => {
  for (const [options, url, header, value = apiKey] of [
    [
      { dialect: "openai-chat" },
      "https://api.openai.com/v1/chat/completions",
      "authorization",
      `Bearer ${apiKey}`,
    ],
    [
      { dialect: "openai-responses", provider: "groq" },
      "https://api.groq.com/openai/v1/responses",
      "authorization",
      `Bearer ${apiKey}`,
    ],
    [{ dialect: "anthropic" }, "https://api.anthropic.com/v1/messages", "x-api-key"],
    [
      { dialect: "gemini" },
      "https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse",
      "x-goog-api-key",
    ],
    [
      { dialect: "gemini-interactions" },
      "https://generativelanguage.googleapis.com/v1beta/interactions",
      "x-goog-api-key",
    ],
    [{ dialect: "cohere" }, "https://api.cohere.com/v2/chat", "authorization", `Bearer ${apiKey}`],
    [{ dialect: "ollama" }, "http://127.0.0.1:11434/api/chat", "authorization", `Bearer ${apiKey}`],
    [
      { dialect: "bedrock", baseUrl: "https://b.test" },
      "https://b.test/model/m/converse-stream",
      "authorization",
      `Bearer ${apiKey}`,
    ],
    [
      { dialect: "openai-chat", provider: "azure", baseUrl: "https://a.test?api-version=1" },
      "https://a.test/openai/v1/chat/completions?api-version=1",
      "api-key",
    ],
  ]) {
    let sent;
    const fetch = (to, { headers }) => {
      sent = [to, headers[header]];
      return new Response(chunk({ content: "A" }, "stop"));
    };
    await createModel({ ...options, modelName: "m", apiKey: `${apiKey}\n`, fetch })("Hi").final();
    assert.deepEqual(sent, [url, value]);
  }
});

test("parameters are defaults, but the model is fixed and the limit is a ceiling", async (t) => {
  const options = { dialect: "anthropic", temperature: 0.2, topK: 3, maxOutputTokens: 4000 };
  const { model, seen } = await provider(t, [says("A")], options);
  await model({
    messages: [user],
    modelName: "dear",
    topK: 9,
    maxOutputTokens: 64000,
    reasoning: { budgetTokens: 30000 },
  }).final();
  const { body } = seen[0];
  assert.deepEqual(
    [body.model, body.temperature, body.top_k, body.max_tokens, body.thinking.budget_tokens],
    ["m", 0.2, 9, 4000, 2000],
  );
});

test("it retries twice, and reports each attempt in its caller's context", async (t) => {
  const storage = new AsyncLocalStorage();
  const attempts = [];
  const onResponse = (response, { warnings }) =>
    attempts.push([storage.getStore(), response.error?.kind ?? response.text, warnings.length]);
  const busy = fails(503, "Busy");
  const { model } = await provider(t, [busy, says("A"), busy, busy, busy], { onResponse });
  const stream = storage.run("caller", () => model({ messages: [user], topK: 1 }));
  await storage.run("reader", () => stream.final());
  assert.deepEqual(attempts.splice(0), [
    ["caller", "overloaded", 1],
    ["caller", "A", 1],
  ]);
  await assert.rejects(model("Hi").final(), { kind: "overloaded" });
  assert.equal(attempts.length, 3);
});

test("the key follows no redirect, and is in no error", async (t) => {
  const elsewhere = await provider(t, [says("A")]);
  const { model } = await provider(t, [
    fails(307, "Moved", { location: elsewhere.baseUrl }),
    fails(401, `Wrong key ${apiKey}`),
  ]);
  await assert.rejects(model("Hi").final(), { status: 307 });
  assert.equal(elsewhere.seen.length, 0);
  const error = await model("Hi")
    .final()
    .catch((thrown) => thrown);
  assert.deepEqual([error.status, error.message], [401, "Wrong key [apiKey]"]);
  assert.ok(!inspect([error, error.response, model], { depth: 9 }).includes(apiKey));
  assert.throws(
    () => createModel({ dialect: "anthropic", apiKey: `${apiKey}\nx` }),
    ({ message }) => /apiKey has a character/.test(message) && !message.includes(apiKey),
  );
});

test("the key is cut out of an error, however that comes", async () => {
  const key = "secret/0123456789";
  const error = JSON.stringify({ error: { message: `Wrong key ${key}` } });
  for (const [body, status] of [
    [error, 200],
    [`${chunk({ content: "A" })}data: ${error}\n\n`, 200],
    [error.replace("/", "\\/"), 401],
    [`Wrong key ${key}`, 302],
  ]) {
    const fetch = () => new Response(body, { status });
    const model = createModel({ dialect: "openai-chat", modelName: "m", apiKey: key, retries: 0, fetch });
    const response = await model("Hi", { throwOnError: false }).final();
    assert.equal(response.error.message, "Wrong key [apiKey]");
    assert.doesNotMatch(inspect(response, { depth: 9 }) + JSON.stringify(response), /0123456789/);
  }
});

test("a strict format's nulls are taken out, wherever strict was set", async (t) => {
  const { model } = await provider(t, [says('{"a":null}'), says('{"a":null}')]);
  const jsonSchema = { name: "s", schema: { type: "object", properties: { a: { type: "string" } } } };
  for (const format of [{ jsonSchema, strict: true }, { jsonSchema: { ...jsonSchema, strict: true } }]) {
    const { object } = await model({ messages: [user], responseFormat: { type: "JSON", ...format } }).final();
    assert.deepEqual(object, {});
  }
});

test("a client's store: false reaches each API that stores by default", async () => {
  async function sent(options, store) {
    const seen = {};
    const body = { messages: [{ role: "user", content: "Hi" }], store };
    await createModel({
      modelName: "gpt-5",
      ...options,
      fetch(_url, init) {
        seen.body = JSON.parse(Buffer.from(init.body));
        return new Response(chunk({ content: "A" }, "stop"));
      },
      onResponse: (_response, { warnings }) => Object.assign(seen, { warnings }),
    })(decodeRequest(body, { format: "openai-chat" }).request).final();
    return [seen.body.store, seen.body.include, seen.warnings.length];
  }
  const dialect = "openai-responses";
  assert.deepEqual(await sent({ dialect }, false), [false, ["reasoning.encrypted_content"], 0]);
  assert.deepEqual(await sent({ dialect, modelName: "gpt-4.1" }, false), [false, undefined, 0]);
  assert.deepEqual(await sent({ dialect, provider: "groq" }, false), [false, undefined, 0]);
  assert.deepEqual(await sent({ dialect: "gemini-interactions" }, false), [false, undefined, 0]);
  assert.deepEqual(await sent({ dialect: "anthropic" }, false), [undefined, undefined, 0]);
  assert.deepEqual(await sent({ dialect }, true), [undefined, undefined, 1]);
});

test("a tool that a client did not allow is not sent, and a call of it must not run", async (t) => {
  const tools = ["a", "b", "c"].map((name) => ({ type: "function", function: { name } }));
  const requests = {
    "openai-chat": {
      messages: [{ role: "user", content: "Hi" }],
      tools,
      tool_choice: { type: "allowed_tools", allowed_tools: { mode: "required", tools: tools.slice(1) } },
    },
    gemini: {
      contents: [{ parts: [{ text: "Hi" }] }],
      tools: [{ functionDeclarations: tools.map((tool) => tool.function) }],
      toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["b", "c"] } },
    },
  };
  for (const [format, body] of Object.entries(requests)) {
    const { model, seen } = await provider(t, [(response) => calls({})(response, { tools })]);
    const { request } = decodeRequest(body, { format });
    const { toolCalls } = await model(request).final();
    const sent = seen[0].body;
    assert.deepEqual(
      [sent.tools.map((tool) => tool.function.name), sent.tool_choice],
      [["b", "c"], "required"],
    );
    assert.deepEqual([toolCalls[0].name, toolCalls[0].invalid], ["a", true]);
    const own = JSON.parse(encodeRequest({ ...request, modelName: "m" }, { dialect: format }).body);
    assert.deepEqual([own.tool_choice, own.toolConfig], [body.tool_choice, body.toolConfig]);
  }
});

test("what was changed for the API is changed back in the answer", async (t) => {
  const { model, seen } = await provider(t, [
    calls({ city: "Oslo", days: null }),
    calls({ input: "a\nb" }),
    calls({ city: 5 }),
  ]);
  const callOf = async (tool) =>
    (await model({ messages: [user], toolSpecifications: [tool] }).final()).toolCalls[0];
  const parameters = z.object({ city: z.string(), days: z.number().optional() });
  const long = { name: `look.${"up".repeat(40)}`, namespace: "maps", parameters, strict: true };
  const { name, namespace, args } = await callOf(long);
  assert.deepEqual([name, namespace, args], [long.name, "maps", { city: "Oslo" }]);
  assert.match(seen[0].body.tools[0].function.name, /^[\w-]{1,64}$/);
  const { kind, argsText } = await callOf({ name: "patch", kind: "custom" });
  assert.deepEqual([kind, argsText], ["custom", "a\nb"]);
  assert.equal((await callOf({ name: "f", parameters })).invalid, true);
});

test("a response format's validator checks the object", async (t) => {
  const { model } = await provider(t, [says('{"n":1,"note":null}'), says('{"n":"one"}')]);
  const schema = z.object({ n: z.number(), note: z.string().optional() });
  const responseFormat = { type: "JSON", jsonSchema: { name: "s", schema }, strict: true };
  assert.deepEqual((await model({ messages: [user], responseFormat }).final()).object, { n: 1 });
  await assert.rejects(
    model(new ChatRequest({ messages: [user], responseFormat })).final(),
    ({ issues }) => issues[0].path[0] === "n",
  );
});

test("toolTags: true means the request's tools", async (t) => {
  const markup = (name) => says(`<tool_call>{"name":"${name}","arguments":{}}</tool_call>`);
  const { model } = await provider(t, [markup("f"), markup("f")], { toolTags: true });
  assert.equal(
    (await model({ messages: [user], toolSpecifications: [{ name: "f" }] }).final()).toolCalls[0].name,
    "f",
  );
  assert.match((await model("Hi").final()).text, /^<tool_call>/);
});

test("toolTags: true finds no call in the answer to a request that forbids calls", async (t) => {
  const markup = '<tool_call>{"name":"f","arguments":{}}</tool_call>';
  const { model } = await provider(t, [says(markup), says(markup)], { toolTags: true });
  const request = { messages: [user], toolSpecifications: [{ name: "f" }], toolChoice: "NONE" };
  for (const each of [request, decodeRequest(JSON.stringify(request), { format: "llmweave" }).request]) {
    const { text, toolCalls } = await model(each).final();
    assert.deepEqual([text, toolCalls], [markup, undefined]);
  }
});

test("a decoded request is sent as it came, also long after it was decoded", async (t) => {
  const { model, seen } = await provider(t, [says("A"), says("B")]);
  const body = (text) => Buffer.from(JSON.stringify({ messages: [{ role: "user", text }], seed: 7 }));
  const bytes = body("One");
  const [first, second] = [bytes, body("Two")].map(
    (each) => decodeRequest(each, { format: "llmweave" }).request,
  );
  bytes.fill(0);
  await model(first).final();
  await model(second).final();
  assert.deepEqual(
    seen.map(({ body }) => [body.messages[0].content, body.seed]),
    [
      ["One", 7],
      ["Two", 7],
    ],
  );
  assert.ok(first instanceof ChatRequest && Object.isFrozen(first));
  assert.deepEqual(first, new ChatRequest({ messages: [{ role: "user", text: "One" }], seed: 7 }));
});

test("misuse is a TypeError that names the fix", () => {
  const chat = { dialect: "openai-chat", modelName: "m", fetch: assert.fail };
  for (const [use, message] of [
    [() => createModel({ ...chat, baseURL: "x" }), /no option "baseURL"/],
    [() => createModel({ ...chat, dialect: "openai" }), /must be openai-chat/],
    [() => createModel({ ...chat, provider: "grok" }), /provider "grok" is unknown/],
    [() => createModel({ ...chat, dialect: "bedrock" }), /baseUrl/],
    [() => createModel({ ...chat, baseUrl: "localhost:8080" }), /http:/],
    [() => createModel({ ...chat, topP: 5 }), /topP must be/],
    [() => createModel(chat)("Hi", { temperature: 1 }), /no option "temperature"/],
    [() => createModel(chat)([user]), /takes a string/],
    [() => createModel({ ...chat, modelName: undefined })("Hi"), /needs a modelName/],
  ]) {
    assert.throws(use, { name: "TypeError", message });
  }
});

test("a key that is given as a header is in no error either", async (t) => {
  const headers = { Authorization: "Bearer token-0123456789", "x-title": "My application" };
  const { model } = await provider(t, [fails(401, "No token-0123456789 for My application")], { headers });
  await assert.rejects(model("Hi").final(), { message: "No [apiKey] for My application" });
});

test("a client cannot multiply the ceiling by asking for several answers", async (t) => {
  const { request } = decodeRequest(
    { n: 8, messages: [{ role: "user", content: "Hi" }] },
    { format: "openai-chat" },
  );
  const limited = await provider(t, [], { passThrough: true, maxOutputTokens: 100 });
  assert.throws(() => limited.model(request), /"n" must be 1/);
  const free = await provider(t, [says("A")], { passThrough: true });
  await free.model(request).final();
  assert.equal(free.seen[0].body.n, 8);
});

test("a client cannot pass the ceiling under another name for the limit", async (t) => {
  const asking = (limits) =>
    decodeRequest({ ...limits, messages: [{ role: "user", content: "Hi" }] }, { format: "openai-chat" })
      .request;
  const { model, seen } = await provider(t, [says("A"), says("B")], {
    passThrough: true,
    maxOutputTokens: 100,
  });
  assert.throws(() => model(asking({ n_predict: -1 })), /"n_predict" is refused/);
  await model(asking({ max_tokens: 5000 })).final();
  await model(asking({ max_tokens: 5000, max_completion_tokens: 50 })).final();
  assert.deepEqual(
    seen.map(({ body }) => Math.max(body.max_tokens ?? 0, body.max_completion_tokens ?? 0) <= 100),
    [true, true],
  );
});

test("a format's name is made one that OpenAI takes", async (t) => {
  const { model, seen } = await provider(t, [says("{}")]);
  const jsonSchema = { name: `A tree.${"x".repeat(70)}`, schema: { type: "object" } };
  await model({
    messages: [{ role: "user", text: "Hi" }],
    responseFormat: { type: "JSON", jsonSchema },
  }).final();
  assert.equal(seen[0].body.response_format.json_schema.name, `A_tree_${"x".repeat(57)}`);
});
