// Requests and their answers on real servers, in each dialect that they speak. A cue such as
// [[hello]] in a prompt picks the model's script; see model.mjs.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { encodeRequest, readStream } from "llmweave";
import { z } from "zod";
import { llamaCpp, ollama } from "./servers.mjs";

const HELLO = 'Hello, world! 😀 café "q" \\ \nend.';
const NOON = "It is noon.";
const toolSpecifications = [
  { name: "get_time", parameters: z.object({ zone: z.string() }) },
  { name: "get_order", parameters: z.object({ id: z.number() }) },
];

/** What a server ignores, where the encoder can only warn. */
const IGNORES_SCHEMA = ["llama.cpp openai-responses", "llama.cpp anthropic", "ollama anthropic"];

const user = (text) => ({ role: "user", text });
const prompt = (text, more) => ({ messages: [user(text)], ...more });
const resultsOf = ({ toolCalls }) => toolCalls.map(({ id }) => ({ role: "tool", id, parts: ["[[done]]"] }));

function clientOf({ provider }, dialect, originOf) {
  const encode = (request, { stream = true, extraBody } = {}) =>
    encodeRequest(
      { modelName: "tiny", temperature: 0, ...request },
      { dialect, provider, stream, extraBody },
    );
  function read(request, { stream, extraBody, ...options } = {}) {
    const { path, headers, body } = encode(request, { stream, extraBody });
    const url = originOf() + (dialect.startsWith("openai") ? "/v1" : "") + path;
    // llama.cpp drops the socket after a stream although it promises keep-alive.
    const response = fetch(url, { method: "POST", headers: { ...headers, connection: "close" }, body });
    return readStream(response, { idleTimeoutMs: 30_000, ...options });
  }
  return { encode, read, ask: (...args) => read(...args).final() };
}

function testAnswers(server, dialect, { encode, ask }, stream) {
  const check = (name, run) => test(`${stream ? "streamed" : "whole"}: ${name}`, run);

  check("text and usage", async () => {
    const messages = [
      { role: "system", text: "Be brief." },
      user("a"),
      { role: "assistant", text: "b" },
      user("[[hello]]"),
    ];
    const answer = await ask({ messages, cache: "auto" }, { stream });
    assert.deepEqual(
      [answer.dialect, answer.text, answer.finishKind, answer.tokenUsage.outputTokenCount],
      [dialect, HELLO, "STOP", 13],
    );
  });

  check("thinking, which the next prompt then holds", async () => {
    const answer = await ask(prompt("[[think]]", { reasoning: { effort: "minimal" } }), { stream });
    assert.deepEqual([answer.thinking.trim(), answer.text], ["Let me think.", "The answer is 42."]);
    const next = (said) => ask({ messages: [user("a"), said, user("[[done]]")] }, { stream: false });
    const [full, bare] = [await next(answer), await next({ role: "assistant", text: answer.text })];
    assert.equal(full.text, NOON);
    assert.ok(full.tokenUsage.inputTokenCount > bare.tokenUsage.inputTokenCount);
  });

  check("parallel calls, and their next turn", async () => {
    const request = prompt("[[two]]", { toolSpecifications });
    const answer = await ask(request, { stream });
    assert.deepEqual(
      answer.toolCalls.map(({ name, args }) => [name, args]),
      [
        ["get_time", { zone: "UTC" }],
        ["get_order", { id: 2 ** 53 }],
      ],
    );
    assert.equal(answer.finishKind, "TOOL_EXECUTION");
    const next = { toolSpecifications, messages: [...request.messages, answer, ...resultsOf(answer)] };
    assert.deepEqual([(await ask(next, { stream })).text, encode(next).warnings], [NOON, []]);
  });

  check("a schema", async () => {
    const schema = z.strictObject({ n: z.literal(7) });
    const responseFormat = { type: "JSON", jsonSchema: { name: "seven", schema }, strict: true };
    // Ollama keeps to a schema only once any thinking is over.
    const reasoning = server === ollama ? { effort: "none" } : null;
    const request = prompt("[[done]]", { responseFormat, reasoning, maxOutputTokens: 300 });
    if (IGNORES_SCHEMA.includes(`${server.provider} ${dialect}`)) {
      assert.match(encode(request).warnings.join(), /schema was put into the system prompt/);
      assert.equal((await ask(request, { stream })).text, NOON);
    } else {
      assert.deepEqual((await ask(request, { stream, schema })).object, { n: 7 });
    }
  });

  check("the output limit", async () => {
    const answer = await ask(prompt("[[loop]]", { maxOutputTokens: 5 }), { stream });
    assert.deepEqual(
      [answer.text.trim(), answer.tokenUsage.outputTokenCount],
      ["tick tock tick tock tick", 5],
    );
    // Through Responses, both servers report a length stop as completed.
    if (dialect !== "openai-responses") assert.equal(answer.finishKind, "LENGTH");
  });
}

