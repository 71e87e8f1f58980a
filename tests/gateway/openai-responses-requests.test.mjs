import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decodeRequest, encodeRequest } from "llmweave";
import { call, format, output, tool, translate, user } from "./openai-responses-support.mjs";

const sample = (name) =>
  JSON.parse(readFileSync(new URL(`../c/requests/openai-responses-${name}.json`, import.meta.url), "utf8"));
const text = (text, more) => ({ type: "input_text", text, ...more });
const image = { type: "input_image", image_url: "data:image/png;base64,QUJD" };

test("its own API gets a request back as it was", () => {
  const request = sample("everything");
  assert.deepEqual(translate(request, format), { body: request, warnings: [] });
});

test("numbers stay exact", () => {
  const body = '{"model":"m","input":"Hi","temperature":0.10,"novelty":12345678901234567890}';
  const { request } = decodeRequest(body, { format });
  assert.match(encodeRequest(request, { dialect: format }).body, /:0\.10,.*:12345678901234567890}/);
});

test("another API gets the settings, and a warning for each that it lacks", () => {
  const schema = { type: "object", properties: {}, required: [], additionalProperties: false };
  const { body, warnings } = translate(
    {
      instructions: "Be brief.",
      input: [{ type: "message", id: "msg_1", role: "developer", content: [text("Rules.")] }, user("Hi")],
      tools: [tool("f", { description: "Does.", parameters: schema }), { type: "web_search" }],
      tool_choice: { type: "function", name: "f" },
      parallel_tool_calls: false,
      temperature: 0.5,
      top_p: 0.9,
      max_output_tokens: 99,
      reasoning: { effort: "low", summary: "auto" },
      text: { format: { type: "json_schema", name: "tree", schema, strict: true }, verbosity: "low" },
      store: false,
    },
    "openai-chat",
  );
  assert.deepEqual(body, {
    model: "m",
    messages: [{ role: "system", content: "Be brief." }, { role: "system", content: "Rules." }, user("Hi")],
    tools: [{ type: "function", function: { name: "f", description: "Does.", parameters: schema } }],
    tool_choice: { type: "function", function: { name: "f" } },
    parallel_tool_calls: false,
    temperature: 0.5,
    top_p: 0.9,
    max_completion_tokens: 99,
    reasoning_effort: "low",
    response_format: { type: "json_schema", json_schema: { name: "tree", schema, strict: true } },
  });
  assert.deepEqual(
    warnings.map((warning) => /"(.*)"/.exec(warning)[1]),
    ["web_search", "summary", "verbosity"],
  );
});

test("adjacent items are one answer, and parallel results one message", () => {
  const input = [
    user("Hi"),
    { type: "reasoning", summary: [{ type: "summary_text", text: "Hm." }], encrypted_content: "OPENAI" },
    { role: "assistant", content: "" },
    { role: "assistant", content: [{ type: "output_text", text: "Wait.", parsed: null }] },
    call("a.1"),
    call("b", "f", { arguments: '{"n":1}', parsed_arguments: { n: 1 } }),
    output("b", "two"),
    output("a.1", [text("one"), image]),
  ];
  const [, answer, results, more] = translate({ input }, "anthropic").body.messages;
  const { id } = answer.content[1];
  assert.match(id, /^[\w-]+$/);
  assert.deepEqual(answer.content, [
    { type: "text", text: "Wait." },
    { type: "tool_use", id, name: "f", input: {} },
    { type: "tool_use", id: "b", name: "f", input: { n: 1 } },
  ]);
  const picture = { type: "image", source: { type: "base64", media_type: "image/png", data: "QUJD" } };
  assert.deepEqual(results.content, [
    { type: "tool_result", tool_use_id: id, content: [{ type: "text", text: "one" }, picture] },
    { type: "tool_result", tool_use_id: "b", content: "two" },
  ]);
  assert.equal(more, undefined);
});

test("a bare list of items is a history", () => {
  const file = (more) => ({ type: "input_file", ...more });
  const files = [file({ filename: "a.txt", file_data: "QUJD" }), file({ file_url: "https://example.com/a" })];
  const drawn = { type: "image_generation_call", id: "ig_1", result: "QUJD", output_format: "webp" };
  const { request, stream } = decodeRequest([user(files), drawn, call("a"), output("a")], { format });
  const [question, answer, result] = JSON.parse(JSON.stringify(request)).messages;
  assert.deepEqual(question.parts, [
    { inlineData: { mimeType: "text/plain", data: "QUJD", displayName: "a.txt" } },
    { fileData: { mimeType: "application/pdf", fileUri: "https://example.com/a" } },
  ]);
  assert.deepEqual(answer.parts[0].inlineData, { mimeType: "image/webp", data: "QUJD" });
  assert.deepEqual([result.role, result.id, result.text, stream], ["tool", "a", "ok", false]);
});

test("a late developer's message keeps its place, and its image gains no role", () => {
  const input = [user("Hi"), { role: "developer", content: [text("Late."), image] }];
  const { messages } = translate({ input }, "openai-chat").body;
  assert.deepEqual(
    messages.map(({ role }) => role),
    ["user", "system", "user"],
  );
  assert.equal(messages[2].content[0].type, "image_url");
});

