// Markup that is a call only if the right text follows it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createParser, parseResponse, readStream, toResponse } from "llmweave";
import { chat, claude, sse } from "../support/wire.mjs";
import { answerTo, callsOf, FORECAST, readBothWays, SYNTAXES } from "./support.mjs";

const TOOLS = { toolTags: [FORECAST] };
const BOTH = { ...TOOLS, thinkTags: true };
const CALL = ["forecast", { city: "Oslo" }];
const HERMES = SYNTAXES.Hermes([CALL]);
const OBJECT = '{"name":"forecast","parameters":{"city":"Oslo"}}';
const LIST = "[forecast(city='Oslo')]";

function outcome(text, options) {
  const answer = readBothWays(text, options);
  return [answer.thinking, answer.text, callsOf(answer)];
}

const assertIsText = (text, options) => assert.deepEqual(outcome(text, options), [undefined, text, []]);

test("in every syntax, a call that ends the answer follows thinking that never closed", () => {
  for (const write of Object.values(SYNTAXES)) {
    const thinking = `Maybe ${HERMES}? No.\n`;
    const text = `${thinking}${write([CALL, CALL])}\n`;
    assert.deepEqual(outcome(`<think>${text}`, BOTH), [thinking, undefined, [CALL, CALL]]);
    assert.deepEqual(outcome(text, { ...TOOLS, thinkTags: "open" }), [thinking, undefined, [CALL, CALL]]);
    assert.deepEqual(outcome(`<think>${text}`, TOOLS), [undefined, `<think>${thinking}`, [CALL, CALL]]);
  }
});

test("any other call in thinking is thinking", () => {
  for (const thinking of [`${HERMES} Or not.`, `\`\`\`\n${HERMES}`, `> ${HERMES}`, HERMES.slice(0, 50)])
    assert.deepEqual(outcome(`<think>${thinking}`, BOTH), [thinking, undefined, []]);
  assert.deepEqual(callsOf(answerTo([`<think>${HERMES}`], BOTH, "length")), []);
  const open = "<function=forecast><parameter=city>Rome";
  assert.deepEqual(outcome(`<think>${open}</think>${SYNTAXES.Qwen([CALL])}`, BOTH), [
    open,
    undefined,
    [CALL],
  ]);
});

test("thinking that is left as text protects a call too", () => {
  const tags = [
    ["<think>", "</think>"],
    ["[THINK]", "[/THINK]"],
    ["<think><thought></thought>", "</think>"],
    ["<|channel|>analysis<|message|>", "<|end|>"],
  ];
  for (const [open, close] of tags) {
    const thinking = `${open}\n${HERMES}\n${close}\n`;
    assertIsText(thinking, TOOLS);
    assertIsText(`Well. ${thinking}`, BOTH);
    assert.deepEqual(outcome(`${thinking}${HERMES}Done.`, TOOLS), [undefined, `${thinking}Done.`, [CALL]]);
  }
});

test("a thinking tag that is only mentioned loses no call", () => {
  assert.deepEqual(outcome(`It has <think> tags.\n${HERMES}`, BOTH)[2], [CALL]);
  assert.deepEqual(outcome(`It has \`<think>\` tags.\n${HERMES}Done.`, BOTH)[2], [CALL]);
});

test("a bare call is the whole answer, and names an offered tool", () => {
  const typed = `{"type":"function",${OBJECT.slice(1)}`;
  for (const text of [OBJECT, typed, `{"type":"function","function":${OBJECT}}`, `[${OBJECT}]`, LIST]) {
    assert.deepEqual(outcome(`<think>Hm</think>\n${text}\n`, BOTH), ["Hm", "\n", [CALL]]);
    for (const other of [
      `So:\n${text}`,
      `${text} is one.`,
      `    ${text}`,
      text.replace("forecast", "remove"),
    ])
      assertIsText(other, TOOLS);
    assertIsText(text, { toolTags: true });
  }
  assertIsText("[forecast(city='Oslo'), remove()]", TOOLS);
  assertIsText('{"name":"forecast"}', TOOLS);
  assertIsText('{"name":"forecast","description":"Rain?","parameters":{"type":"object"}}', TOOLS);
});

test("a sentence that mentions tags loses nothing", () => {
  for (const text of [
    "It goes between <tool_call> and </tool_call> tags.",
    "Qwen writes <function=name> <parameter=key> and then the value.\n\nThat is all.",
    'It begins <tool_call>{"name":"f","arguments":{"a":" and goes on.',
    "[TOOL_CALLS]name[ARGS] comes before the JSON.",
    "<|python_tag|> marks call(s), and functools[0] is no list.",
  ])
    assertIsText(text, { toolTags: true });
});

test("in a sentence, a call that comes to its end is one", () => {
  assert.deepEqual(outcome(`I call ${HERMES} now.`, TOOLS), [undefined, "I call  now.", [CALL]]);
  assert.deepEqual(callsOf(answerTo([`I call ${HERMES.slice(0, 55)}`], TOOLS, "length")), [["forecast"]]);
});

