// The frames themselves are pinned in tests/relay/pinned.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, streamText } from "ai";
import { parseResponse, readStream } from "llmweave";
import { fixtures } from "../support/fixtures.mjs";
import { chat, claude, gemini, responses, sse } from "../support/wire.mjs";
import { claudeSays, clientOf, format, gateway, output, tool, user } from "./openai-responses-support.mjs";

const textOf = ({ output }) =>
  output
    .flatMap((item) => (item.type === "message" ? item.content : []))
    .map((part) => part.text ?? part.refusal)
    .join("");
const proseOf = ({ content }) =>
  (content?.parts ?? [])
    .map((part) => (!part.thought && (part.text ?? part.refusal ?? part.transcript)) || "")
    .join("");
async function collect(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}
const streamed = async (api) => collect(await api.create({ model: "m", input: "Hi", stream: true }));

for (const { name, dialect, bytes, status, headers, options } of fixtures()) {
  if (/live|realtime/.test(dialect)) continue;
  const direct = parseResponse(bytes, { status, headers, ...options });
  const { api, ask, fetch } = clientOf(() => readStream(bytes, { status, headers, ...options }));
  const model = createOpenAI({ apiKey: "KEY", baseURL: "http://127.0.0.1/v1", fetch }).responses("m");
  const settings = { model, prompt: "Hi", maxRetries: 0, onError() {} };

  test(`the official SDK reads ${name}`, async (t) => {
    if (direct.error) return Promise.all([assert.rejects(ask({})), assert.rejects(ask({}, false))]);
    t.mock.method(Date, "now", () => 1_700_000_000_000);
    t.mock.method(crypto, "getRandomValues", (random) => random.fill(7));
    const response = await ask({});
    assert.equal(textOf(response), proseOf(direct));
    const calls =
      direct.finishKind === "TOOL_EXECUTION" ? direct.toolCalls.filter((call) => !call.invalid) : [];
    assert.deepEqual(
      response.output.flatMap(({ call_id }) => call_id ?? []),
      calls.map(({ id }) => id),
    );
    assert.equal(response.status === "completed", /STOP|TOOL_EXECUTION/.test(direct.finishKind));

    // Envelopes may differ: a stream's are written before all is known.
    const comparable = ({ output, output_text, ...rest }) => ({
      ...rest,
      output: output
        .filter(({ summary }) => summary?.length !== 0)
        .map(({ id, encrypted_content, ...item }) => item),
    });
    assert.deepEqual(comparable(await ask({}, false)), comparable((await streamed(api)).at(-1).response));
  });

  // Its items go through as they are, and lack members that the AI SDK asks of OpenAI too.
  if (name.includes("built-in-tools")) continue;
  test(`the AI SDK reads ${name}`, async () => {
    const parts = await collect(streamText(settings).fullStream);
    assert.equal(
      parts.some(({ type }) => type === "error"),
      !!direct.error,
    );
    if (direct.error || direct.refusal) return;
    assert.equal(
      parts.map((part) => (part.type === "text-delta" ? part.text : "")).join(""),
      proseOf(direct),
    );
    assert.equal((await generateText(settings)).text, proseOf(direct));
  });
}

// ---- Signatures ----

const thinking = (signature) => ({ type: "thinking", thinking: "Hm.", signature });
const use = (id, name = "f", input = {}) => ({ type: "tool_use", id, name, input });
const summary = ["One.", "Two."].map((text) => ({ type: "summary_text", text }));
const OWN_ITEMS = [
  { type: "reasoning", id: "rs_1", summary, encrypted_content: "SIGNED" },
  {
    type: "message",
    id: "msg_1",
    role: "assistant",
    status: "completed",
    phase: "commentary",
    content: [{ type: "output_text", text: "Wait.", annotations: [] }],
  },
  { type: "function_call", id: "fc_1", call_id: "a", name: "f", arguments: "{}" },
];
const BLOCKS = [
  thinking("SIGNED"),
  { type: "redacted_thinking", data: "HIDDEN" },
  { type: "text", text: "Wait." },
  use("a"),
];
const PARTS = [
  { text: "Wait." },
  { functionCall: { id: "a", name: "f", args: {} }, thoughtSignature: "SIGNED" },
];
const chatCall = { id: "a", type: "function", function: { name: "f", arguments: "{}" } };

