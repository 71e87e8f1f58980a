// The details of an answer that must go back, and those that must not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DIALECTS } from "./rules.mjs";
import { answer, block, call, encode, png, result, thought, user } from "./support.mjs";

const chatAnswer = (...parts) =>
  encode("openai-chat", { messages: [user, answer("openai-chat", ...parts)] }).body.messages[1];

test("Chat: empty thinking goes back under its key, and elsewhere needs no warning", () => {
  assert.equal(chatAnswer(thought(""), call("a")).reasoning_content, "");
  assert.equal(chatAnswer(call("a")).reasoning_content, undefined);
  assert.deepEqual(
    encode("anthropic", { messages: [user, answer("openai-chat", thought(""), call("a")), result("a")] })
      .warnings,
    [],
  );
});

test("Chat: thinking goes back in its own tags, or from a channel as reasoning_content", () => {
  const sent = (providerKey) => chatAnswer(thought("Hm.", { providerKey }), { text: "A" });
  for (const tag of ["think", "thinking", "thought"])
    assert.deepEqual(sent(`<${tag}>`), { role: "assistant", content: `<${tag}>Hm.</${tag}>A` });
  for (const channel of ["<|channel>thought", "<|channel|>analysis"])
    assert.deepEqual(sent(channel), { role: "assistant", content: "A", reasoning_content: "Hm." });
});

test("Chat: Mistral's thinking keeps its signature", () => {
  const { content } = chatAnswer(thought("Hm.", { providerKey: "content", thoughtSignature: "S" }), {
    text: "A",
  });
  assert.deepEqual(content[0], {
    type: "thinking",
    thinking: [{ type: "text", text: "Hm." }],
    signature: "S",
  });
});

test("a discarded part goes to no dialect, nor does the result of a discarded call", () => {
  const discarded = true;
  const fallback = { type: "fallback", from: { model: "a" }, to: { model: "b" } };
  const parts = [
    thought("OLD", { thoughtSignature: "OLD", discarded }),
    { invalidFunctionCall: { id: "OLD", name: "f", argsText: "{}" }, discarded },
    block(fallback),
    { text: "A" },
    { text: "OLD", discarded },
  ];
  const messages = [user, answer("anthropic", ...parts), result("OLD"), user];
  for (const dialect of DIALECTS) {
    const { json, warnings } = encode(dialect, { messages });
    assert.doesNotMatch(json, /OLD/);
    assert.match(warnings[0], /^messages\[1\]: .* discarded/);
  }
  assert.deepEqual(encode("anthropic", { messages }).body.messages[1].content, [
    fallback,
    { type: "text", text: "A" },
  ]);
});

test("Anthropic: a compaction goes back whole, and a result repeats its call's toolset", () => {
  const compaction = { type: "compaction", content: "S", encrypted_content: "E" };
  const parts = [block(compaction), call("a", "f", { providerFields: '{"toolset_name":"computer"}' })];
  const { messages } = encode("anthropic", {
    messages: [user, answer("anthropic", ...parts), result("a")],
  }).body;
  assert.deepEqual(messages[1].content[0], compaction);
  assert.deepEqual(
    [messages[1].content[1].toolset_name, messages[2].content[0].toolset_name],
    ["computer", "computer"],
  );
});

test("Anthropic: with a thread, a result needs no call", () => {
  const { body } = encode("anthropic", { messages: [result("a")] }, { extraBody: { thread: { id: "t" } } });
  assert.deepEqual(body.messages, [
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "ok" }] },
  ]);
});

test("Gemini: an image among the thoughts stays a thought", () => {
  const parts = [{ ...png, thought: true }, { text: "A" }];
  const messages = [user, answer("gemini", ...parts), user];
  assert.deepEqual(encode("gemini", { messages }).body.contents[1].parts, parts);
  assert.doesNotMatch(encode("ollama", { messages }).json, /QUJD/);
});
