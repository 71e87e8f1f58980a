import assert from "node:assert/strict";
import { test } from "node:test";
import { DIALECTS, readHistory } from "./rules.mjs";
import { answer, block, call, encode, png, result, user } from "./support.mjs";

const pdf = { inlineData: { mimeType: "application/pdf", data: "UERG" } };
const loop = (...results) => ({
  messages: [user, answer(undefined, ...results.map(({ id }) => call(id))), ...results],
  toolSpecifications: [{ name: "f" }],
});

test("where a tool cannot be chosen by name, it is the only one sent", () => {
  for (const server of ["cohere", "ollama", "openai-chat llama.cpp"]) {
    const { body, warnings } = encode(server, {
      toolSpecifications: [{ name: "f" }, { name: "g" }],
      toolChoice: { name: "g" },
    });
    assert.deepEqual(
      body.tools.map((tool) => tool.function.name),
      ["g"],
    );
    assert.equal(body.tool_choice?.toLowerCase(), server === "ollama" ? undefined : "required");
    assert.match(warnings[0], /Only the tool "g"/);
  }
});

test("where strict is one switch, every tool must ask for it", () => {
  for (const [dialect, mark] of [
    ["gemini", /VALIDATED/],
    ["gemini-interactions", /validated/],
    ["cohere", /strict_tools/],
  ]) {
    const outcome = (strict) => {
      const { json, warnings } = encode(dialect, {
        toolSpecifications: [
          { name: "f", strict: true },
          { name: "g", strict },
        ],
      });
      return [mark.test(json), warnings.length];
    };
    assert.deepEqual(
      [outcome(true), outcome(false)],
      [
        [true, 0],
        [false, 1],
      ],
    );
  }
});

test("a made-up name goes back in a legal form, in the call and in its result", () => {
  for (const dialect of DIALECTS.filter((name) => name !== "ollama")) {
    for (const name of ["open file<|x|>", "é", "f".repeat(65)]) {
      const { json, warnings } = encode(dialect, {
        messages: [user, answer(dialect, call("a", name)), result("a")],
      });
      for (const [, sent] of json.matchAll(/"name":"(.*?)"/g)) assert.match(sent, /^[\w-]{1,64}$/);
      assert.match(warnings[0], /with a name that/);
    }
  }
});

test("a declared name stays as it is, with a warning where it is not legal", () => {
  const request = {
    messages: [user, answer(undefined, call("a", "fs.open")), result("a")],
    toolSpecifications: [{ name: "fs.open" }],
  };
  for (const [dialect, warningCount] of [
    ["bedrock", 1],
    ["gemini", 0],
  ]) {
    const { json, warnings } = encode(dialect, request);
    assert.deepEqual([readHistory(dialect, json).calls[0].name, warnings.length], ["fs.open", warningCount]);
  }
});

test("a result's parts keep their order", () => {
  const { body } = encode(
    "anthropic",
    loop(result("a", { text: "A", parts: [png, "B", pdf], isError: true })),
  );
  const [{ content, is_error }] = body.messages[2].content;
  assert.deepEqual(
    [content.map((part) => part.text ?? part.type), is_error],
    [["A", "image", "B", "document"], true],
  );
});

test("text parts are the result's text in every dialect", () => {
  for (const dialect of DIALECTS) {
    const { json, warnings } = encode(
      dialect,
      loop(result("a", { text: undefined, parts: ["A", { text: "B" }] })),
    );
    assert.deepEqual([readHistory(dialect, json).calls[0].result.text, warnings], ["A\n\nB", []]);
  }
});

test("files that no result can hold follow all the results, in one turn of the user's", () => {
  const { body, warnings } = encode(
    "openai-chat",
    loop(result("a", { parts: [png] }), result("b", { parts: [png] })),
  );
  assert.deepEqual(
    body.messages.map(({ role }) => role),
    ["user", "assistant", "tool", "tool", "user"],
  );
  assert.equal(body.messages[4].content.length, 2);
  assert.deepEqual(
    warnings.map((warning) => warning.split(":")[0]),
    ["messages[2]", "messages[3]"],
  );
});

