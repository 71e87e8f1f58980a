// Real clients on a local model, through `llmweave serve`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { makeModel } from "../servers/model.mjs";
import { programPath } from "../servers/programs.mjs";
import { llamaCpp } from "../servers/servers.mjs";
import { CLIENTS } from "./clients.mjs";
import { startCommand } from "./gateways.mjs";
import { startProvider } from "./provider.mjs";
import { newSandbox } from "./sandbox.mjs";

/** Says how to get llama.cpp, on a machine that has neither it nor its installer. */
function lackOfServer() {
  try {
    programPath("llama-server");
    return false;
  } catch ({ message }) {
    return message;
  }
}

test("Anthropic's SDK runs a tool on llama.cpp", { skip: lackOfServer() }, async (t) => {
  const read = ['<tool_call>\n{"name": "read_file", ', '"arguments": {"path": "a.txt"}}\n</tool_call>'];
  const { origin, kill } = await { ...llamaCpp, model: makeModel({ read }) }.start();
  t.after(kill);
  const gateway = await startCommand(t, "openai-chat", `${origin}/v1`, "--provider", "llama.cpp");
  const sandbox = newSandbox(t);
  // The model says the time only if this cue, the tool's result, is in its prompt.
  sandbox.write("work/a.txt", "[[done]]");
  assert.equal(
    await CLIENTS["Anthropic's SDK"].converse(sandbox, gateway, [{ text: "[[read]]" }]),
    "It is noon.",
  );
});

const asJson = ({ name, args }) => `<tool_call>\n${JSON.stringify({ name, arguments: args })}\n</tool_call>`;

function asTags({ name, args }) {
  const parameters = Object.entries(args).map(
    ([key, value]) => `<parameter=${key}>\n${value}\n</parameter>\n`,
  );
  return `<tool_call>\n<function=${name}>\n${parameters.join("")}</function>\n</tool_call>`;
}

for (const [name, markupOf] of [
  ["Codex", asTags],
  ["Gemini CLI", asJson],
]) {
  test(`${name} runs a call that the provider left in its text, and none that is quoted`, async (t) => {
    const client = CLIENTS[name];
    const sandbox = newSandbox(t);
    const [call, quoted] = ["alder", "birch"].map((word, i) =>
      client.callToRead(sandbox.write(`work/${i}.txt`, word)),
    );
    const text = `<think>I need the file.</think>Not this:\n\`\`\`\n${markupOf(quoted)}\n\`\`\`\n${markupOf(call)}`;
    const repeat = ({ results }) => ({ text: `It says ${JSON.stringify(results).match(/alder|birch/g)}.` });
    const { url, requests } = await startProvider(t, "openai-chat", [{ text }, repeat]);
    const gateway = await startCommand(t, "openai-chat", url, "--think-tags", "--tool-tags");
    assert.match(await client.converse(sandbox, gateway, [{ text: "Read the file." }]), /It says alder\.$/);
    assert.deepEqual(requests[1].calls, [call.name]);
  });
}
