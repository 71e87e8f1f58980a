import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeRequest, encodeRequest } from "llmweave";
import { claudeStream, gateway, translate } from "./anthropic-gemini-support.mjs";

const format = "anthropic";
const to = (dialect, request) => translate(format, request, dialect);
const text = (text, more) => ({ type: "text", text, ...more });
const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });
const use = (id) => ({ type: "tool_use", id, name: "f", input: {} });
const result = (tool_use_id, content = "ok", more = {}) => ({
  type: "tool_result",
  tool_use_id,
  content,
  ...more,
});
const hi = user(text("Hi"));
const f = { name: "f", input_schema: { type: "object", properties: {} } };
const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "QUJD" } };
const cached = { cache_control: { type: "ephemeral" } };

/** The shape of what Claude Code 2.1 sends. */
const AGENT = {
  model: "m",
  max_tokens: 128_000,
  system: [text("x-anthropic-billing-header: cc_version=2.1;"), text("Be brief.", cached)],
  messages: [
    hi,
    { role: "system", content: [text("LATE")], output_config: { effort: "medium" } },
    assistant({ type: "thinking", thinking: "", signature: "SIG" }, use("a")),
    user(result("a", "ok", cached)),
  ],
  tools: [{ ...f, defer_loading: true }],
  metadata: { user_id: "u" },
  thinking: { type: "adaptive", display: "omitted" },
  context_management: { edits: [{ type: "clear_thinking_20251015", keep: "all" }] },
  output_config: { effort: "medium" },
};

test("Chat gets an agent's conversation without its billing line, signature or own fields", () => {
  const { body, warnings } = to("openai-chat", AGENT);
  assert.deepEqual(
    body.messages.map(({ role, content }) => [role, content]),
    [
      ["system", "Be brief."],
      ["user", "Hi"],
      ["system", "LATE"],
      ["assistant", null],
      ["tool", "ok"],
    ],
  );
  assert.equal(body.reasoning_effort, "medium");
  assert.doesNotMatch(JSON.stringify(body), /billing|SIG|defer|user_id|clear_thinking|cache_control/);
  for (const name of ["defer_loading", "metadata", "context_management"])
    assert.ok(
      warnings.some((line) => line.includes(name)),
      name,
    );
});

test("Anthropic gets an agent's own fields only with passThrough, and its cache marks always", async () => {
  for (const passThrough of [true, false]) {
    const { post, sent } = gateway(format, [claudeStream()], { passThrough });
    await (await post("/v1/messages?beta=true", AGENT)).text();
    const [{ system, messages, tools, metadata, thinking }] = sent;
    assert.deepEqual(system, AGENT.system.slice(passThrough ? 0 : 1));
    assert.deepEqual(messages.slice(-2), AGENT.messages.slice(-2));
    assert.deepEqual(
      [tools, metadata, thinking],
      passThrough ? [AGENT.tools, AGENT.metadata, AGENT.thinking] : [[f], undefined, { type: "adaptive" }],
    );
  }
});

for (const [name, members] of Object.entries({
  sampling: { temperature: 0.5, top_p: 0.9, top_k: 4, stop_sequences: ["END"] },
  "a budget": { thinking: { type: "enabled", budget_tokens: 2000 } },
  "thinking with no effort": { thinking: { type: "adaptive" } },
  "an effort with no thinking": { output_config: { effort: "low" } },
  "thinking that is off": { thinking: { type: "disabled" } },
  "a named tool": { tools: [f], tool_choice: { type: "tool", name: "f", disable_parallel_tool_use: true } },
  "a server's tool": {
    tools: [{ type: "web_search_20250305", name: "web_search" }],
    tool_choice: { type: "tool", name: "web_search" },
  },
  files: {
    messages: [
      user(
        image,
        { type: "image", source: { type: "file", file_id: "file_1" } },
        {
          type: "document",
          title: "T",
          source: { type: "url", url: "https://a.example/a.pdf" },
          citations: { enabled: true },
        },
        { type: "document", source: { type: "text", media_type: "text/plain", data: "Ash." } },
      ),
    ],
  },
  "results of each kind": {
    messages: [
      hi,
      assistant(use("a"), use("b")),
      user(result("a", [text("A map."), image]), result("b", "No.", { is_error: true }), text("Go on.")),
    ],
  },
  "a server's blocks": {
    messages: [
      hi,
      assistant(
        { type: "server_tool_use", id: "s", name: "web_search", input: {} },
        { type: "web_search_tool_result", tool_use_id: "s", content: [] },
        text("Ash.", { citations: [{ type: "web_search_result_location", encrypted_index: "E" }] }),
      ),
      hi,
    ],
  },
})) {
  test(`its own dialect gets ${name} back unchanged`, () => {
    const request = { model: "m", max_tokens: 9000, messages: [hi], ...members };
    assert.deepEqual(to(format, request).body, request);
  });
}

