import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { aggregate, parseResponse } from "llmweave";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { stored } from "../support/reading.mjs";
import { chat, lines, sse } from "../support/wire.mjs";
import { run, start } from "./run.mjs";

const HELLO = { status: 0, stdout: "Hello\nfinish: STOP (stop)\n", stderr: "" };

describe("the command line", { concurrency: 4 }, () => {
  test("prints the answer, then calls, sources, finish and usage", async () => {
    assertMatches(await run([fixture("anthropic/thinking-and-tools.sse").path]), {
      status: 0,
      stdout:
        'One.Two.\ntool call: weather {"city":"Zürich"}\nfinish: TOOL_EXECUTION (tool_use)\n' +
        "usage: 162 input, 100 cached, 30 output, 192 total\n",
    });
    assert.match(
      (await run(["-"], fixture("gemini/grounding.sse").bytes)).stdout,
      /^source: https:\/\/example.com\/tokyo$/m,
    );
  });

  test("prints text as it arrives, and ends with the answer though its input stays open", async () => {
    const child = start();
    child.stdin.write(chat.texts("Hel"));
    assert.equal(String(await once(child.stdout, "data")), "Hel");
    child.stdin.write(chat.answer("lo"));
    assert.deepEqual(await once(child, "exit"), [0, null]);
  });

  test("--json and --chunks give the stored form", async () => {
    const { path, bytes } = fixture("bedrock/reasoning-and-tools.bin");
    const expected = stored(parseResponse(bytes));
    assert.deepEqual(JSON.parse((await run(["--json", path])).stdout), expected);
    const chunks = (await run(["--chunks"], bytes)).stdout.trim().split("\n");
    assert.deepEqual(stored(aggregate(chunks.map((line) => JSON.parse(line)))), expected);
    assert.deepEqual(JSON.parse((await run(["--json"], chunks.join("\n"))).stdout), expected);
  });

  test("--status, --dialect and --think-tags reach the reader", async () => {
    assertMatches(await run(["--status", "429"], "Wait."), {
      status: 1,
      stderr: "llmweave: rate_limit, HTTP 429: Wait.\n",
    });
    assertMatches(await run(["--dialect", "gemini"], chat.answer("a")), { status: 1, stderr: /openai-chat/ });
    assertMatches(await run(["--think-tags"], chat.answer("<think>Hm</think>Hello")), HELLO);
  });

  test("the flags for markup take a value or none", async (t) => {
    assertMatches(await run(["--think-tags=open"], chat.answer("Hm</think>Hello")), HELLO);
    assertMatches(await run(["--think-tags=shut"]), { status: 2, stderr: /one of open/ });
    const body = chat.answer("<function=f><parameter=n>1</parameter></function>");
    assertMatches(await run(["--tool-tags", "-"], body), { stdout: /^tool call: f {"n":"1"}/ });
    const folder = mkdtempSync(join(tmpdir(), "llmweave-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const file = join(folder, "tools.json");
    writeFileSync(
      file,
      JSON.stringify([{ name: "f", parameters: { properties: { n: { type: "number" } } } }]),
    );
    assertMatches(await run([`--tool-tags=${file}`], body), { stdout: /^tool call: f {"n":1}/ });
  });

  test("an error keeps the text, and exits with 1 in every mode", async () => {
    assertMatches(await run([], chat.texts("Hel")), { status: 1, stdout: "Hel\n", stderr: /truncated/ });
    assertMatches(await run(["--json"], chat.texts("Hel")), { status: 1, stdout: /"kind": "truncated"/ });
    assertMatches(await run(["--chunks"]), { status: 1, stdout: /"kind":"truncated"/ });
  });

  test("a later turn does not hide an earlier turn's error", async () => {
    const done = (response) => ({
      type: "response.done",
      response: { object: "realtime.response", ...response },
    });
    const body = lines(
      done({ status: "failed", status_details: { error: { message: "No." } } }),
      done({ status: "completed" }),
    );
    for (const args of [[], ["--json"], ["--chunks"]])
      assertMatches(await run(args, body), { status: 1, stderr: /No\./ });
  });

  test("understands what curl -i puts in front", async () => {
    const heads =
      "HTTP/1.1 200 Connection established\r\n\r\nHTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\na: b\r\n\r\n";
    assertMatches(await run([], heads + chat.answer("Hello")), HELLO);
    assertMatches(await run([], "\ufeff\nHTTP/1.1 429 Too Many\nRetry-After: 2\nx-request-id: r1\n"), {
      status: 1,
      stderr: /^llmweave: rate_limit, HTTP 429, retry after 2000 ms, request r1: /,
    });
  });

  test("a model's control characters never reach the terminal", async () => {
    const nasty = "\x1b[2J\x9b\x07\x08\x7f\u202e\rx";
    const body =
      chat.texts(nasty, "\r", "\n") +
      sse(chat.call(0, "a", `${nasty}\nfinish: STOP`, nasty), { error: nasty });
    for (const args of [[], ["--json"], ["--chunks"]]) {
      const { stdout, stderr } = await run(args, body);
      assert.doesNotMatch(stdout + stderr, /(?!\n)\p{Cc}|\u202e|^finish/mu);
      if (args[0] === "--json") assert.equal(JSON.parse(stdout).text, `${nasty}\r\n`);
    }
  });

  test("a closed pipe is no error", async () => {
    const child = start();
    child.stdin.write(chat.texts("a"));
    await once(child.stdout, "data");
    child.stdout.destroy();
    child.stdin.write(chat.texts("b".repeat(2 ** 18)));
    assert.deepEqual(await Promise.all([text(child.stderr), once(child, "exit")]), ["", [0, null]]);
  });

  test("--help, and wrong use", async () => {
    assertMatches(await run(["--help"]), { status: 0, stdout: /^Usage:.*--chunks.*cohere/s });
    for (const [args, stderr] of [
      [["--jsno"], /--jsno/],
      [["--json", "--chunks"], /one of/],
      [["--status", "bad"], /429/],
      [["--dialect", "openai"], /openai-chat/],
      [["a", "b"], /one file/],
      [["missing.sse"], /^llmweave: .*missing\.sse.*\n$/],
    ]) {
      assertMatches(await run(args), { status: 2, stdout: "", stderr });
    }
  });
});
