import assert from "node:assert/strict";
import { test } from "node:test";
import { encodeRequest, parseResponse } from "llmweave";
import { chat, gemini, sse } from "../support/wire.mjs";
import { answerTo } from "./support.mjs";

const ON = { thinkTags: true };
const OPEN = { thinkTags: "open" };
const ANALYSIS = "<|channel|>analysis<|message|>Hm<|end|>";
const channel = (name) => `<|start|>assistant<|channel|>${name}<|message|>`;

/** [text, options, thinking, answer] */
const CASES = {
  "<thinking>": ["<thinking>Hm</think></thinking>Hi", ON, "Hm</think>", "Hi"],
  "<thought>": [" <thought>Hm</thought>Hi", ON, "Hm", " Hi"],
  "Gemma's channel": ["<|channel>thought\nHm<channel|>Hi", ON, "Hm", "Hi"],
  Seed: ["<seed:think>Hm</think></seed:think>Hi", ON, "Hm</think>", "Hi"],
  Mistral: ["[THINK]Hm[/THINK]Hi", ON, "Hm", "Hi"],
  "an indented tag that begins the answer": ["\t<think>Hm</think>Hi", ON, "Hm", "\tHi"],
  "a tag in indented code": ["a\n\n\t<think>\nb", ON, undefined, "a\n\n\t<think>\nb"],
  Harmony: [`${ANALYSIS}${channel("final")}Hi<|return|>`, ON, "Hm", "Hi"],
  "Harmony, with no end": [`${channel("analysis")}Hm${channel("final")}Hi`, ON, "Hm", "Hi"],
  "Harmony, with a preamble": [
    `${channel("commentary")}So \`<|end|>${ANALYSIS}${channel("final")}Hi`,
    ON,
    "Hm",
    "So `Hi",
  ],
  "a later block, at the start of a line": ["a\n<think>Hm</think>b", ON, "Hm", "a\nb"],
  "a tag in a sentence": ["It writes <think> first.", ON, undefined, "It writes <think> first."],
  "a tag in a fence": ["```\n<think>\n```\nb", ON, undefined, "```\n<think>\n```\nb"],
  "Harmony's tokens in a sentence": ["End with <|end|>.", ON, undefined, "End with <|end|>."],
  "a closing tag alone": ["Hm</think>Hi", ON, undefined, "Hm</think>Hi"],
  open: ["Hm</think>Hi <think>", OPEN, "Hm", "Hi <think>"],
  "open, with the tag after all": ["\n<thinking>Hm</thinking>Hi", OPEN, "Hm", "Hi"],
  "open, and never closed": ["<b>Hm", OPEN, "<b>Hm", undefined],
};

for (const [name, [text, options, ...expected]] of Object.entries(CASES)) {
  test(name, () => {
    for (const deltas of [[text], [...text]]) {
      const answer = answerTo(deltas, options);
      assert.deepEqual([answer.thinking, answer.text], expected);
    }
  });
}

function read(options, ...deltas) {
  const body = sse(
    ...deltas.map(([reasoning_content, content]) => chat.delta({ reasoning_content, content })),
  );
  const { thinking, text } = parseResponse(body + chat.end(), options);
  return [thinking, text];
}

test("thinking that is both in a field and in tags is taken once", () => {
  const expected = ["So be it.", "Hi"];
  assert.deepEqual(read(ON, ["So be it.", "<think>\nSo be it.\n</think>Hi"]), expected);
  assert.deepEqual(read(ON, ["So ", "<think>S"], ["be it.", "o be"], [null, " it.</think>Hi"]), expected);
  assert.deepEqual(read(ON, [null, "<think>So be it.</think>"], ["So be it.", "Hi"]), expected);
  assert.deepEqual(read(OPEN, ["So be ", "So be "], ["it.", "it.</think>Hi"]), expected);
});

test("thinking that only starts alike is kept twice", () => {
  assert.deepEqual(read(ON, ["So be it.", "<think>So "], [null, "what?</think>"]), [
    "So be it.So what?",
    undefined,
  ]);
});

test("open: a server that has taken the thinking out leaves the answer as text", () => {
  assert.deepEqual(read(OPEN, ["Hm", null], [null, "Hi"]), ["Hm", "Hi"]);
});

test("thinking goes back in its tags, or in the field that a template reads", () => {
  const sent = (text) => {
    const messages = [{ role: "user", text: "Hi" }, answerTo([text], ON)];
    return JSON.parse(encodeRequest({ modelName: "m", messages }, { dialect: "openai-chat" }).body)
      .messages[1];
  };
  const seed = "<seed:think>Hm</seed:think>Hi";
  assert.deepEqual(sent(seed), { role: "assistant", content: seed });
  assert.deepEqual(sent("[THINK]Hm[/THINK]Hi"), {
    role: "assistant",
    content: "Hi",
    reasoning_content: "Hm",
  });
});

test("a signed Gemini part keeps its place", () => {
  const partsOf = (...parts) =>
    parseResponse(sse(...parts.map((part) => gemini([part])), gemini([], "STOP")), ON).content.parts;
  const thought = { text: "Hm", thought: true, providerKey: "<thought>" };
  const signed = { text: "Hi", thoughtSignature: "s" };
  assert.deepEqual(partsOf({ ...signed, text: "<thought>Hm</thought>Hi" }), [thought, signed]);
  assert.deepEqual(partsOf({ text: "<thought>Hm</thou" }, { ...signed, text: "ght>Hi" }), [thought, signed]);
  assert.deepEqual(partsOf({ text: "<thought>Hm</thought>a" }, signed, { text: "b" }), [
    thought,
    { text: "a" },
    signed,
    { text: "b" },
  ]);
});
