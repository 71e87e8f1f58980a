import assert from "node:assert/strict";
import { test } from "node:test";
import { createModel, createParser, encodeRequest, parseResponse, ToolSpecification } from "llmweave";
import { z } from "zod";
import { chat, claude, gemini, lines, sse } from "../support/wire.mjs";
import { answerTo, callsOf, FORECAST, readBothWays, SYNTAXES } from "./support.mjs";

const ANY = { toolTags: true };
const CALL = ["forecast", { city: "Oslo" }];
const HERMES = SYNTAXES.Hermes([CALL]);
const qwen = (args) => SYNTAXES.Qwen([["forecast", args]]);

test("without the option, markup is text", () => {
  for (const options of [{}, { thinkTags: true }, { toolTags: [] }])
    assert.equal(answerTo([HERMES], options).text, HERMES);
});

const BODIES = {
  "openai-responses": sse(
    { type: "response.output_text.delta", output_index: 0, delta: HERMES },
    { type: "response.output_text.done", output_index: 0, text: HERMES },
    { type: "response.completed", response: { output: [{ content: [{ text: HERMES }] }] } },
  ),
  anthropic: sse(claude.start, claude.text(0, HERMES), claude.close(0), claude.finish("end_turn")),
  gemini: sse(
    gemini([{ text: HERMES.slice(0, 5), thoughtSignature: "s" }]),
    gemini([{ text: HERMES.slice(5) }], "STOP"),
  ),
  bedrock: { output: { message: { content: [{ text: HERMES }] } }, stopReason: "end_turn" },
  ollama: lines({ message: { content: HERMES }, done: true }),
  cohere: { message: { content: [{ text: HERMES }] }, finish_reason: "COMPLETE" },
};

for (const [dialect, body] of Object.entries(BODIES)) {
  test(`one scanner serves ${dialect}`, () => {
    const answer = parseResponse(body, { ...ANY, dialect });
    assert.deepEqual(
      [answer.text, callsOf(answer), answer.finishKind],
      [undefined, [CALL], "TOOL_EXECUTION"],
    );
  });
}

const TEXTS = {
  "inline code": `Write \`${HERMES}\`.`,
  "inline code in two backticks": `Write \`\` \` ${qwen({})} \`\`.`,
  "a fence": `Like so:\n\`\`\`xml\n\n${qwen({})}\n\`\`\`\n`,
  "a fence of tildes": `~~~\n${HERMES}\n~~~`,
  "a fence inside a longer one": `\`\`\`\`\n\`\`\`\n${HERMES}\n\`\`\`\n\`\`\`\``,
  "a tag with prose after it": "The <tool_call> tag and [TOOL_CALLS] mark calls.",
  "an object that is no call": '<tool_call>{"city":"Oslo"}</tool_call>',
  "an object that is not JSON": "<tool_call>{name: forecast}</tool_call>",
  "an object that never closes": '<tool_call>{"a":1 and so on',
  "the start of a tag at the end": "a <function=forec",
  "a fence with another's opening in it": `\`\`\`md\n\`\`\`xml\n${HERMES}\n\`\`\``,
  "a mention of a function's tag": 'Qwen writes <function=name> and Ant <invoke name="build"> there.',
  "dots for a name": "Wrap it as <tool_call>...</tool_call>.",
  "a closing tag alone": "</tool_call> [1] <b>",
};

for (const [name, text] of Object.entries(TEXTS)) {
  test(`${name} is text`, () => {
    for (const deltas of [[text], [...text]]) {
      const answer = answerTo(deltas, ANY);
      assert.deepEqual([answer.text, callsOf(answer)], [text, []]);
    }
  });
}

const JSON_ARGS = '{"city":"Oslo"}';
const OBJECT = `{"name":"forecast","arguments":${JSON_ARGS}}`;
const dsml = (mark, wrapper) =>
  `<${mark}${wrapper}>\n<${mark}invoke name="forecast">\n<${mark}parameter name="city" string="true">Oslo</${mark}parameter>\n</${mark}invoke>\n</${mark}${wrapper}>`;

const VARIANTS = {
  "Hermes with args": `<tool_call>{"name":"forecast","args":${JSON_ARGS}}</tool_call>`,
  "Hermes with parameters": `<tool_call>{"name":"forecast","parameters":${JSON_ARGS}}</tool_call>`,
  "Hermes in a list": `<tool_call>[${OBJECT}]</tool_call>`,
  "Hermes in <tool_calls>": `<tool_calls>\n${HERMES}\n</tool_calls>`,
  "a list in <tool_calls>": `<tool_calls>[${OBJECT}]</tool_calls>`,
  "Qwen with no </parameter>":
    "<tool_call>\n<function=forecast>\n<parameter=city>\nOslo\n</function>\n</tool_call>",
  "DSML with spaces": dsml("｜DSML｜ ", "calls"),
  "DSML with double bars": dsml("‖DSML‖", "tool_calls"),
  "DSML with JSON": `<｜DSML｜invoke name="forecast">\n${JSON_ARGS}\n</｜DSML｜invoke>`,
  "Kimi with no index": `<|tool_call_section_begin|><|tool_call_begin|>functions.forecast<|tool_call_argument_begin|>${JSON_ARGS}<|tool_call_end|><|tool_call_section_end|>`,
  "Phi-4": `functools[${OBJECT}]`,
  "Llama's built-in tool": '<|python_tag|>forecast.call(city="Oslo")<|eom_id|>',
  "LFM2 with JSON": `<|tool_call_start|>[${OBJECT}]<|tool_call_end|>`,
  "Harmony that begins with its recipient": ` to=functions.forecast<|channel|>commentary json<|message|>${JSON_ARGS}`,
  "Mistral with one object": `[TOOL_CALLS]${OBJECT}`,
  "Harmony in the analysis channel": `<|channel|>analysis to=functions.forecast code<|message|>${JSON_ARGS}<|call|>`,
};