function testEndings(server, dialect, { ask, read }, restart) {
  const endless = prompt("[[loop]]", { maxOutputTokens: 1e6 });

  test("overflow", async () => {
    const request = prompt(`${"x".repeat(server.contextTokens)}[[done]]`);
    if (server === ollama && dialect !== "ollama") {
      // Only in its own API can Ollama be told not to cut the prompt short.
      const { text, tokenUsage } = await ask(request, { stream: false });
      assert.deepEqual([text, tokenUsage.inputTokenCount], [NOON, server.contextTokens]);
    } else {
      await assert.rejects(ask(request), { kind: "context_length", retryable: false });
    }
  });

  // Ollama 0.24 at times answers nothing more once a client has hung up, even a plain fetch.
  const freesSlot = server !== ollama;
  test(`Stop keeps what had arrived${freesSlot ? ", and frees the server's only slot" : ""}`, async (t) => {
    if (!freesSlot) t.after(restart);
    const stream = read(endless);
    for await (const { text } of stream) if (text) break;
    const { interrupted, text } = await stream.final();
    assert.deepEqual([interrupted, text.slice(0, 4)], [true, "tick"]);
    if (freesSlot)
      assert.equal((await ask(prompt("[[done]]"), { signal: AbortSignal.timeout(5000) })).text, NOON);
  });

  test("a killed server", async () => {
    const stream = read(endless, { throwOnError: false });
    let restarted;
    for await (const { text } of stream) if (text) restarted ??= restart();
    await restarted;
    const { error, text } = await stream.final();
    assert.match(error.kind, /^(network|truncated)$/);
    assert.deepEqual([error.retryable, text.slice(0, 4)], [true, "tick"]);
  });
}

/** Runs `define(dialect, client, restart)` for each dialect of a server started with `flags`. */
function describeDialects(title, server, flags, define) {
  describe(title, () => {
    let running;
    async function restart() {
      await running?.kill();
      running = await server.start(...flags);
    }
    before(restart);
    after(() => running?.kill());
    for (const dialect of server.dialects)
      describe(dialect, () =>
        define(
          dialect,
          clientOf(server, dialect, () => running.origin),
          restart,
        ),
      );
  });
}

for (const server of [llamaCpp, ollama]) {
  describeDialects(server.provider, server, [], (dialect, client, restart) => {
    for (const stream of [true, false]) testAnswers(server, dialect, client, stream);
    if (server === llamaCpp) {
      test("a tool that is chosen by name forbids ending without a call", async () => {
        const request = prompt("[[done]]", {
          toolSpecifications,
          toolChoice: { name: "get_time" },
          maxOutputTokens: 9,
        });
        assert.equal((await client.ask(request)).tokenUsage.outputTokenCount, 9); // Left alone, it ends after 3.
      });
    }
    if (server === llamaCpp && dialect === "openai-chat") {
      test("the effort none reaches the model's template, which then closes the thinking itself", async () => {
        const promptTokens = async (reasoning) =>
          (await client.ask(prompt("[[done]]", { reasoning }))).tokenUsage.inputTokenCount;
        assert.ok((await promptTokens({ effort: "none" })) > (await promptTokens(null)));
      });
      test("an object with no properties stays open", async () => {
        const responseFormat = { type: "JSON", jsonSchema: { name: "any", schema: { type: "object" } } };
        const { text } = await client.ask(prompt("[[json]]", { responseFormat, maxOutputTokens: 30 }));
        assert.deepEqual(JSON.parse(text), { city: "Lisbon", ok: true });
      });
    }
    testEndings(server, dialect, client, restart);
  });

  describeDialects(
    `${server.provider} with no tool parser`,
    server,
    ["--skip-chat-parsing"],
    (_, { ask }) => {
      test("toolTags finds the call, which goes back as a structured one", async () => {
        // Ollama looks for calls whenever the request has tools.
        const request = prompt("[[call]]", server === ollama ? {} : { toolSpecifications });
        assert.match((await ask(request)).text, /^<tool_call>/);
        const answer = await ask(request, { toolTags: toolSpecifications });
        assert.deepEqual(
          answer.toolCalls?.map(({ name, args }) => [name, args]),
          [["get_time", { zone: "Asia/Tōkyō" }]],
        );
        assert.equal(
          (await ask({ ...request, messages: [...request.messages, answer, ...resultsOf(answer)] })).text,
          NOON,
        );
      });
    },
  );
}
