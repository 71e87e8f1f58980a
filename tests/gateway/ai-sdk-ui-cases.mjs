// What the class behind useChat must do against a handler. It runs with each major release of the AI SDK.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler, decodeRequest, runTools, ToolExecutionResultMessage, toResponse } from "llmweave";
import { gemini, responses, sse } from "../support/wire.mjs";
import {
  assertAnswersComeBack,
  calling,
  DONE,
  FOUND,
  fetchOf,
  IMAGE,
  MCP_CALL,
  MCP_REQUEST,
  PAGES,
  responseOf,
  resultsIn,
  SEARCH,
  saying,
  scripted,
  serverOf,
  thinking,
  turn,
} from "./page-support.mjs";

const format = "ai-sdk-ui";
const partOf = (chat, id) =>
  chat.messages.flatMap(({ parts }) => parts).find(({ toolCallId }) => toolCallId === id);

function paying() {
  const paid = [];
  return { paid, pay: { name: "pay", needsApproval: true, execute: (args) => `Paid ${paid.push(args)}.` } };
}

export function testChatClass(ai) {
  function chatOf({ fetch }) {
    const state = {
      status: "ready",
      messages: [],
      snapshot: (value) => structuredClone(value),
      pushMessage: (message) => state.messages.push(structuredClone(message)),
      popMessage: () => state.messages.pop(),
      replaceMessage: (index, message) => state.messages.splice(index, 1, structuredClone(message)),
    };
    return new (class extends ai.AbstractChat {})({
      state,
      transport: new ai.DefaultChatTransport({ fetch }),
    });
  }

  /** What the page then holds must be what the AI SDK would load from a database. */
  async function send(chat, text) {
    await chat.sendMessage(text && { text });
    assert.ifError(chat.error);
    await ai.validateUIMessages({ messages: chat.messages });
  }

  const decide = (chat, id, approved, reason) =>
    chat.addToolApprovalResponse({ id: partOf(chat, id).approval.id, approved, reason });

  test("every fixture comes back from the page as its provider gave it", () =>
    assertAnswersComeBack(format, async (response) => {
      const chat = chatOf({ fetch: async () => response });
      await send(chat, "Hi");
      return chat.messages;
    }));

  const PDF = { inlineData: { mimeType: "application/pdf", data: "JVBERg==", displayName: "a.pdf" } };
  const LINK = { fileData: { mimeType: "image/png", fileUri: "https://example.com/a.png" } };
  for (const [name, [value, output]] of Object.entries({
    text: ["4", "4"],
    JSON: [
      { content: [{ type: "text", text: "mine" }], n: 1 },
      { content: [{ type: "text", text: "mine" }], n: 1 },
    ],
    null: [null, null],
    "other text for the model": [
      new ToolExecutionResultMessage({ id: "a", text: "One row.", output: [7] }),
      [7],
    ],
    "an image with a value": Array(2).fill({
      content: [
        { type: "text", text: "A map." },
        { type: "image", ...IMAGE.inlineData },
      ],
      structuredContent: { n: 1 },
    }),
    files: [
      ["Look:", IMAGE, PDF, LINK],
      {
        content: [
          { type: "text", text: "Look:" },
          { type: "image", ...IMAGE.inlineData },
          {
            type: "file",
            mediaType: "application/pdf",
            url: "data:application/pdf;base64,JVBERg==",
            filename: "a.pdf",
          },
          { type: "file", mediaType: "image/png", url: "https://example.com/a.png" },
        ],
      },
    ],
  })) {
    test(`a result is a value in the page, and the same again for the model: ${name}`, async () => {
      const server = serverOf(
        format,
        [turn(calling("a", "f")), DONE, DONE],
        [{ name: "f", execute: () => value }],
      );
      const chat = chatOf(server);
      await send(chat, "Hi");
      assert.deepEqual(partOf(chat, "a").output, output);
      await send(chat, "More");
      assert.deepEqual(server.sent[2].messages.slice(0, 3), server.sent[1].messages);
    });
  }

  test("an invalid call keeps its place, and the call after it its signature", async () => {
    const call = (id, name, thoughtSignature) => ({ functionCall: { id, name, args: {} }, thoughtSignature });
    const done = sse(gemini([{ text: "Done." }], "STOP"));
    const replies = [sse(gemini([call("a", "made_up", "QQ=="), call("b", "f", "Qg==")], "STOP")), done, done];
    const server = serverOf(format, replies, [{ name: "f", execute: () => ({ n: 1 }) }], "gemini");
    const chat = chatOf(server);
    await send(chat, "Hi");
    assert.deepEqual(
      [partOf(chat, "a").state, partOf(chat, "b").state],
      ["output-error", "output-available"],
    );
    await send(chat, "More");
    assert.deepEqual(server.sent[2].contents.slice(0, 3), server.sent[1].contents);
  });

  test("a call whose arguments end in half an emoji can be approved", async () => {
    const { paid, pay } = paying();
    const chat = chatOf(serverOf(format, [turn(calling("a", "pay", { note: "😀\ud83d" })), DONE], [pay]));
    await send(chat, "Hi");
    await decide(chat, "a", true);
    await send(chat);
    assert.deepEqual(paid, [{ note: "😀\ufffd" }]);
  });

  test("a call of a tool that the provider defines is a value in the page, and can be approved", async () => {
    const action = { type: "exec", command: ["ls"] };
    const replies = [responseOf({ type: "local_shell_call", id: "sh", call_id: "a", action }), responseOf()];
    const { paid, pay } = paying();
    const tools = [{ ...pay, name: "local_shell", kind: "custom" }];
    const chat = chatOf(serverOf(format, replies, tools, "openai-responses"));
    await send(chat, "Hi");
    assert.deepEqual(partOf(chat, "a").input, action);
    await decide(chat, "a", true);
    await send(chat);
    assert.deepEqual(paid, [JSON.stringify(action)]);
  });

  test("an approved call runs while a tool of the page still waits", async () => {
    const { paid, pay } = paying();
    const server = serverOf(
      format,
      [turn(calling("a", "pay"), calling("b", "ask")), DONE],
      [pay, { name: "ask" }],
    );
    const chat = chatOf(server);
    await send(chat, "Hi");
    await decide(chat, "a", true);
    await send(chat);
    assert.deepEqual([partOf(chat, "a").output, server.sent.length], ["Paid 1.", 1]);
    await chat.addToolOutput({
      tool: "ask",
      toolCallId: "b",
      state: "output-error",
      errorText: "No answer.",
    });
    await send(chat);
    assert.deepEqual(
      [paid.length, resultsIn(server.sent[1])],
      [
        1,
        [
          ["Paid 1.", false],
          ["No answer.", true],
        ],
      ],
    );
  });

  for (const approved of [undefined, true, false]) {
    test(`the user writes again after an approval that is ${approved}, and the call never runs`, async () => {
      const { paid, pay } = paying();
      const server = serverOf(format, [turn(calling("a", "pay")), DONE], [pay]);
      const chat = chatOf(server);
      await send(chat, "Hi");
      if (approved !== undefined) await decide(chat, "a", approved);
      await send(chat, "Forget it.");
      assert.deepEqual([paid, resultsIn(server.sent[1]).map(([, isError]) => isError)], [[], [true]]);
      assert.equal(chat.lastMessage.parts.at(-1).text, "Done.");
    });
  }

  test("through toResponse, which has not seen the request, a message goes on and is not doubled", async () => {
    const { model } = scripted([turn(calling("a", "pay")), DONE]);
    const tools = [paying().pay];
    const chat = chatOf({
      async fetch(_, { body }) {
        const { messages } = decodeRequest(body, { format }).request;
        return toResponse(runTools(model, { messages, tools }), { format });
      },
    });
    await send(chat, "Hi");
    await decide(chat, "a", false);
    await send(chat);
    assert.deepEqual([chat.messages.length, partOf(chat, "a").state], [2, "output-denied"]);
  });

  test("a message has the server's id, and a regenerated one another", async () => {
    const runs = [];
    const { model } = scripted([DONE, DONE]);
    const answer = ({ request: { messages } }) =>
      runs[runs.push(runTools(model, { messages, tools: [] })) - 1];
    const chat = chatOf({ fetch: fetchOf(createHandler({ format, answer })) });
    await send(chat, "Hi");
    assert.equal(chat.lastMessage.id, runs[0].messages()[0].id);
    await chat.regenerate();
    assert.deepEqual([chat.messages.length, chat.lastMessage.id], [2, runs[1].messages()[0].id]);
  });

  test("a provider's search shows, also if its result comes with the next request", async () => {
    const server = serverOf(
      format,
      [turn(SEARCH, calling("a", "ask")), turn(FOUND, saying("Ash.")), DONE],
      [{ name: "ask" }],
    );
    const chat = chatOf(server);
    await send(chat, "Hi");
    await chat.addToolOutput({ tool: "ask", toolCallId: "a", output: "Yes." });
    await send(chat);
    const { type, providerExecuted, input, output } = partOf(chat, "s1");
    assert.deepEqual(
      [type, providerExecuted, input, output],
      ["tool-web_search", true, { query: "ash" }, PAGES],
    );
    await send(chat, "More");
    assert.deepEqual(
      server.sent[2].messages.map(({ content }) => content.map(({ type }) => type).join()),
      ["text", "server_tool_use,tool_use", "tool_result", "web_search_tool_result,text", "text"],
    );
  });

  test("a provider's search that failed is an error in the page", async () => {
    const failed = [
      { ...FOUND[0], content: { type: "web_search_tool_result_error", error_code: "unavailable" } },
    ];
    const chat = chatOf(serverOf(format, [turn(SEARCH, failed, saying("No."))]));
    await send(chat, "Hi");
    assert.equal(partOf(chat, "s1").state, "output-error");
  });

  for (const approved of [true, false]) {
    test(`a provider's own request for approval is answered with ${approved}`, async () => {
      const done = responses.message("Done.");
      const replies = [
        responseOf(MCP_REQUEST),
        responseOf(...(approved ? [MCP_CALL] : []), done),
        responseOf(done),
      ];
      const server = serverOf(format, replies, [], "openai-responses");
      const chat = chatOf(server);
      await send(chat, "Hi");
      const { state, toolName, input } = partOf(chat, "mcpr_1");
      assert.deepEqual([state, toolName, input], ["approval-requested", "search", { q: "ash" }]);
      await decide(chat, "mcpr_1", approved);
      await send(chat);
      assert.equal(partOf(chat, "mcpr_1").state, approved ? "output-available" : "output-denied");
      await send(chat, "More");
      const response = { type: "mcp_approval_response", approval_request_id: "mcpr_1", approve: approved };
      for (const { input } of server.sent.slice(1))
        assert.deepEqual(input.slice(1, 3), [MCP_REQUEST, response]);
    });
  }

  test("after a cut stream the page has an error, the usage so far, and a chat that can go on", async () => {
    const whole = turn(thinking("Hm.", "SIGNED"), calling("a", "pay", { to: "Oslo" }));
    const { paid, pay } = paying();
    const server = serverOf(format, [whole.slice(0, whole.indexOf("Oslo")), DONE], [pay]);
    const chat = chatOf(server);
    await chat.sendMessage({ text: "Hi" });
    assert.deepEqual([chat.status, chat.lastMessage.metadata.usage.inputTokens], ["error", 12]);
    await send(chat, "Again");
    assert.deepEqual([paid, chat.lastMessage.parts.at(-1).text], [[], "Done."]);
  });
}
