import assert from "node:assert/strict";
import { test } from "node:test";
import { AiMessage, ChatRequest, encodeRequest, SystemMessage, UserMessage } from "llmweave";
import { encode, png, thought, user } from "./support.mjs";

const named = (warnings) => warnings.map((warning) => warning.split('"')[1]);

test("a database row's id and metadata never throw", () => {
  const cycle = {};
  cycle.self = cycle;
  for (const Class of [SystemMessage, UserMessage, AiMessage]) {
    assert.equal(new Class({ text: "A", id: 7 }).id, "7");
    for (const metadata of ["x", [1], { count: 1n }, cycle]) {
      const message = new Class({ text: "A", id: {}, metadata });
      assert.deepEqual([message.id, message.metadata], [undefined, undefined]);
      assert.deepEqual(named(encode("openai-chat", { messages: [message] }).warnings), ["id", "metadata"]);
    }
  }
});

test("a stored request keeps a reasoning or cache that is not ours, and does not send it", () => {
  for (const own of [{ reasoning: "high" }, { reasoning: { effort: "great" } }, { cache: true }]) {
    const stored = { ...new ChatRequest({ modelName: "m", messages: [user] }).toJSON(), ...own };
    assert.deepEqual(ChatRequest.fromJSON(stored).toJSON(), stored);
    for (const request of [stored, ChatRequest.fromJSON(stored)]) {
      const { body, warnings } = encodeRequest(request, { dialect: "anthropic" });
      assert.deepEqual([body, named(warnings)], [encode("anthropic").json, Object.keys(own)]);
    }
    assert.throws(() => encode("anthropic", own), TypeError);
  }
});

test("text that replaces a plain message's text parts has a warning", () => {
  const warningsOf = (message) => encode("openai-chat", { messages: [message] }).warnings;
  for (const more of [{ role: "user" }, { role: "assistant" }, { role: "user", llmweave: 1 }])
    assert.match(
      warningsOf({ text: "A", parts: [{ text: "B" }], ...more }).join(),
      /^messages\[0\]: "text" replaced/,
    );
  assert.deepEqual(warningsOf({ role: "user", text: "A", parts: [png] }), []);
  const parts = [thought("Hm."), { text: "A" }, { text: "B" }];
  assert.deepEqual(warningsOf({ ...new AiMessage({ parts, dialect: "openai-chat" }) }), []);
});

test("a plain answer may have its parts under content, as in C", () => {
  const parts = [{ text: "A" }];
  const sent = (more) =>
    encode("anthropic", { messages: [user, { role: "assistant", cache: true, ...more }] });
  assert.deepEqual(sent({ content: { parts } }), sent({ parts }));
  for (const content of ["A", null, parts]) assert.throws(() => sent({ content }), /is no message/);
});

test("an unknown member of the second argument is misuse", () => {
  assert.throws(() => encode("openai-chat", {}, { providor: "ollama" }), /no option "providor"/);
});

test("the marks of a stored call are not taken for unknown members", () => {
  const part = { functionCall: { id: "c", name: "f" }, withheld: true, approvalToken: "T" };
  const messages = [user, { role: "assistant", parts: [part] }, { role: "tool", id: "c", text: "No." }];
  assert.deepEqual(encode("openai-chat", { messages }).warnings, []);
});
