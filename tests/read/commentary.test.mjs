// A Responses message in the phase `commentary` is text, but no part of a JSON answer.
import { testBodies } from "../support/table.mjs";
import { lines, responses, sse } from "../support/wire.mjs";

const EXPECTED = {
  text: 'Let me look.{"a":1}',
  object: { a: 1 },
  content: { parts: [{ phase: "commentary" }, { phase: "final_answer" }] },
};
const MESSAGES = Object.entries({ commentary: ["Let me ", "look."], final_answer: ['{"a"', ":1}"] });

const events = MESSAGES.flatMap(([phase, texts], output_index) => [
  { type: "response.output_item.added", output_index, item: { type: "message", phase } },
  ...texts.map((text) => responses.text(text, { output_index })),
]);
const output = MESSAGES.map(([phase, texts]) => responses.message(texts.join(""), { phase }));

testBodies({
  "in a stream": [sse(...events, responses.end()), EXPECTED, { partialJson: true }],
  "in a whole body": [lines(responses.body("completed", output)), EXPECTED, { partialJson: true }],
});