/** A provider's answer, how to find it in the next request, and what it must be there. */
const SIGNED = {
  anthropic: [claudeSays(...BLOCKS), ({ messages }) => messages[1].content, BLOCKS],
  gemini: [sse(gemini(PARTS, "STOP")), ({ contents }) => contents[1].parts, PARTS],
  "openai-responses": [
    sse(responses.end("completed", OWN_ITEMS)),
    ({ input }) => input.slice(1, -1),
    OWN_ITEMS,
  ],
  "openai-chat": [
    sse(chat.delta({ reasoning_content: "Hm." }), chat.text("Wait."), chat.call(0, "a", "f", "{}")) +
      chat.end("tool_calls"),
    ({ messages }) => messages[1],
    { role: "assistant", content: "Wait.", reasoning_content: "Hm.", tool_calls: [chatCall] },
  ],
};

for (const [dialect, [answer, find, expected]] of Object.entries(SIGNED)) {
  test(`${dialect} gets its answer back, also from a client that drops ids`, async () => {
    for (const stream of [true, false]) {
      for (const keep of [(item) => item, ({ id, phase, ...item }) => item]) {
        const { ask, sent } = gateway(dialect, [answer]);
        const first = await ask({ tools: [tool("f")] }, stream);
        assert.equal(first.output.at(-1).call_id, "a");
        await ask({ tools: [tool("f")], input: [user("Hi"), ...first.output.map(keep), output("a")] });
        assert.deepEqual(find(sent[1]), expected);
      }
    }
  });
}

test("no other provider sees a signature or an envelope, whole or damaged", async () => {
  const first = await gateway("anthropic", [SIGNED.anthropic[0]]).ask({ tools: [tool("f")] });
  const damaged = first.output.map((item) => ({
    ...item,
    encrypted_content: item.encrypted_content?.slice(0, 30),
  }));
  for (const dialect of ["gemini", "openai-responses", "openai-chat"]) {
    for (const items of [first.output, damaged]) {
      const { ask, sent } = gateway(dialect, [SIGNED[dialect][0]]);
      await ask({ tools: [tool("f")], input: [user("Hi"), ...items, output("a")] });
      assert.doesNotMatch(JSON.stringify(sent), /SIGNED|HIDDEN|eyJsbG13|Hm\./);
      assert.match(JSON.stringify(sent), /Wait\./);
    }
  }
});

test("thinking that a cut stream left behind does not join the answer that replaced it", async () => {
  const cut = sse(
    claude.start,
    claude.open(0, thinking("ORPHAN")),
    claude.close(0),
    claude.open(1, { type: "text", text: "Ha" }),
  );
  const { api, ask, sent } = gateway("anthropic", [cut, SIGNED.anthropic[0]]);
  const kept = [];
  await assert.rejects(async () => {
    for await (const { type, item } of await api.create({ model: "m", input: "Hi", stream: true }))
      if (type === "response.output_item.done") kept.push(item);
  });
  assert.deepEqual(
    kept.map(({ type }) => type),
    ["reasoning"],
  );
  const second = await ask({ tools: [tool("f")], input: [user("Hi"), ...kept] });
  await ask({ tools: [tool("f")], input: [user("Hi"), ...kept, ...second.output, output("a")] });
  assert.deepEqual(sent[2].messages[1].content, BLOCKS);
});

// ---- Calls ----

const SEARCH = { type: "tool_search", execution: "client", parameters: { type: "object" } };

test("each call comes in the kind and under the name that was declared", async () => {
  const long = "x".repeat(70);
  const group = { type: "namespace", name: "n", description: "", tools: [{ type: "custom", name: "exec" }] };
  const request = {
    tools: [tool(long), SEARCH],
    input: [{ type: "additional_tools", role: "developer", tools: [group] }, user("Hi")],
  };
  const { ask } = gateway("anthropic", [
    ({ tools }) => claudeSays(...tools.map(({ name }, i) => use(`c${i}`, name, { input: "1\n" }))),
  ]);
  for (const stream of [true, false]) {
    const { output } = await ask(request, stream);
    assert.deepEqual(
      output.map(({ id, status, parsed_arguments, ...item }) => [id.split("_")[0], item]),
      [
        ["fc", { type: "function_call", call_id: "c0", name: long, arguments: '{"input":"1\\n"}' }],
        [
          "tsc",
          { type: "tool_search_call", call_id: "c1", execution: "client", arguments: { input: "1\n" } },
        ],
        ["ctc", { type: "custom_tool_call", call_id: "c2", namespace: "n", name: "exec", input: "1\n" }],
      ],
    );
  }
});

