// What people give the command line: logs with many responses, and other tools' captures.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { parseResponse } from "llmweave";
import { ANSWERS, whole } from "../support/answers.mjs";
import { fixture } from "../support/fixtures.mjs";
import { assertMatches } from "../support/matches.mjs";
import { stored } from "../support/reading.mjs";
import { chat, gemini, lines, overloaded, responses, sse } from "../support/wire.mjs";
import { run } from "./run.mjs";

const completion = (content) => ({ choices: [{ message: { content }, finish_reason: "stop" }] });
const google = (text, responseId) => gemini([{ text }], "STOP", { responseId });
const head = (status) => `HTTP/2 ${status}\r\nnel: {"max_age":1}\r\n\r\n`;
const answers = (stdout) => stdout.replace(/^(finish|usage): .*\n/gm, "");

const TWO = {
  ...Object.fromEntries(
    Object.entries(ANSWERS).map(([name, answer]) => [
      name,
      whole(answer("a", "On", "e")) + whole(answer("b", "Two")),
    ]),
  ),
  "streams with [DONE], and what some servers send after it":
    chat.answer("One") +
    sse({ choices: [], cost: "0" }) +
    chat.answer("Two") +
    sse({ ...chat.usage(1, 1), id: "c1" }),
  "two dialects": chat.answer("One") + lines(google("Two")),
  JSONL: lines(completion("One"), completion("Two")),
  "a list": JSON.stringify([completion("One"), completion("Two")]),
  "pretty-printed bodies": ["One", "Two"].map((text) => JSON.stringify(google(text, text), null, 2)).join(""),
  "Gemini's bodies with no ids": lines(google("One"), google("Two")),
  "Gemini's list streams": lines([google("One", "a")], [google("Two", "b")]),
  "a batch result": lines(...["One", "Two"].map((key) => ({ key, response: google(key) }))),
  "curl -i twice": head(200) + sse(google("One")) + head(200) + sse(google("Two")),
};

describe("captures", { concurrency: 4 }, () => {
  for (const [name, input] of Object.entries(TWO)) {
    test(`both responses are printed: ${name}`, async () => {
      const { stdout, ...rest } = await run([], input);
      assert.deepEqual([answers(stdout), rest], ["One\nTwo\n", { status: 0, stderr: "" }]);
    });
  }

  test("--json gives each response whole", async () => {
    const bodies = ["bedrock/citations.frames", "bedrock/wrapped-anthropic.bin"].map(
      (name) => fixture(name).bytes,
    );
    const { stdout } = await run(["--json"], Buffer.concat(bodies));
    assert.deepEqual(
      stdout.split(/^(?=\{)/m).map((text) => JSON.parse(text)),
      bodies.map((bytes) => stored(parseResponse(bytes))),
    );
  });

  test("a failure is reported once, and the responses after it are printed", async () => {
    const failed = responses.end("failed", [], { error: overloaded.error });
    const cut = (dialect, ...texts) => whole({ ...ANSWERS[dialect]("a", ...texts), end: [] });
    for (const [failure, kind, next = whole(ANSWERS["openai-chat"]("b", "Tw", "o"))] of [
      [lines(overloaded), "overloaded"],
      [sse(responses.created(), overloaded, failed), "overloaded"],
      [`${head(502)}<html>\n`, "server", head(200) + chat.answer("Two")],
      [cut("openai-chat", "On", "e"), "truncated"],
      [cut("gemini", "One"), "truncated", whole(ANSWERS.gemini("b", "Tw", "o"))],
    ]) {
      const stderr = new RegExp(`^llmweave: ${kind}.*\n$`);
      assertMatches(await run([], failure + next), { status: 1, stdout: /^Two\nfinish: STOP/m, stderr });
    }
  });

  test("a last response that is cut in its first event is reported", async () => {
    assertMatches(await run([], `${chat.answer("One")}data: {"id`), { status: 1, stderr: /truncated/ });
  });

  test("what follows a broken event does not pass for an answer", async () => {
    const input = `${chat.texts("Do ")}> ${chat.texts("not ")}${chat.answer("go.")}`;
    assertMatches(await run([], input), { status: 1, stdout: "Do \n" });
  });

  test("curl -v and HAR are named", async () => {
    const verbose = `*   Trying 127.0.0.1:80...\n> POST / HTTP/1.1\r\n< HTTP/1.1 200 OK\r\n{ [5 bytes data]\n`;
    assertMatches(await run([], verbose + chat.answer("One")), { status: 1, stderr: /curl -v/ });
    const refusal = '{"error":{"message":"No."}}';
    assertMatches(await run([], `> POST / HTTP/2\n< HTTP/2 401\n${refusal}`), {
      status: 1,
      stderr: /curl -v/,
    });
    const har = { log: { entries: [{ response: { content: { text: chat.answer("One") } } }] } };
    assertMatches(await run([], JSON.stringify(har, null, 2)), { status: 1, stderr: /HAR/ });
  });

  test("white space takes linear time", { timeout: 30_000 }, async () => {
    const space = " ".repeat(1_000_000);
    const input = `${space}\n${sse(chat.call(0, "a", "f", `{"a":${space}`))}${chat.end("length")}${space}`;
    assertMatches(await run([], input), { status: 0, stdout: /^invalid tool call: f/ });
  });
});
