import assert from "node:assert/strict";
import { test } from "node:test";
import {
  AiMessage,
  encodeRequest,
  LlmError,
  LlmResponse,
  parseResponse,
  SystemMessage,
  ToolExecutionResultMessage,
  UserMessage,
} from "llmweave";
import { awsFrames } from "../support/aws-frames.mjs";
import { ACCEPTABLE_ID, DIALECTS, readHistory } from "./rules.mjs";

const user = new UserMessage("Hi");
const result = (id, text = "ok", more = {}) => new ToolExecutionResultMessage({ id, text, ...more });
const calling = (...ids) =>
  new AiMessage({ toolCalls: ids.map((id) => ({ id, name: "f", arguments: "{}" })) });
const fromItems = (...output) => parseResponse({ object: "response", status: "completed", output });
const fromBlocks = (...content) => parseResponse({ type: "message", stop_reason: "end_turn", content });
const fromChat = (message, options) =>
  parseResponse({ choices: [{ message, finish_reason: "stop" }] }, options);

function encode(dialect, messages, { modelName = "m", extraBody } = {}) {
  const toolSpecifications = [{ name: "f" }];
  return encodeRequest(
    { modelName, messages: [user, ...messages], toolSpecifications },
    { dialect, extraBody },
  );
}

function send(dialect, messages, options) {
  const { body, warnings } = encode(dialect, messages, options);
  return { ...readHistory(dialect, body), json: body, warnings };
}

const cut = parseResponse(
  `data: {"choices":[{"delta":{"content":"So","tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{\\"x\\":"}}]}}]}\n\n`,
);

for (const dialect of DIALECTS) {
  test(`${dialect}: a 19-digit id keeps its digits`, () => {
    const answer = parseResponse(
      '{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f","args":{"id":1234567890123456789}}}]},"finishReason":"STOP"}]}',
    );
    const { json } = send(dialect, [
      LlmResponse.fromJSON(JSON.stringify(answer)),
      result(answer.toolCalls[0].id),
    ]);
    assert.match(json, /:1234567890123456789}/);
  });

  test(`${dialect}: a half-read call is left out, or sent with {} if it was answered`, () => {
    const dropped = send(dialect, [cut, user]);
    assert.deepEqual([dropped.calls, dropped.said], [[], "So"]);
    assert.deepEqual(dropped.warnings, ['messages[1]: An invalid or unfinished call of "f" was left out.']);
    const { calls, warnings } = send(dialect, [cut, result("a", "bad JSON", { isError: true })]);
    assert.deepEqual([calls[0].args, calls[0].result.isError, warnings.length], [{}, true, 1]);
  });

  test(`${dialect}: results follow their calls, an unanswered call fails, and a stray result goes`, () => {
    const { calls, warnings } = send(dialect, [
      calling("a", "b", "c"),
      result("c", "C"),
      user,
      result("z"),
      result("a", ""),
      result("c"),
    ]);
    assert.deepEqual(
      calls.map(({ result }) => (result.isError ? "failed" : result.text)),
      ["", "failed", "C"],
    );
    assert.deepEqual(warnings, [
      'messages[1]: A call of "f" had no result, so it was given an error result.',
      'messages[4]: The result for "z" was left out: the answer before it has no such call.',
      'messages[6]: The result for "c" was left out: the answer before it has no such call.',
    ]);
  });

  test(`${dialect}: ids are made acceptable, and stay the same as the history grows`, () => {
    const ids = ["functions.f:0", "x".repeat(200), "same", "same"];
    const turn = [calling(...ids), ...ids.map((id, index) => result(id, `${index}`))];
    const { calls } = send(dialect, [...turn, ...turn]);
    for (const { call } of calls) assert.match(call, ACCEPTABLE_ID[dialect]);
    assert.equal(calls.map(({ result }) => result.text).join(""), "01230123");
    assert.deepEqual(calls.slice(0, 4), send(dialect, turn).calls);
  });

  test(`${dialect}: the text of fromError is never the model's`, () => {
    for (const error of [new Error("secret"), new LlmError("secret", { kind: "network" })]) {
      const { json, warnings } = send(dialect, [LlmResponse.fromError(error), user]);
      assert.doesNotMatch(json, /secret/);
      assert.deepEqual(warnings, ["messages[1]: The message was left out: it has nothing to send."]);
    }
  });
}