for (const [name, text] of Object.entries(VARIANTS)) {
  test(`${name} is a call`, () => {
    for (const deltas of [[text], [...text]]) {
      const answer = answerTo(deltas, ANY);
      assert.deepEqual([answer.text, callsOf(answer)], [undefined, [CALL]]);
    }
  });
}

test("a value that is not closed ends at the next parameter or call", () => {
  const text = "<function=f>\n<parameter=a>\n1\n<parameter=b>\n2\n</function>\n<function=g></function>";
  assert.deepEqual(callsOf(answerTo([text], ANY)), [
    ["f", { a: "1", b: "2" }],
    ["g", {}],
  ]);
});

test("a call counts again after code", () => {
  for (const code of ["`a` ", "```\na\n```\n", "```a``` ", "One ` alone.\n\n"])
    assert.deepEqual(callsOf(answerTo([code, HERMES], ANY)), [CALL], code);
});

test("markup in thinking is thinking", () => {
  const answer = answerTo([`<think>${HERMES}</think>No.`], { ...ANY, thinkTags: true });
  assert.deepEqual([answer.thinking, callsOf(answer)], [HERMES, []]);
});

test("broken markup is an invalid call, never a repaired one", () => {
  for (const text of [
    '<tool_call>{"name":"forecast","arguments":{"a":{"b":1}}</tool_call>',
    '<tool_call>{"name":"forecast","arguments":{"a":1,}}</tool_call>',
    '<tool_call>{"name":"forecast","city":"Oslo"}</tool_call>',
    '<tool_call>{"name":"forecast","parameters":{"city":"Os',
    "<|channel|>commentary to=functions.forecast<|message|>Oslo, please<|call|>",
    "<function=forecast><parameter=city>Oslo</function>",
    "<function=forecast><parameter=city>a</parameter>b</parameter></function>",
  ])
    assert.deepEqual(callsOf(answerTo([text], ANY)), [["forecast"]], text);
});

test("only what may become a tag is held back, and arguments stream", () => {
  const parser = createParser(ANY);
  const push = (text) =>
    parser
      .push(chat.texts(text))
      .map((chunk) => chunk.text ?? chunk.partialToolCall?.partialArguments ?? "!")
      .join("");
  const steps = [
    "a <",
    "b. <to",
    "ol_call><function=forecast><parameter=city>Os",
    "lo</param",
    "eter></function>",
  ];
  assert.deepEqual(steps.map(push), ["a ", "<b. ", '{"city":"Os', "lo", '"}!']);
  parser.close();
});

test("with specifications, only those tools are called", () => {
  for (const write of Object.values(SYNTAXES)) {
    const text = write([["delete_all", { sure: "yes" }]]);
    assert.equal(answerTo([text], { toolTags: [FORECAST] }).text, text);
    assert.deepEqual(callsOf(answerTo([write([CALL])], { toolTags: [FORECAST] })), [CALL]);
  }
});

test("an offered tool may have any name", () => {
  for (const write of Object.values(SYNTAXES)) {
    for (const name of ["trees:find", "a/b c", "天气"]) {
      const toolTags = [{ name: "trees" }, { name }];
      assert.deepEqual(callsOf(readBothWays(write([[name, { a: "b" }]]), { toolTags })), [
        [name, { a: "b" }],
      ]);
    }
  }
});

test("a tool that was sent under an alias, or as a function for free text, is changed back", async () => {
  const toolSpecifications = [
    { ...FORECAST, namespace: "weather" },
    { name: "patch", kind: "custom" },
  ];
  const fetch = async (_, { body }) => {
    const [alias, patch] = (await new Response(body).json()).tools.map((tool) => tool.function.name);
    assert.notEqual(alias, "forecast");
    return new Response(
      chat.answer(
        ...SYNTAXES.Qwen([
          [alias, { days: "3" }],
          [patch, { input: '+ "a"\n' }],
        ]),
      ),
    );
  };
  const model = createModel({
    provider: "llama.cpp",
    dialect: "openai-chat",
    modelName: "m",
    fetch,
    toolTags: true,
  });
  const { toolCalls } = await model({ messages: [{ role: "user", text: "Hi" }], toolSpecifications }).final();
  assert.deepEqual(
    toolCalls.map(({ namespace, name, argsText, invalid }) => [namespace, name, argsText, invalid]),
    [
      ["weather", "forecast", '{"days":3}', undefined],
      [undefined, "patch", '+ "a"\n', undefined],
    ],
  );
});

