// What a run stores, on its way back to a provider: labels, endings and approvals.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AiMessage,
  ChatRequest,
  encodeRequest,
  messageFromJSON,
  SystemMessage,
  ToolExecutionResultMessage,
  UserMessage,
} from "llmweave";
import { overloaded, sse } from "../support/wire.mjs";
import { calls, claudeBegins, resultFor, runOf } from "./support.mjs";

const DIALECTS = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "gemini",
  "gemini-interactions",
  "bedrock",
  "ollama",
  "cohere",
];
const encode = (messages, dialect) =>
  encodeRequest(new ChatRequest({ modelName: "m", maxOutputTokens: 9, messages }), { dialect });
const question = new UserMessage("Weather?");
const asksForTool = new AiMessage({ toolCalls: [{ id: "a", name: "f", arguments: "{}" }] });

const chatWith = ({ id, metadata }) => [
  new SystemMessage({ text: "Be brief.", id, metadata }),
  new UserMessage({ text: "Weather?", id, metadata }),
  new AiMessage({ parts: asksForTool.parts, id, metadata }),
  new ToolExecutionResultMessage({ id: "a", text: "Sunny", metadata }),
];

test("id and metadata are frozen copies, which storing and builders keep", () => {
  const metadata = { tags: ["x"] };
  const messages = chatWith({ id: "row-1", metadata });
  metadata.tags.push("later");
  for (const message of messages) {
    assert.deepEqual(
      [message.id, message.metadata],
      [message.role === "tool" ? "a" : "row-1", { tags: ["x"] }],
    );
    assert.ok(Object.isFrozen(message.metadata.tags));
    assert.deepEqual(
      [messageFromJSON(JSON.stringify(message)), message.toBuilder().build()],
      [message, message],
    );
  }
});

for (const dialect of DIALECTS) {
  test(`${dialect}: id and metadata are never sent`, () => {
    const labelled = chatWith({ id: "row-1", metadata: { text: "private", role: "user" } });
    assert.deepEqual(encode(labelled, dialect), encode(chatWith({}), dialect));
  });

  test(`${dialect}: the model is sent what a failed run had shown`, async () => {
    const run = runOf([calls("a"), resultFor("a"), claudeBegins("Half") + sse(overloaded)], {
      throwOnError: false,
    });
    await run.final();
    const { body } = encode([question, ...run.messages(), question], dialect);
    assert.match(body, /Wait\..*Sunny.*Half/);
    assert.doesNotMatch(body, /ending/);
  });

  test(`${dialect}: a user's yes is not the call's result, and a no is`, () => {
    const withAnswers = (...answers) => encode([question, asksForTool, ...answers], dialect);
    const answer = (members) => new ToolExecutionResultMessage({ id: "a", ...members });
    assert.deepEqual(withAnswers(answer({ approved: true }), resultFor("a")), withAnswers(resultFor("a")));
    assert.deepEqual(withAnswers(answer({ approved: true })), withAnswers());
    assert.deepEqual(
      withAnswers(answer({ approved: true, text: "Sunny" })).body,
      withAnswers(resultFor("a")).body,
    );
    assert.match(withAnswers(answer({ approved: false })).body, /The tool was not run\./);
    assert.match(withAnswers(answer({ approved: false, text: "Too dear" })).body, /Too dear/);
  });
}