test("tools that the input declares are declared to another API, once", () => {
  const { tools, messages } = translate(sample("everything"), "anthropic").body;
  assert.deepEqual(
    tools.map(({ name }) => name.replace(/_[0-9a-f]{8}$/, "")),
    ["f", "patch", "goals_get", "tool_search", "functions_exec", "goals_set"],
  );
  assert.match(tools[1].description, /start: "a"/);
  const blocks = messages.flatMap(({ content }) => content);
  const resultOf = (id) => blocks.find(({ tool_use_id }) => tool_use_id === id).content;
  assert.deepEqual(blocks.find(({ id }) => id === "c3").input, { query: "goal" });
  assert.equal(resultOf("c3"), "Now among your tools:\ngoals\n- get\n- set");
  assert.equal(blocks.find(({ id }) => id === "c4").name, "shell");
  assert.match(resultOf("c4"), /"stdout":"a.txt"/);
  assert.equal(blocks.at(-1).text, "A task.");
});

test("calls with no tools, as Codex sends to compact, are still a history", () => {
  const input = [
    user("Hi"),
    { type: "custom_tool_call", call_id: "a", name: "patch", input: "*** A" },
    { type: "custom_tool_call_output", call_id: "a", output: "Done." },
    user("Summarise."),
  ];
  const { body } = translate({ input, tools: [], tool_choice: "auto" }, "anthropic");
  assert.deepEqual(body.messages[1].content[0].input, { input: "*** A" });
  assert.deepEqual([body.tools, body.tool_choice], [undefined, undefined]);
});

test("only the allowed tools reach an API that has no such list", () => {
  const tool_choice = { type: "allowed_tools", mode: "required", tools: [{ type: "function", name: "a" }] };
  const request = { input: "Hi", tools: [tool("a"), tool("b")], tool_choice };
  const { body: other, warnings } = translate(request, "anthropic");
  assert.deepEqual([other.tools.map(({ name }) => name), other.tool_choice], [["a"], { type: "any" }]);
  assert.doesNotMatch(warnings.join(), /tool_choice/);
  const own = translate(request, format).body;
  assert.deepEqual([own.tools, own.tool_choice], [request.tools, tool_choice]);
});

test("the allowed tools also hold in namespaces and in items of the input", () => {
  const group = (name, ...names) => ({
    type: "namespace",
    name,
    description: "",
    tools: names.map((each) => tool(each)),
  });
  const allowed = [
    { type: "function", name: "a" },
    { type: "namespace", name: "all" },
  ];
  const request = {
    input: [{ type: "additional_tools", role: "developer", tools: [tool("late")] }, user("Hi")],
    tools: [group("some", "a", "b"), group("all", "c"), group("none", "d")],
    tool_choice: { type: "allowed_tools", mode: "auto", tools: allowed },
  };
  const { tools } = translate(request, "anthropic").body;
  assert.deepEqual(
    tools.map(({ name }) => name.slice(0, -9)),
    ["some_a", "all_c"],
  );
  const own = translate(request, format).body;
  assert.deepEqual(own.tools, request.tools);
  assert.deepEqual(own.input[0], request.input[0]);
});

test("what only OpenAI has stored goes to OpenAI, and is refused for others", () => {
  const reference = { type: "item_reference", id: "fc_1" };
  for (const [request, fix] of [
    [{ input: [user("Hi"), reference, output("a")] }, /item_reference.*store: false/],
    [{ input: [user("Hi"), call("a"), reference, output("a")] }, /item_reference/],
    [{ input: [{ type: "compaction", encrypted_content: "X" }, user("Hi")] }, /compaction/],
    [{ input: [output("a")], previous_response_id: "resp_1" }, /previous_response_id.*whole history/],
    [{ input: [user("Hi")], conversation: "conv_1" }, /conversation/],
    [{ input: [user("Hi")], prompt: { id: "pmpt_1" } }, /prompt/],
  ]) {
    assert.throws(() => translate(request, "gemini"), fix);
    const { input, ...rest } = translate(request, format).body;
    assert.deepEqual(
      { input: new Set(input), ...rest },
      { model: "m", ...request, input: new Set(request.input) },
    );
  }
  assert.throws(() => translate({ input: [{ id: "msg_1" }, user("Hi")] }, "gemini"), /item_reference/);
});

test("a bad request is refused with its place", () => {
  for (const [request, message] of [
    [{ input: undefined }, /needs "input"/],
    [{ input: 7 }, /input must be a string or a list/],
    [{ input: [] }, /at least one message/],
    [{ input: [7] }, /input\[0\] must be an object/],
    [{ input: [{ role: "tool", content: "Hi" }] }, /input\[0\]\.role must be user/],
    [{ input: [{ role: "user" }] }, /input\[0\] needs "content"/],
    [{ input: [user([{ type: "input_image" }])] }, /input\[0\]\.content\[0\] needs "image_url"/],
    [{ input: [{ role: "assistant", content: [7] }] }, /input\[0\]\.content\[0\] must be an object/],
    [{ input: [call(undefined)] }, /input\[0\] needs "call_id"/],
    [{ input: [call("a", "f", { arguments: {} })] }, /input\[0\]\.arguments must be a string/],
    [{ tools: [{ type: "function", function: { name: "f" } }] }, /tools\[0\] needs a name/],
    [{ tools: [tool("f"), tool("f")] }, /Two tools are called "f"/],
    [{ tools: [{ type: "namespace", name: "n" }] }, /tools\[0\] needs "tools"/],
    [{ tools: [tool("f")], tool_choice: "any" }, /tool_choice must be auto/],
    [{ tools: [tool("f")], tool_choice: { type: "function", name: "g" } }, /not among the tools/],
    [{ text: { format: { type: "json_schema" } } }, /text\.format needs "schema"/],
    [{ max_output_tokens: 0 }, /max_output_tokens must be a positive/],
  ])
    assert.throws(() => decodeRequest({ input: "Hi", ...request }, { format }), {
      kind: "invalid_request",
      message,
    });
});
