// The frames themselves are pinned in tests/relay/pinned, and a whole body must equal its stream.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { streamText } from "ai";
import { LlmError, readStream } from "llmweave";
import { calls, resultFor, runOf, says } from "../run/support.mjs";
import { fixture } from "../support/fixtures.mjs";
import { chat, claude, gemini, responses, sse } from "../support/wire.mjs";
import {
  claudeStream,
  clientsOf,
  collect,
  gateway,
  ONE_TURN,
  pausedAnswer,
  SIGNED,
} from "./anthropic-gemini-support.mjs";

const HI = { model: "m", max_tokens: 99, messages: [{ role: "user", content: "Hi" }] };
const ask = (messages, request = HI, stream = true) =>
  stream ? messages.stream(request).finalMessage() : messages.create(request);
const answerTo = (body, stream) => ask(clientsOf(() => readStream(body)).messages, HI, stream);
const ofType = ({ content }, wanted) => content.filter(({ type }) => type === wanted);

/** A stream's envelopes are written before all is known, and the SDK adds to its message. */
const comparable = ({ id, parsed_output, content, ...rest }) =>
  JSON.parse(
    JSON.stringify({
      ...rest,
      content: content.filter(({ thinking }) => thinking !== "").map(({ signature, ...block }) => block),
    }),
  );

for (const { name, direct, answer, prose, calls } of ONE_TURN) {
  const { messages, fetch } = clientsOf(answer);

  test(`the official SDK reads ${name}`, async () => {
    if (direct.error)
      return Promise.all([assert.rejects(ask(messages)), assert.rejects(ask(messages, HI, false))]);
    const message = await ask(messages);
    const texts = ofType(message, "text").map(({ text }) => text);
    assert.equal(texts.join(""), prose);
    assert.ok(texts.every(Boolean), "an empty block spoils the next request");
    assert.deepEqual(
      ofType(message, "tool_use").map(({ id, name, input }) => [id, name, input]),
      calls,
    );
    assert.equal(
      /end_turn|stop_sequence|tool_use/.test(message.stop_reason),
      /STOP|TOOL_EXECUTION/.test(direct.finishKind),
    );
    const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens } =
      message.usage;
    assert.deepEqual(
      [input_tokens + cache_read_input_tokens + cache_creation_input_tokens, output_tokens],
      [direct.tokenUsage?.inputTokenCount ?? 0, direct.tokenUsage?.outputTokenCount ?? 0],
    );
    assert.deepEqual(comparable(await ask(messages, HI, false)), comparable(message));
  });

  // It has a block of a type that the AI SDK refuses from Anthropic too.
  if (name.includes("paused-turn")) continue;
  test(`the AI SDK reads ${name}`, async () => {
    const model = createAnthropic({ apiKey: "KEY", baseURL: "http://127.0.0.1/v1", fetch })(
      "claude-sonnet-4-5",
    );
    const parts = await collect(streamText({ model, prompt: "Hi", maxRetries: 0, onError() {} }).fullStream);
    assert.equal(
      parts.some(({ type }) => type === "error"),
      !!direct.error,
    );
    if (!direct.error)
      assert.equal(parts.map(({ type, text }) => (type === "text-delta" ? text : "")).join(""), prose);
  });
}

for (const stream of [true, false]) {
  const how = stream ? "a stream" : "a whole body";

  for (const [name, [dialect, body, find, expected]] of Object.entries(SIGNED)) {
    test(`${name} can come back from ${how}`, async () => {
      const { messages, sent } = gateway(dialect, [body]);
      const first = await ask(messages, HI, stream);
      const results = ofType(first, "tool_use").map(({ id }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: "ok",
      }));
      const history = [
        ...HI.messages,
        { role: "assistant", content: first.content },
        { role: "user", content: results },
      ];
      await ask(messages, { ...HI, messages: history }, stream);
      assert.equal(first.content.at(-1).type, "tool_use");
      assert.deepEqual(find(sent[1]), expected);
    });
  }

  test(`Anthropic's own search results and citations are unchanged in ${how}`, async () => {
    const { bytes } = fixture("anthropic/web-search-whole.json");
    assert.deepEqual((await answerTo(bytes, stream)).content, JSON.parse(bytes).content);
  });

  test(`Anthropic's own call needs no envelope in ${how}`, async () => {
    const content = [{ type: "tool_use", id: "a", name: "f", input: {}, caller: { type: "direct" } }];
    const message = await answerTo(
      JSON.stringify({ id: "msg_1", type: "message", content, stop_reason: "tool_use" }),
      stream,
    );
    assert.deepEqual([message.id, message.content], ["msg_1", content]);
  });

  test(`a stop sequence and a container are told in ${how}`, async () => {
    const stop = { stop_reason: "stop_sequence", stop_sequence: "END", container: { id: "c" } };
    const body = JSON.stringify({ type: "message", content: [{ type: "text", text: "A" }], ...stop });
    const { stop_reason, stop_sequence, container } = await answerTo(body, stream);
    assert.deepEqual({ stop_reason, stop_sequence, container }, stop);
  });

  test(`Gemini's text is one block in ${how}, and gets its signature back`, async () => {
    const parts = [{ text: "It is " }, { text: "ash.", thoughtSignature: "U0lH" }];
    const { messages, sent } = gateway("gemini", [sse(gemini(parts, "STOP"))]);
    const first = await ask(messages, HI, stream);
    assert.deepEqual(ofType(first, "text"), [{ type: "text", text: "It is ash." }]);
    await ask(messages, { ...HI, messages: [...HI.messages, first, ...HI.messages] }, stream);
    assert.deepEqual(sent[1].contents[1].parts, parts);
  });

  test(`another provider's citations in ${how} never reach Anthropic`, async () => {
    const content = ofType(await answerTo(fixture("gemini/grounding.sse").bytes, stream), "text");
    assert.equal(content[0].citations[0].type, "web_search_result_location");
    const { messages, sent } = gateway("anthropic", [claudeStream()]);
    await ask(messages, {
      ...HI,
      messages: [...HI.messages, { role: "assistant", content }, ...HI.messages],
    });
    assert.deepEqual(sent[0].messages[1].content, [{ type: "text", text: content[0].text }]);
  });

  test(`a run is one message in ${how}, with only the calls that wait`, async () => {
    const { messages } = clientsOf(() => runOf([calls("a"), resultFor("a"), calls("b")]));
    const message = await ask(messages, HI, stream);
    assert.deepEqual(
      [ofType(message, "tool_use").map(({ id }) => id), message.usage.output_tokens],
      [["b"], 8],
    );
  });

  test(`a call's free text is wrapped in ${how}`, async () => {
    const call = { type: "custom_tool_call", call_id: "a", name: "f", input: "[1]" };
    const message = await answerTo(JSON.stringify(responses.body("completed", [call])), stream);
    assert.deepEqual(ofType(message, "tool_use")[0].input, { input: "[1]" });
  });
}