test("a client that asks for encrypted arguments is told that none are", async () => {
  const parameters = { type: "object", properties: { message: { type: "string", encrypted: true } } };
  const { ask } = gateway("anthropic", [claudeSays(use("a"))]);
  const { output } = await ask({ tools: [tool("f", { parameters }), tool("g", { parameters })] });
  assert.deepEqual(output[0].encrypted_function_args, []);
});

test("with passThrough, OpenAI's own tools and ids reach the client", async () => {
  const items = [
    { type: "web_search_call", id: "ws_1", status: "completed" },
    { type: "tool_search_call", id: "tsc_1", call_id: "a", execution: "client", arguments: { query: "q" } },
    { type: "shell_call", id: "sh_1", call_id: "b", status: "completed", action: { commands: ["ls"] } },
  ];
  const tools = [SEARCH, { type: "shell" }, { type: "web_search" }];
  const { ask, sent } = gateway(format, [sse(responses.end("completed", items))], { passThrough: true });
  const response = await ask({ tools }, false);
  assert.deepEqual([sent[0].tools, response.id, response.output], [tools, "r1", items]);
});

// ---- Keep-alives and errors ----

test("a keep-alive in the middle of an item does not confuse the official SDK", async () => {
  async function* slowly() {
    for (const delta of [
      { reasoning_content: "H" },
      { reasoning_content: "m." },
      { content: "A" },
      { content: "sh." },
    ]) {
      yield Buffer.from(sse(chat.delta(delta)));
      await sleep(30);
    }
    yield Buffer.from(chat.end());
  }
  const { api } = gateway("openai-chat", [() => ReadableStream.from(slowly())], { keepAliveMs: 5 });
  const stream = api.stream({ model: "m", input: "Hi" });
  const snapshots = [];
  stream.on("response.output_text.delta", ({ snapshot }) => snapshots.push(snapshot));
  const events = await collect(stream);
  assert.deepEqual(snapshots, ["A", "Ash."]);
  assert.ok(events.some(({ type, response }) => type === "response.in_progress" && response.output.length));
  assert.deepEqual(
    events.map((event) => event.sequence_number),
    [...events.keys()],
  );
});

test("a failure before the answer is a status, in OpenAI's codes", async () => {
  for (const [status, error, expected] of [
    [429, { type: "rate_limit_error", message: "SECRET" }, { status: 429, code: "rate_limit_exceeded" }],
    [529, { type: "overloaded_error", message: "SECRET" }, { status: 503, code: "server_is_overloaded" }],
    [
      400,
      { message: "prompt is too long: 9 tokens > 8 maximum" },
      { status: 400, code: "context_length_exceeded" },
    ],
    [401, { type: "authentication_error", message: "SECRET" }, { status: 502, code: "server_error" }],
  ]) {
    const { ask } = gateway("anthropic", [() => Response.json({ type: "error", error }, { status })]);
    for (const stream of [true, false])
      await assert.rejects(ask({}, stream), { ...expected, message: /^(?!.*SECRET)/ });
  }
});

test("a later failure has the delay in the words that Codex reads", async () => {
  const error = { code: "rate_limit_exceeded", message: "SECRET. Please try again in 1.5s." };
  const { fetch } = gateway("openai-chat", [sse(chat.text("Half"), { error })]);
  const body = JSON.stringify({ model: "m", input: "Hi", stream: true });
  const init = { method: "POST", headers: { "content-type": "application/json" }, body };
  const frames = (await (await fetch("http://127.0.0.1/v1/responses", init)).text()).trim().split("data: ");
  const { type, response } = JSON.parse(frames.at(-1));
  assert.deepEqual([type, response.status, response.error.code], ["response.failed", "failed", error.code]);
  assert.match(response.error.message, /^(?!.*SECRET).* Please try again in 2s\.$/);
});
