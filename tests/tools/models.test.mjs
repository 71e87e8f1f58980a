// runTools on createModel, which changes a request for its API and changes the answer back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createModel, runTools } from "llmweave";
import { z } from "zod";
import { says } from "../run/support.mjs";
import { appOf, calling, DONE, messages, parameters } from "./support.mjs";

/** Each reply is a body, or a function from the name under which the first tool was sent. */
function modelOf(...replies) {
  async function fetch(_, { body }) {
    const { tools } = await new Response(body).json();
    const reply = replies.shift();
    return new Response(typeof reply === "function" ? reply(tools[0].function.name) : reply);
  }
  return createModel({ dialect: "openai-chat", modelName: "m", apiKey: "k", fetch });
}

const optional = z.object({ city: z.string(), unit: z.string().optional() });
for (const [name, [tool, sent, expected]] of Object.entries({
  "a strict tool": [{ parameters: optional, strict: true }, '{"city":"Oslo","unit":null}', { city: "Oslo" }],
  "a tool in a namespace": [{ parameters, namespace: "maps" }, '{"city":"Oslo"}', { city: "Oslo" }],
  "a free-text tool": [{ kind: "custom", namespace: "maps" }, '{"input":"[1,  2]"}', "[1,  2]"],
})) {
  for (const needsApproval of [false, true]) {
    test(`${name} gets its arguments as it declared them${needsApproval ? ", after approval" : ""}`, async () => {
      const seen = [];
      const tools = [{ name: "f", ...tool, needsApproval, execute: (args) => seen.push(args) }];
      const { chat } = appOf(
        modelOf((sentName) => calling([sentName, sent]), DONE),
        { tools },
      );
      await chat.send("Hi");
      await chat.answer({ id: "c0", approved: true });
      assert.deepEqual([seen, chat.getSnapshot().messages.at(-1).text], [[expected], "Done."]);
    });
  }
}

test("the last turn's object is validated, though the schema is asynchronous and a tool ran first", async () => {
  const schema = parameters.refine(async ({ city }) => city === "Oslo", "No such city.");
  const responseFormat = { type: "JSON", jsonSchema: { name: "place", schema } };
  const tools = [{ name: "f", parameters, execute: () => "Ran" }];
  const run = (text) =>
    runTools(modelOf(calling("f"), says(text)), { messages, tools, responseFormat }).final();
  assert.deepEqual((await run('{"city":"Oslo"}')).object, { city: "Oslo" });
  await assert.rejects(run('{"city":"Mu"}'), { kind: "malformed", message: /No such city/ });
});