test("a result without an id answers by the tool's name", () => {
  const { calls, warnings } = send("anthropic", [
    calling("a", "b"),
    result(null, "1", { toolName: "f" }),
    result(null, "2", { toolName: "f" }),
  ]);
  assert.deepEqual([calls.map(({ result }) => result.text), warnings], [["1", "2"], []]);
});

test("Mistral's models, on any server, get ids of nine letters or digits", () => {
  const { calls } = send("openai-chat", [calling("toolu_01", "abcDEF123")], { modelName: "mistral-large" });
  assert.match(calls.map(({ call }) => call).join(" "), /^[a-z\d]{9} abcDEF123$/);
});

test("Gemini: each signature stays on its part, and made-up ids stay at home", () => {
  const parts = [
    { text: "Hm.", thought: true },
    { text: "A", thoughtSignature: "S1" },
    { text: "B" },
    { functionCall: { name: "f", args: {} }, thoughtSignature: "S2" },
    { functionCall: { name: "f", args: { a: 1 } } },
    { text: "", thoughtSignature: "S3" },
  ];
  const answer = parseResponse({ candidates: [{ content: { parts }, finishReason: "STOP" }] });
  assert.deepEqual(send("gemini", [answer]).body.contents[1], { role: "model", parts });
});

test("Gemini 3 gets a stand-in signature on a foreign answer's first call", () => {
  const count = (dialect, modelName) =>
    send(dialect, [calling("a", "b")], { modelName }).json.split("skip_thought").length - 1;
  assert.deepEqual(
    [
      count("gemini", "gemini-3-pro"),
      count("openai-chat", "gemini-3-pro"),
      count("gemini", "gemini-2.5-pro"),
      count("openai-chat", "gpt-5"),
    ],
    [1, 1, 0, 0],
  );
});

test("Chat: thinking goes back the way that it came", () => {
  const details = [
    { type: "reasoning.text", index: 0, text: "a", signature: "S" },
    { type: "reasoning.summary", index: 1, summary: "b" },
    { type: "reasoning.encrypted", index: 2, data: "D" },
  ];
  for (const message of [
    { content: "Hi", reasoning_content: "a" },
    { content: "Hi", reasoning: "a" },
    { content: "Hi", reasoning_details: details },
    {
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "a" }] },
        { type: "text", text: "Hi" },
      ],
    },
    { content: "<think>a</think>Hi" },
    { content: "Hi", extra_content: { google: { thought_signature: "S" } } },
    { content: "", refusal: "No." },
    {
      content: null,
      tool_calls: [{ id: "functions.f:0", type: "custom", custom: { name: "f", input: "ls -l" } }],
    },
  ]) {
    const { body } = send("openai-chat", [fromChat(message, { thinkTags: true })]);
    assert.deepEqual(body.messages[1], { role: "assistant", ...message });
  }
});

const reasoning = {
  type: "reasoning",
  id: "rs_1",
  encrypted_content: "E",
  summary: ["a", "b"].map((text) => ({ type: "summary_text", text })),
};
const message = {
  type: "message",
  id: "msg_1",
  role: "assistant",
  status: "completed",
  phase: "commentary",
  content: [
    { type: "output_text", text: "A", annotations: [] },
    { type: "refusal", refusal: "No." },
  ],
};

test("Responses: a refusal goes back in its message", () => {
  assert.deepEqual(send("openai-responses", [fromItems(message)]).body.input[1], message);
});

