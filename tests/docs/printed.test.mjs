// Runs each sample that has no file name, and so no test of its own. What it prints must be what its
// comments with an arrow say.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { formatWithOptions } from "node:util";
import { transformSync } from "esbuild";
import { chat, claude, sse } from "../support/wire.mjs";
import { root, samples } from "./pages.mjs";

const scratch = join(root, "build/printed");
const fileOf = (name) => join(scratch, name.replace(/\.tsx?$/, ".js"));
const all = samples(["js", "ts", "tsx"]);
rmSync(scratch, { recursive: true, force: true });
mkdirSync(scratch, { recursive: true });
for (const { name, language, code } of all)
  writeFileSync(fileOf(name), transformSync(code, { loader: language, jsx: "automatic" }).code);

const claudeAnswer = (block, deltas, reason) =>
  sse(claude.start, claude.open(0, block), ...deltas, claude.close(0), claude.finish(reason), claude.stop);
const ollamaLine = (content, done) =>
  `${JSON.stringify({ message: { role: "assistant", content }, done })}\n`;

/** Calls the weather tool if it must call one, and else says "Hello." in two pieces. */
function answerTo(url, request) {
  if (url.endsWith("/chat/completions")) return chat.answer("Hel", "lo.");
  if (url.endsWith("/api/chat")) return ollamaLine("Hel", false) + ollamaLine("lo.", true);
  assert.equal(url, "https://api.anthropic.com/v1/messages");
  if (request.tool_choice?.type !== "any")
    return claudeAnswer(
      { type: "text", text: "" },
      [claude.text(0, "Hel"), claude.text(0, "lo.")],
      "end_turn",
    );
  const call = { type: "tool_use", id: "a", name: "get_weather" };
  return claudeAnswer(call, [claude.input(0, '{"city":"Lisbon"}')], "tool_use");
}

/** One event a read, as from a model that is still writing. */
async function provider(url, { body }) {
  const events = answerTo(`${url}`, await new Response(body).json()).split(/(?<=\n)(?!\n)/);
  const pull = (out) => (events.length ? out.enqueue(Buffer.from(events.shift())) : out.close());
  return new Response(new ReadableStream({ pull }));
}

for (const { name, code } of all.filter(({ hasFileName }) => !hasFileName)) {
  test(name, async (t) => {
    t.mock.method(globalThis, "fetch", provider);
    const log = t.mock.method(console, "log", () => {});
    await import(pathToFileURL(fileOf(name))).finally(() => log.mock.restore());
    assert.deepEqual(
      log.mock.calls.map((call) => formatWithOptions({ breakLength: Infinity }, ...call.arguments)),
      Array.from(code.matchAll(/\/\/ → (.*)/g), ([, line]) => line),
    );
  });
}