test("parallel results stay in one turn, and an image stays in its result", () => {
  const { contents } = to("gemini", {
    messages: [hi, assistant(use("a"), use("b")), user(result("a", [image]), result("b"))],
  }).body;
  assert.deepEqual(
    contents[2].parts.map(({ functionResponse: { id, parts } }) => [id, parts]),
    [
      ["a", [{ inlineData: { mimeType: "image/png", data: "QUJD" } }]],
      ["b", undefined],
    ],
  );
});

test("another provider gets a search result and a compaction's summary as text", () => {
  const found = { type: "search_result", source: "wiki", title: "Ash", content: [text("A tree.")] };
  const { messages } = to("openai-chat", {
    messages: [assistant({ type: "compaction", content: "So far." }, text("Yes.")), user(found)],
  }).body;
  assert.deepEqual(
    messages.map(({ content }) => content),
    ["So far.\n\nYes.", "Ash\nwiki\nA tree."],
  );
});

test("a server's tool, and the choice of it, are left out by name", () => {
  const tools = [f, { type: "web_search_20250305", name: "web_search" }];
  const { body, warnings } = to("openai-chat", {
    messages: [hi],
    tools,
    tool_choice: { type: "tool", name: "web_search" },
  });
  assert.deepEqual([body.tools.length, body.tool_choice], [1, undefined]);
  assert.deepEqual(
    warnings.map((line) => /"(.*)"/.exec(line)[1]),
    ["web_search", "tool_choice"],
  );
});

test("a request that only fills the cache asks for one token", () => {
  const { body, warnings } = to(format, { max_tokens: 0, messages: [hi] });
  assert.deepEqual([body.max_tokens, warnings], [1, ["max_tokens was raised to 1."]]);
});

test("a thread that only Anthropic has stored is refused elsewhere", () => {
  const { request } = decodeRequest({ model: "m", thread: { id: "t" }, messages: [hi] }, { format });
  assert.throws(() => encodeRequest(request, { dialect: "gemini" }), /"thread".*whole history/);
});

for (const [request, message] of [
  [{}, /needs "messages"/],
  [{ messages: [] }, /at least one message/],
  [{ messages: [{ role: "tool", content: "A" }] }, /messages\[0\]\.role must be user, assistant or system/],
  [{ messages: [user({ text: "A" })] }, /messages\[0\]\.content\[0\] needs "type"/],
  [{ messages: [user(use("a"))] }, /content\[0\]\.type is "tool_use"/],
  [{ messages: [hi, assistant({ type: "tool_use", name: "f" })] }, /messages\[1\]\.content\[0\] needs "id"/],
  [{ messages: [user({ type: "image" })] }, /needs "source"/],
  [{ messages: [hi], max_tokens: -1 }, /max_tokens must be a positive integer/],
  [{ messages: [hi], thinking: { type: "enabled" } }, /thinking needs "budget_tokens"/],
  [{ messages: [hi], tools: [f, f] }, /Two tools are called "f"/],
]) {
  test(`a bad request is refused with ${message}`, () => {
    assert.throws(() => decodeRequest(request, { format }), { kind: "invalid_request", message });
  });
}