test("Responses: output items go back as they came", () => {
  const items = [
    reasoning,
    { ...message, content: message.content.slice(0, 1) },
    { type: "web_search_call", id: "ws_1", status: "completed" },
    { type: "image_generation_call", id: "ig_1", status: "completed", result: "AAAA" },
    { type: "custom_tool_call", id: "ctc_1", call_id: "a", name: "f", input: "ls -l" },
    {
      type: "apply_patch_call",
      id: "apc_1",
      call_id: "b",
      status: "completed",
      operation: { type: "delete_file", path: "a" },
    },
    { type: "shell_call", id: "sh_1", call_id: "c", action: { commands: ["ls"] } },
    { type: "shell_call", id: "sh_2", call_id: "d", action: { commands: ["ls"] } },
  ];
  const own = { type: "shell_call_output", call_id: "d", output: [] };
  const { body, warnings } = send("openai-responses", [
    fromItems(...items),
    result("a"),
    result("b"),
    result("c"),
    result("d", JSON.stringify(own)),
  ]);
  assert.deepEqual(warnings, []);
  assert.deepEqual(body.input.slice(1), [
    ...items,
    { type: "custom_tool_call_output", call_id: "a", output: "ok" },
    { type: "apply_patch_call_output", call_id: "b", status: "completed", output: "ok" },
    {
      type: "shell_call_output",
      call_id: "c",
      output: [{ stdout: "ok", stderr: "", outcome: { type: "exit", exit_code: 0 } }],
    },
    own,
  ]);
  assert.deepEqual(send("anthropic", [fromItems(items[4])]).calls[0].args, { input: "ls -l" });
});

test("Responses: reasoning goes only with its own follower, and unstored only if encrypted", () => {
  const types = (answer, extraBody) =>
    send("openai-responses", [answer, user], { extraBody })
      .body.input.slice(1, -1)
      .map(({ type }) => type);
  const plain = { ...reasoning, encrypted_content: null };
  assert.deepEqual(types(fromItems(message, reasoning)), ["message"]);
  assert.deepEqual(types(fromItems(plain, message)), ["reasoning", "message"]);
  assert.deepEqual(types(fromItems(plain, message), { store: false }), ["message"]);
  const computer = { type: "computer_call", id: "cu_1", call_id: "a", action: { type: "wait" } };
  assert.deepEqual(types(fromItems(reasoning, computer)), ["function_call", "function_call_output"]);
});

test("Responses: with previous_response_id, a result needs no call", () => {
  const { body, warnings } = encodeRequest(
    { modelName: "m", messages: [result("a")] },
    { dialect: "openai-responses", extraBody: { previous_response_id: "r" } },
  );
  assert.deepEqual(
    [JSON.parse(body).input, warnings],
    [[{ type: "function_call_output", call_id: "a", output: "ok" }], []],
  );
});

test("Anthropic: a server's call goes back unless the user spoke before its result", () => {
  const text = { type: "text", text: "Searching." };
  const use = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} };
  const found = { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] };
  const paused = fromBlocks(text, use);
  const answerIn = (...later) => send("anthropic", [paused, ...later]).body.messages[1].content;
  assert.deepEqual(answerIn(), [text, use]);
  assert.deepEqual(answerIn(fromBlocks(found), user), [text, use, found]);
  assert.deepEqual(answerIn(user), [text]);
});

test("Anthropic and Bedrock: no blank text, and no white space at the very end", () => {
  for (const dialect of ["anthropic", "bedrock"]) {
    const { said } = send(dialect, [
      new AiMessage("\n"),
      user,
      new AiMessage("A \n"),
      user,
      new AiMessage("B \n"),
    ]);
    assert.equal(said, "A \nB");
  }
});

test("Claude's signatures from inside Bedrock's frames serve both dialects", () => {
  const content = [
    { type: "thinking", thinking: "Hm.", signature: "S" },
    { type: "text", text: "Hi" },
  ];
  const answer = parseResponse(
    awsFrames(
      `chunk ${JSON.stringify({ type: "message_start", message: { content } })}\nchunk {"type":"message_stop"}`,
    ),
  );
  assert.deepEqual(send("anthropic", [answer]).body.messages[1].content, content);
  assert.deepEqual(send("bedrock", [answer]).body.messages[1].content, [
    { reasoningContent: { reasoningText: { text: "Hm.", signature: "S" } } },
    { text: "Hi" },
  ]);
});

test("a late system message keeps its place, as a user's marked text where the API has no such role", () => {
  for (const dialect of DIALECTS) {
    const { json, warnings } = send(dialect, [new SystemMessage("Late"), user]);
    const isMarked = /anthropic|gemini|bedrock/.test(dialect);
    assert.ok(json.indexOf("Hi") < json.indexOf("Late"), dialect);
    assert.deepEqual([json.includes("<system-message>"), warnings.length], [isMarked, Number(isMarked)]);
  }
});
