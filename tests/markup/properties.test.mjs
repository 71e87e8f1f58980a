// Seeded answers in every syntax, cut at random: the calls come back, and the path changes nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkChunks } from "../support/invariants.mjs";
import { seeded } from "../support/random.mjs";
import { stored } from "../support/reading.mjs";
import { chat } from "../support/wire.mjs";
import { answerTo, callsOf, cut, SYNTAXES } from "./support.mjs";

const ROUNDS = 30;
const WORDS = ["rain", " ", "a < b", "<b>", "[1]", '"', "\\", "}", "😀", "é", "x\ny", "<tool", "</", "\0"];

for (const [index, [syntax, write]] of Object.entries(SYNTAXES).entries()) {
  test(syntax, async () => {
    const random = seeded(index);
    const { below, pick } = random;
    const list = (most, make) => Array.from({ length: below(most + 1) }, make);
    const prose = () => list(5, () => pick(WORDS)).join("");
    const call = () => [
      pick(["f", "get_time", "mcp.read-file"]),
      Object.fromEntries(list(3, (_, key) => [`k${key}`, prose()])),
    ];
    const options = { thinkTags: true, toolTags: true };
    for (let round = 0; round < ROUNDS; round++) {
      const [thinking, before, after, calls] = [
        `${prose()}.`,
        `${prose()}.`,
        `.${prose()}`,
        [call(), ...list(2, call)],
      ];
      const text = `<think>${thinking}</think>${before}${write(calls)}${after}`;
      const whole = answerTo([text], options);
      assert.deepEqual([whole.thinking, whole.text, callsOf(whole)], [thinking, before + after, calls], text);
      const [streamed] = await checkChunks(chat.answer(...cut(text, random)), options, 7);
      assert.deepEqual(stored(streamed), stored(whole), text);
    }
  });

  test(`${syntax}: wherever the limit cuts a call, it does not run with other arguments`, () => {
    const call = ["pay", { to: "Ann", sum: "1000" }];
    const text = write([call]);
    let invalid = 0;
    for (let length = 1; length < text.length; length++) {
      const answer = answerTo([text.slice(0, length)], { toolTags: true }, "length");
      const [found] = callsOf(answer);
      if (!found) assert.equal(answer.text, text.slice(0, length));
      else if (found.length === 1) invalid++;
      else assert.deepEqual(found, call);
    }
    assert.ok(invalid > 0 || syntax === "Hermes, name last");
  });
}
