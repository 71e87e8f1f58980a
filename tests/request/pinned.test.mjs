// The exact requests, so that no field changes unseen. After a deliberate change, run this with
// LLMWEAVE_UPDATE=1 and read the diff of pinned/.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pinnedRequests } from "./pinned-requests.mjs";
import { DIALECTS } from "./rules.mjs";
import { encode } from "./support.mjs";

const PROVIDERS = {
  "openai-chat": ["azure", "mistral", "deepseek", "groq", "openrouter", "ollama", "llama.cpp", "vllm"],
  "openai-responses": ["azure", "ollama", "llama.cpp", "vllm"],
  anthropic: ["vertex", "ollama", "llama.cpp"],
  gemini: ["vertex"],
  "gemini-interactions": ["vertex"],
};

function* linesOf(dialect, provider) {
  const server = provider ? `${dialect} ${provider}` : dialect;
  for (const stream of [false, true]) {
    const { path, headers, json } = encode(server, {}, { stream });
    yield `${server}, stream ${stream}: ${path} ${JSON.stringify(headers)} ${json}`;
  }
  for (const [name, request] of pinnedRequests(dialect, provider)) {
    const { json, warnings } = encode(server, request);
    yield [`${server}, ${name}: ${json}`, ...warnings].join(" // ");
  }
}

for (const dialect of DIALECTS) {
  test(`the requests of ${dialect} are as pinned`, () => {
    const file = new URL(`pinned/${dialect}.txt`, import.meta.url);
    const lines = [undefined, ...(PROVIDERS[dialect] ?? [])].flatMap((each) => [...linesOf(dialect, each)]);
    if (process.env.LLMWEAVE_UPDATE) writeFileSync(file, lines.join("\n"));
    const pinned = readFileSync(file, "utf8").split("\n");
    for (const [index, line] of lines.entries()) assert.equal(line, pinned[index]);
    assert.equal(lines.length, pinned.length);
  });
}
