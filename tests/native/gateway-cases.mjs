// examples/gateway between clients and scripted providers. installed.test.mjs runs these.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { API_FORMATS, askOf, post } from "../relay/handler-support.mjs";
import { serve } from "../support/serve.mjs";
import { chat, sse } from "../support/wire.mjs";
import { runAsk } from "./ask.mjs";

/** The response to a web request, if the provider answers with `reply`: a body or a handler. */
async function exchange(t, program, request, reply) {
  const sent = [];
  const { url } = await serve(t, async (incoming, response) => {
    sent.push({ headers: incoming.headers, body: JSON.parse(await text(incoming)) });
    return typeof reply === "function" ? reply(response, sent[0].body) : response.end(reply);
  });
  const { pathname, search } = new URL(request.url);
  const args = [pathname + search, "openai-chat", url, '{"modelName":"qwen3"}'];
  const ran = await runAsk(program, args, { LLM_HEADER: "x-key: secret" }, await request.text());
  assert.equal(ran.status, 0, ran.stderr);
  const [, status, head, body] = /^Status: (\d+)\n(.*?)\n\n(.*)$/s.exec(ran.stdout);
  const headers = Object.fromEntries(head.split("\n").map((line) => line.split(": ")));
  return { status: Number(status), headers, body, sent };
}

export function testGateway(program) {
  for (const format of API_FORMATS) {
    test(`${format}: answers as a stream and as a whole body`, async (t) => {
      for (const stream of [true, false]) {
        const request = askOf(format, { stream });
        const { status, headers, body, sent } = await exchange(t, program(), request, chat.answer("Ash."));
        const { text, dialect, finishKind } = parseResponse(body);
        assert.deepEqual([status, text, dialect, finishKind], [200, "Ash.", format, "STOP"]);
        assert.match(headers["content-type"], stream ? /event-stream/ : /json/);
        assert.deepEqual(
          [sent[0].headers["x-key"], sent[0].body.model, sent[0].body.messages],
          ["secret", "qwen3", [{ role: "user", content: "Hi" }]],
        );
      }
    });
  }

  test("a call comes back in the kind and under the name that was declared", async (t) => {
    const tools = [{ type: "namespace", name: "files", tools: [{ type: "custom", name: "patch" }] }];
    const reply = (response, { tools }) =>
      response.end(sse(chat.call(0, "a", tools[0].function.name, '{"input":"+x"}')) + chat.end("tool_calls"));
    const { body } = await exchange(t, program(), post("/v1/responses", { input: "Hi", tools }), reply);
    const [{ type, namespace, name, input }] = JSON.parse(body).output;
    assert.deepEqual([type, namespace, name, input], ["custom_tool_call", "files", "patch", "+x"]);
  });

  test("a provider's refusal is the status, without its words", async (t) => {
    const reply = (response) => response.writeHead(429, { "retry-after": "7" }).end("Slow down, org-SECRET.");
    const { status, headers, body } = await exchange(t, program(), askOf("anthropic"), reply);
    assert.deepEqual(
      [status, headers["retry-after"], JSON.parse(body).error.type],
      [429, "7", "rate_limit_error"],
    );
    assert.doesNotMatch(body, /SECRET/);
  });

  test("an answer that is cut fails, streamed or whole", async (t) => {
    const reply = (response) => response.write(chat.texts("Half"), () => response.destroy());
    const streamed = await exchange(t, program(), askOf("anthropic"), reply);
    assert.match(streamed.body, /Half.*\nevent: error\n/s);
    assert.equal((await exchange(t, program(), askOf("anthropic", { stream: false }), reply)).status, 502);
  });

  test("a bad or huge request never reaches the provider", async (t) => {
    const bad = await exchange(t, program(), post("/v1/messages", { messages: [{ role: 7 }] }));
    const huge = await exchange(t, program(), post("/v1/messages", " ".repeat(2 ** 25 + 1)));
    assert.deepEqual([bad.status, huge.status, bad.sent, huge.sent], [400, 413, [], []]);
    assert.equal(JSON.parse(bad.body).error.message, "messages[0].role must be a string.");
  });
}
