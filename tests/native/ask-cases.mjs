// examples/curl against scripted providers. installed.test.mjs runs these on each build of it.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { DIALECTS } from "../example/dialects.mjs";
import { serve } from "../support/serve.mjs";
import { chat, overloaded, sse } from "../support/wire.mjs";
import { runAsk } from "./ask.mjs";

const TOOL = "count_characters";

/** A reply is a body or a handler. The last one answers every further request. */
async function converse(t, program, replies, dialect = "openai-chat") {
  const requests = [];
  let connections = 0;
  const { server, url } = await serve(t, async (request, response) => {
    const reply = replies[requests.length] ?? replies.at(-1);
    requests.push({ headers: request.headers, body: await text(request) });
    if (typeof reply === "function") return reply(response);
    // The body ends after its last event, as it does over a network.
    response.write(reply, () => setTimeout(() => response.end(), 10));
  });
  server.on("connection", () => connections++);
  const result = await runAsk(program, [dialect, url, "m", 'A "word"?'], { LLM_HEADER: "x-key: secret" });
  return { ...result, requests, connections };
}

export function testToolLoop(program) {
  for (const [dialect, wire] of Object.entries(DIALECTS)) {
    test(`${dialect}: runs the tool and answers, over one connection`, async (t) => {
      const call = wire.call("call_a", TOOL, { text: "é".repeat(137) });
      const answer = Buffer.concat([Buffer.from(wire.begin("It is")), Buffer.from(wire.finish(" long."))]);
      const { status, stdout, stderr, requests, connections } = await converse(
        t,
        program(),
        [call, answer],
        dialect,
      );
      assert.equal(status, 0, stderr);
      assert.match(stdout, /^count_characters \{"text":"é+"\} -> 137\nIt is long\.\n$/);
      assert.deepEqual([requests.length, connections], [2, 1]);
      const { headers, body } = requests[1];
      assert.deepEqual([headers["x-key"], headers["content-type"]], ["secret", "application/json"]);
      assert.match(body, /A \\"word\\"\?.*ééé.*137/s);
      assert.equal(body.includes('"signed"'), call.includes('"signed"'));
    });
  }
}

export function testEndings(program) {
  const whole = sse(chat.call(0, "a", TOOL, '{"text":"abc"}'));

  test("tells the model of calls that it cannot run, and keeps large integers", async (t) => {
    const calls = sse(
      chat.call(0, "a", TOOL, '{"text":"abc"'),
      chat.call(1, "b", "rm", '{"text":"abc"}'),
      chat.call(2, "c", TOOL, '{"text":9007199254740993}'),
      chat.call(3, "d", TOOL, '{"text":"abc"}'),
    );
    const { status, requests } = await converse(t, program(), [
      calls + chat.end("tool_calls"),
      chat.answer("OK"),
    ]);
    assert.equal(status, 0);
    assert.deepEqual(
      JSON.parse(requests[1].body)
        .messages.slice(2)
        .map((it) => [it.tool_call_id, it.content]),
      [
        ["a", "Error: The call is unfinished or is not JSON."],
        ["b", "Error: There is no such tool."],
        ["c", "Error: The argument text must be a string."],
        ["d", "3"],
      ],
    );
    assert.match(requests[1].body, /9007199254740993/);
  });

  const unfinished = {
    "a length stop": [whole + chat.end("length"), /did not finish/],
    "an error after the finish": [whole + sse(chat.delta({}, "tool_calls"), overloaded), /^overloaded: /],
    "a cut body": [whole, /^truncated: /],
    "a dropped connection": [(response) => response.write(whole, () => response.destroy()), /^network: /],
    "a refusal with no body": [
      (response) => response.writeHead(429, { "retry-after": "20", "x-request-id": "req_1" }).end(),
      /^rate_limit: .*\nRetry after 20000 ms.\nRequest id: req_1\n$/,
    ],
  };
  for (const [name, [reply, message]] of Object.entries(unfinished)) {
    test(`fails and runs no call after ${name}`, async (t) => {
      const { status, stdout, stderr, requests } = await converse(t, program(), [reply]);
      assert.deepEqual([status, stdout, requests.length], [1, "", 1]);
      assert.match(stderr, message);
    });
  }

  test("gives up on a model that only calls tools", async (t) => {
    const { status, requests, connections } = await converse(t, program(), [whole + chat.end("tool_calls")]);
    assert.deepEqual([status, requests.length, connections], [1, 8, 1]);
  });

  test("prints no control character from text, a call or an error", async (t) => {
    const hostile = "a\x1b[2J\u009b\r\0%nb";
    const { stdout, stderr } = await converse(t, program(), [
      chat.texts(hostile) + sse(chat.call(0, "a", hostile, hostile)) + chat.end("tool_calls"),
      sse({ error: { message: hostile } }),
    ]);
    assert.match(stdout, /^a\[2J%nb\na\[2J%nb a\[2J%nb -> /);
    assert.match(stderr, /: a\[2J%nb\n/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
  });

  test("explains a dialect that is unknown, or that has no requests", async (t) => {
    const unknown = await converse(t, program(), [], "openai");
    const socket = await converse(t, program(), [], "gemini-live");
    assert.deepEqual([unknown.status, socket.status, socket.connections], [1, 1, 0]);
    assert.match(unknown.stderr, /^Usage/);
    assert.match(socket.stderr, /dialect/);
  });
}