test("Bedrock: documents in results have names of their own, and audio goes beside the result", () => {
  const wav = { inlineData: { mimeType: "audio/wav", data: "V0FW" } };
  const { json, body } = encode(
    "bedrock",
    loop(result("a", { parts: [wav, pdf, pdf] }), result("b", { parts: [pdf, pdf] })),
  );
  assert.equal(new Set(json.match(/file-\d+/g)).size, 4);
  assert.deepEqual(body.messages[2].content.flatMap(Object.keys), ["toolResult", "toolResult", "audio"]);
});

test("Bedrock: only Claude and Nova get a result's status", () => {
  const sent = (modelName) =>
    encode("bedrock", { modelName, ...loop(result("a", { isError: true })) }).body.messages[2].content[0]
      .toolResult;
  assert.deepEqual(sent("mistral.mistral-large-2407-v1:0").content, [{ text: "Error: ok" }]);
  assert.deepEqual(
    ["us.meta.llama3-3-70b", "eu.anthropic.claude-opus-5", "amazon.nova-lite-v1:0"].map(
      (model) => sent(model).status,
    ),
    [undefined, "error", "error"],
  );
});

const clientCall = (type) =>
  answer(
    "openai-responses",
    call("a", type, {
      callKind: "custom",
      providerFields: JSON.stringify({ type: `${type}_call`, id: "i", execution: "client" }),
    }),
  );

test("Responses: a call that the client runs gets the output item of its own type", () => {
  const outputOf = (type, more) =>
    encode("openai-responses", { messages: [user, clientCall(type), result("a", more)] }).body.input[2];
  assert.deepEqual(outputOf("browser"), { type: "browser_call_output", call_id: "a", output: "ok" });
  assert.equal(outputOf("computer", { parts: [png] }).output.image_url, "data:image/png;base64,QUJD");
  const item = { type: "browser_call_output", call_id: "a", pages: [] };
  assert.deepEqual(outputOf("browser", { text: JSON.stringify(item) }), item);
  const stateful = encode(
    "openai-responses",
    { messages: [result("a", { text: JSON.stringify(item) })] },
    { extraBody: { previous_response_id: "r" } },
  );
  assert.deepEqual(stateful.body.input, [item]);
});

test("Responses: a message answers a request for approval", () => {
  const request = {
    type: "mcp_approval_request",
    id: "mcpr_1",
    server_label: "s",
    name: "f",
    arguments: "{}",
  };
  const history = [user, answer("openai-responses", block(request))];
  const response = { type: "mcp_approval_response", approval_request_id: "mcpr_1" };
  const yes = { role: "tool", id: "mcpr_1", approved: true };
  const approved = encode("openai-responses", { messages: [...history, yes] });
  assert.deepEqual(
    [approved.body.input.slice(1), approved.warnings],
    [[request, { ...response, approve: true }], []],
  );
  const denied = encode(
    "openai-responses",
    { messages: [{ ...yes, approved: false, text: "No." }] },
    { extraBody: { previous_response_id: "r" } },
  );
  assert.deepEqual(denied.body.input, [{ ...response, approve: false, reason: "No." }]);
  for (const [dialect, messages] of [
    ["openai-responses", [...history, { ...yes, id: "other" }]],
    ["anthropic", [...history, yes]],
  ]) {
    const { json, warnings } = encode(dialect, { messages });
    assert.doesNotMatch(json, /approval_response/);
    assert.match(warnings.join(), /result for .* was left out/);
  }
});

test("an ordinary call that was not approved has failed", () => {
  const { json } = encode("anthropic", loop({ role: "tool", id: "a", approved: false }));
  assert.deepEqual(readHistory("anthropic", json).calls[0].result, {
    text: "The tool was not run.",
    isError: true,
  });
});

test("a made-up name does not become that of a declared tool", () => {
  const { body } = encode("openai-chat", {
    toolSpecifications: [{ name: "a_b" }, { name: "_a_b" }],
    messages: [user, answer("openai-chat", call("c", "a.b")), result("c")],
  });
  assert.match(body.messages[1].tool_calls[0].function.name, /^a_b_[0-9a-f]{8}$/);
});