test("with specifications, values have their schemas' types", () => {
  const text = qwen({ city: "12", days: "3", hourly: "True", code: "007", units: '["C", 1]', more: "4" });
  assert.deepEqual(callsOf(answerTo([text], { toolTags: [FORECAST] })), [
    ["forecast", { city: "12", days: 3, hourly: true, code: "007", units: ["C", 1], more: "4" }],
  ]);
  assert.equal(answerTo([text], ANY).toolCalls[0].args.days, "3");
  assert.equal(answerTo([qwen({ days: "a few" })], { toolTags: [FORECAST] }).toolCalls[0].args.days, "a few");
  const digits = "12345678901234567890";
  assert.equal(
    answerTo([qwen({ days: digits })], { toolTags: [FORECAST] }).toolCalls[0].argsText,
    `{"days":${digits}}`,
  );
});

test("a value of an enum of strings is a string", () => {
  const tool = { name: "forecast", parameters: { properties: { days: { enum: ["1", "7"] } } } };
  assert.equal(answerTo([qwen({ days: "7" })], { toolTags: [tool] }).toolCalls[0].args.days, "7");
});

test("a specification may have a Standard Schema, and be of any size", () => {
  const tool = { name: "forecast", parameters: z.object({ days: z.int().describe("é".repeat(50_000)) }) };
  for (const each of [tool, new ToolSpecification(tool)])
    assert.deepEqual(answerTo([qwen({ days: "3" })], { toolTags: [each] }).toolCalls[0].args, { days: 3 });
});

test("a call that the server also parsed comes once, and any other call too", () => {
  const markup = chat.texts(qwen({ city: "Oslo", days: "3" }));
  const parsed = (args) =>
    sse(chat.call(0, "a", "forecast", args.slice(0, 9)), chat.call(0, "", "", args.slice(9)));
  const count = (...pieces) => parseResponse(pieces.join("") + chat.end(), ANY).toolCalls.length;
  const same = parsed('{"days": 3, "city": "\\u004fslo"}');
  assert.deepEqual([count(markup, same), count(same, markup)], [1, 1]);
  const other = parsed('{"days": 4, "city": "Oslo"}');
  assert.deepEqual([count(markup, other), count(other, markup), count(markup, markup)], [2, 2, 2]);
});

test("a call of the same name that is no repeat gets a part of its own", () => {
  const parsed = sse(chat.call(0, "a", "forecast", '{"city":"Rome"}'));
  const read = (...pieces) => parseResponse(chat.texts("Hi") + pieces.join("") + chat.end(), ANY);
  const rome = ["forecast", { city: "Rome" }];
  assert.deepEqual(callsOf(read(chat.texts(HERMES), parsed)), [CALL, rome]);
  const answer = read(parsed, chat.texts(HERMES));
  assert.deepEqual([answer.text, callsOf(answer)], ["Hi", [rome, CALL]]);
  assert.deepEqual(callsOf(read(parsed, chat.texts(HERMES.slice(0, -20)))), [rome, ["forecast"]]);
});

test("a repeat is known whatever its values' types and escapes", () => {
  const parsed = sse(chat.call(0, "a", "forecast", '{"hourly":true,"units":["\\u00e9",1]}'));
  const markup = chat.texts(qwen({ hourly: "True", units: '["é", 1]' }));
  assert.equal(parseResponse(markup + parsed + chat.end(), ANY).toolCalls.length, 1);
});

test("a snapshot that still has the markup does not repeat the call", () => {
  const message = { content: `Wait.${HERMES}` };
  const body =
    chat.texts("Wait.", HERMES) + sse({ choices: [{ delta: {}, message, finish_reason: "stop" }] });
  assert.deepEqual(callsOf(parseResponse(body, ANY)), [CALL]);
});

test("the call goes back as a structured one", () => {
  const answer = answerTo(["Wait.", HERMES], ANY);
  const { id } = answer.toolCalls[0];
  const messages = [{ role: "user", text: "Hi" }, answer, { role: "tool", id, text: "Rain." }];
  const { body } = encodeRequest({ modelName: "m", messages }, { dialect: "openai-chat" });
  assert.deepEqual(JSON.parse(body).messages[1], {
    role: "assistant",
    content: "Wait.",
    tool_calls: [{ id, type: "function", function: { name: "forecast", arguments: '{"city":"Oslo"}' } }],
  });
});

test("what is held counts against the limits", () => {
  const filler = Array(50).fill("a".repeat(100));
  for (const start of ['<tool_call>{"a":"', "<function=forecast><parameter=days>"]) {
    const options = { toolTags: [FORECAST], limits: { maxContentBytes: 2000 } };
    assert.equal(answerTo([start, ...filler], options).error?.kind, "limit");
  }
});

test("a wrong option is misuse", () => {
  assert.throws(() => answerTo([], { toolTags: ["forecast"] }), { name: "TypeError", message: /toolTags/ });
  assert.throws(() => answerTo([], { thinkTags: "closed" }), { name: "TypeError", message: /open/ });
});