test("a compaction comes in its own delta, as from Anthropic", async () => {
  const body = claudeStream(
    claude.open(0, { type: "compaction", content: "S", encrypted_content: "E" }),
    claude.close(0),
  );
  const text = await (
    await clientsOf(() => readStream(body)).post("/v1/messages", { ...HI, stream: true })
  ).text();
  assert.match(text, /"content_block":\{"type":"compaction"\}/);
  assert.match(text, /"delta":\{"type":"compaction_delta","content":"S","encrypted_content":"E"\}/);
});

test("answers with the same id from a provider have different ones", async () => {
  assert.notEqual((await answerTo(says("A"))).id, (await answerTo(says("A"))).id);
});

test("the counts of input add up, even if the provider's do not", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 14 } };
  const message = await answerTo(chat.texts("A") + sse(chat.delta({}, "stop", { usage })));
  assert.deepEqual(message.usage, {
    input_tokens: 0,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 10,
    output_tokens: 2,
  });
});

test("a block that an error cuts is not closed", async () => {
  const text = await (
    await gateway("openai-chat", [chat.texts("Half")]).post("/v1/messages", { ...HI, stream: true })
  ).text();
  assert.deepEqual(text.match(/(?<=^event: ).*/gm), [
    "message_start",
    "content_block_start",
    "content_block_delta",
    "error",
  ]);
});

test("a Stop does not look like a finished answer", async () => {
  const { messages } = clientsOf(() => stream);
  const stream = readStream(pausedAnswer().body());
  const reading = messages.stream(HI).on("text", () => stream.cancel());
  assert.equal((await reading.finalMessage()).stop_reason, "max_tokens");
});

test("a silence is filled with pings", async () => {
  const { body, resume } = pausedAnswer();
  const response = await gateway("openai-chat", [body], { keepAliveMs: 5 }).post("/v1/messages", {
    ...HI,
    stream: true,
  });
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    if (piece.includes("ping") && !text.includes("ping")) resume();
    text += piece;
  }
  assert.match(text, /\nevent: ping\ndata: \{"type":"ping"\}\n\n.*message_stop/s);
});

for (const [kind, status, type, message = "No."] of [
  ["invalid_request", 400, "invalid_request_error"],
  ["context_length", 400, "invalid_request_error", "prompt is too long: No."],
  ["authentication", 401, "authentication_error"],
  ["quota", 402, "billing_error"],
  ["permission", 403, "permission_error"],
  ["not_found", 404, "not_found_error"],
  ["invalid_request", 413, "request_too_large"],
  ["rate_limit", 429, "rate_limit_error"],
  ["server", 500, "api_error"],
  ["timeout", 504, "timeout_error"],
  ["overloaded", 529, "overloaded_error"],
]) {
  test(`${kind} is a ${status} of type ${type}`, async () => {
    const error = new LlmError("No.", {
      kind,
      requestId: "req_1",
      ...([402, 413].includes(status) && { status }),
    });
    const response = await clientsOf(() => Promise.reject(error)).post("/v1/messages", HI);
    assert.deepEqual(
      [response.status, await response.json()],
      [status, { type: "error", error: { type, message }, request_id: "req_1" }],
    );
  });
}

test("Anthropic's own words for an overflow keep their numbers", async () => {
  const message = "prompt is too long: 9 tokens > 8 maximum";
  const { post } = clientsOf(() => Promise.reject(new LlmError(message, { kind: "context_length" })));
  assert.equal((await (await post("/v1/messages", HI)).json()).error.message, message);
});

test("a refusal's category and the edits of the context are told", async () => {
  const told = {
    stop_details: { type: "refusal", category: "c" },
    context_management: { applied_edits: [] },
  };
  const body = JSON.stringify({ type: "message", content: [], stop_reason: "refusal", ...told });
  const { stop_details, context_management } = await answerTo(body, false);
  assert.deepEqual({ stop_details, context_management }, told);
});
