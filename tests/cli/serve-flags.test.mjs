// How `llmweave serve` starts, and what it says if it cannot.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { serve } from "../support/serve.mjs";
import { CLI } from "./run.mjs";
import { startServe } from "./serving.mjs";

const LOCAL = "--dialect openai-chat --provider ollama --model qwen3";

const runServe = (flags) =>
  spawnSync(process.execPath, [CLI, "serve", ...flags.split(" ")], {
    env: {},
    encoding: "utf8",
    timeout: 60_000,
  });

test("wrong use gets one sentence that names the cause", async (t) => {
  const { port } = (await serve(t, () => {})).server.address();
  for (const [flags, pattern] of [
    [`${LOCAL} --prot 1`, /Unknown option '--prot'.*--help/],
    ["--model m", /--dialect is missing; use one of openai-chat/],
    ["--dialect openai --model m", /Unknown dialect "openai"/],
    ["--dialect ollama", /--model is missing/],
    ["--dialect openai-chat --provider olama --model m", /Unknown provider "olama"/],
    ["--dialect gemini --provider ollama --model m", /ollama does not speak the dialect gemini/],
    ["--dialect anthropic --model m", /ANTHROPIC_API_KEY is not set/],
    ["--dialect openai-chat --provider groq --model m", /GROQ_API_KEY is not set/],
    ["--dialect gemini --provider vertex --model m", /give --base-url/],
    [
      `${LOCAL} --api-key-env sk-SECRET`,
      /^llmweave: --api-key-env takes the name of a variable, not the key\.$/m,
    ],
    [`${LOCAL} --base-url localhost:1`, /--base-url must be a URL/],
    [`${LOCAL} --port 65536`, /--port takes a whole number/],
    [`${LOCAL} --max-output-tokens 0`, /--max-output-tokens takes/],
    [`${LOCAL} --think-tags=shut`, /"shut"/],
    [`${LOCAL} --key=`, /key for clients/],
    [`${LOCAL} --port ${port}`, new RegExp(`Port ${port} is in use; choose another with --port`)],
  ]) {
    const { status, stdout, stderr } = runServe(flags);
    assert.deepEqual([status, stdout, stderr.split("\n").length], [2, "", 2], flags);
    assert.match(stderr, pattern);
  }
});

test("--help lists the flags", () => {
  const { status, stdout } = runServe("--help");
  assert.equal(status, 0);
  assert.match(stdout, /^Usage: llmweave serve[\s\S]*--api-key-env/);
});

test("it makes and prints a new key, and repeats none that it is given", async (t) => {
  async function start(flags, env) {
    const server = await startServe(flags.split(" "), env);
    t.after(() => server.stop());
    return server;
  }
  const statusWith = async ({ url }, key) => (await fetch(`${url}/v1/models?key=${key}`)).status;
  const [first, second] = [await start(LOCAL), await start(LOCAL)];
  assert.deepEqual([await statusWith(first, first.key), await statusWith(first, second.key)], [200, 401]);
  assert.match(
    first.banner,
    /qwen3 at http:\/\/127\.0\.0\.1:\d+\n[\s\S]*Claude Code[\s\S]*Codex[\s\S]*Gemini CLI/,
  );
  for (const server of [
    await start(`${LOCAL} --key given-key`),
    await start(LOCAL, { LLMWEAVE_KEY: "given-key" }),
  ]) {
    assert.equal(await statusWith(server, "given-key"), 200);
    assert.doesNotMatch(server.banner, /given-key/);
  }
});