test("an example in quotation marks, brackets or emphasis is text", () => {
  for (const example of [HERMES, "<function=forecast><parameter=city>", "[TOOL_CALLS]forecast[ARGS]{"]) {
    for (const [open, close] of ['""', "''", "()", "[]", ["**", "**"], "__"])
      assertIsText(`Write ${open}${example}${close} to call.`, TOOLS);
  }
  assert.deepEqual(outcome(`**Looking**${HERMES}`, TOOLS), [undefined, "**Looking**", [CALL]]);
});

test("calls that end the answer may follow a closing fence on its line", () => {
  const code = "I will run:\n```sh\nls\n```";
  for (const write of Object.values(SYNTAXES))
    assert.deepEqual(outcome(code + write([CALL, CALL]), TOOLS), [undefined, code, [CALL, CALL]]);
  for (const text of [`${code}${HERMES}\n\`\`\``, `\`\`\`\`\n\`\`\`${HERMES}`, `> ~~~\n> ~~~${HERMES}`])
    assertIsText(text, TOOLS);
});

test("a model's closing tokens are no text", () => {
  for (const text of [
    `${LIST}<|eot|>`,
    `<|python_start|>${LIST}<|python_end|><|eom|>`,
    `<|tool_call|>[${OBJECT}]<|/tool_call|>`,
    SYNTAXES["DeepSeek V3"]([CALL]).replace("<｜tool▁call▁end｜>", ""),
  ])
    assert.deepEqual(outcome(text, TOOLS), [undefined, undefined, [CALL]]);
});

test("every syntax is text when it is quoted", () => {
  for (const write of Object.values(SYNTAXES)) {
    const call = write([CALL]);
    const quotings = [`\`\` ${call.replaceAll("\n", " ")} \`\``, `~~~\n${call}\n~~~`];
    for (const text of [...quotings, call.replace(/^/gm, "> "), call.replace(/^/gm, "    ")])
      assertIsText(`Like so:\n\n${text}\n`, BOTH);
  }
});

test("a backtick with no partner does not pair with one after a call", () => {
  const call = SYNTAXES.Qwen([["forecast", { city: "a\n\nb" }]]);
  const rest = ` or \`${HERMES}\``;
  assert.deepEqual(outcome(`I\`ll.${call}${rest}`, TOOLS).slice(1), [
    `I\`ll.${rest}`,
    [["forecast", { city: "a\n\nb" }]],
  ]);
});

test("a paragraph is not searched for a backtick's partner without end", () => {
  // Each escaped run opens a span of one backtick, which no run of two closes.
  const { toolCalls } = readBothWays(`\\\`\`.${HERMES}`.repeat(100), TOOLS);
  assert.equal(toolCalls.length, 32);
});

test("a hold is decided by the answer, not by its first block", () => {
  const block = (index, text) => [claude.text(index, text), claude.close(index)];
  const read = (...texts) =>
    parseResponse(
      sse(claude.start, ...texts.flatMap((text, i) => block(i, text)), claude.finish("end_turn")),
      TOOLS,
    );
  assert.deepEqual(callsOf(read(LIST)), [CALL]);
  assert.equal(read(LIST, " is one.").text, `${LIST} is one.`);
  assert.equal(read(`\`${HERMES}`, "`").text, `\`${HERMES}\``);
});

test("text that is released after its block has closed still reaches a relay's client", async () => {
  const text = `So \`${HERMES}\``;
  const body = sse(claude.start, claude.text(0, text), claude.close(0), claude.finish("end_turn"));
  for (const format of ["llmweave", "openai-chat", "openai-responses", "anthropic", "gemini"]) {
    const relayed = await toResponse(readStream(body, TOOLS), { format });
    assert.equal((await readStream(relayed).final()).text, text, format);
  }
});

test("text goes on streaming once the doubt is over", () => {
  for (const deltas of [
    ["`", HERMES, "` a"],
    ["<think>", HERMES, " No."],
    ['{"na', 'me":"An', 'n"'],
  ]) {
    const parser = createParser(BOTH);
    const chunks = deltas.flatMap((delta) => parser.push(chat.texts(delta)));
    parser.close();
    const shown = chunks.map(({ text, thinking }) => text ?? thinking ?? "").join("");
    assert.equal(shown, deltas.join("").replace("<think>", ""));
  }
});

test("what is held counts against the limits", () => {
  const filler = Array(50).fill("a".repeat(100));
  for (const start of [`\`${HERMES}`, "[forecast(city='", "<think><function=forecast><parameter=city>"]) {
    const parser = createParser({ ...BOTH, limits: { maxContentBytes: 2000 } });
    assert.equal(parser.push(chat.texts(start, ...filler)).at(-1).error?.kind, "limit");
    parser.close();
  }
});
