// Rule 3: an answer that has lost something never passes for a whole one.
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { ANSWERS, whole } from "../support/answers.mjs";
import { assertMatches } from "../support/matches.mjs";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, responses, sse } from "../support/wire.mjs";

const PREFIXES = [
  "\u00a0",
  "\x1b[32m",
  "100  1234    0  1234 --:--:--  1100",
  "2026-01-01T00:00:00Z ",
  "[INFO] ",
  'INFO {"request":1} ',
  "web_1  | ",
  ": ping",
  "id: 3 ",
];
const TRUNCATED = { error: { kind: "truncated", retryable: true } };

for (const [dialect, answer] of Object.entries(ANSWERS)) {
  test(`${dialect}: anything before an event is malformed`, () => {
    for (const prefix of PREFIXES) {
      const events = answer("a", "Do ", "not ", "go.");
      events.deltas[1] = events.deltas[1].replace(/^(?=data:|\{)/m, prefix);
      assertMatches(parseResponse(whole(events)), { text: "Do ", error: { kind: "malformed" } }, prefix);
    }
  });

  test(`${dialect}: a body that ends anywhere inside its last event is truncated`, () => {
    const events = answer("a", "Go.");
    const body = whole(events);
    for (let length = body.length - events.end.at(-1).length + 1; length < body.trimEnd().length; length++)
      assertMatches(parseResponse(body.slice(0, length)), { text: "Go.", ...TRUNCATED }, String(length));
  });
}

const NOT = JSON.stringify(chat.text("not "));
const around = (middle) => chat.texts("Do ") + middle + chat.answer("go.");
const lost = (middle, message = /stands before/) => [
  around(middle),
  { text: "Do ", error: { kind: "malformed", retryable: false, message } },
];
const harmless = (middle) => [around(middle), { text: "Do go.", finishKind: "STOP" }];

testBodies({
  "the message shows what stands there": lost(`\u00a0data: ${NOT}\n\n`, /"\\xc2\\xa0data: "/),
  "a prefix inside the data": lost(`data: \u00a0${NOT}\n\n`),
  "a prefix before an event of several lines": lost(`> data: ${NOT.replace(",", ",\ndata: ")}\n\n`),
  "a prefix before an error": lost('> data: {"error":{"message":"No."}}\n\n'),
  "a prefix with an open brace": lost(`log {a data: ${NOT}\n\n`),
  "a prefix before an envelope": [
    `${sse({ data: chat.text("Do ") })}> ${sse({ data: chat.text("not ") })}`,
    { text: "Do ", error: { kind: "malformed" } },
  ],
  "an error in words": [around("data: [ERROR] Reset.\n\n"), { text: "Do ", error: { message: /Reset/ } }],
  "a comment that ends like a field": harmless(": metadata: {a=1}\n\n"),
  "comments with JSON": harmless(': cost {"usd":1}\n\n: {"type":"response.heartbeat"}\n\n: {\n\n'),
  "unknown fields with JSON": harmless('metadata: {"usage":{"prompt_tokens":1}}\n\nx: {"a":1}\n\n'),
  "a name after its data": [around(`data: ${NOT}\nevent: message\nid: 1\n\n`), { text: "Do not go." }],
  "an error's name after its data": [
    around('data: {"message":"No."}\nevent: error\n\n'),
    { text: "Do ", error: { message: "No." } },
  ],
  "names after data that has no type": [
    [claude.start, claude.text(0, "Go."), claude.finish("end_turn")]
      .map(({ type, ...event }) => `data: ${JSON.stringify(event)}\nevent: ${type}\n\n`)
      .join(""),
    { text: "Go.", finishKind: "STOP" },
  ],
  "a comment after the finish": [
    `${sse(chat.delta({ content: "Go." }, "stop"))}: bye`,
    { finishKind: "STOP" },
  ],
  "a list that is not closed": [JSON.stringify([gemini([{ text: "Go." }], "STOP")]).slice(0, -1), TRUNCATED],
  "[DONE] with nothing answered": [sse(chat.delta({ role: "assistant" }), "[DONE]"), TRUNCATED],
  "message_stop with nothing answered": [sse(claude.start, claude.stop), TRUNCATED],
  "an empty answer with a finish reason": [chat.end(), { finishKind: "STOP" }],
  "an empty answer that is billed": [sse(chat.usage(3, 1), "[DONE]"), { finishKind: "STOP" }],
  "only Gemini's unspecified finish": [sse(gemini([{ text: "Go" }], "FINISH_REASON_UNSPECIFIED")), TRUNCATED],
  "another API's conversation": [
    sse({ type: "conversation.response.started" }, { type: "message.output.delta", content: "Hi" }),
    { error: { kind: "malformed" } },
  ],
  "another API's socket": [
    lines({ type: "session.created", session: {} }, { type: "transcription.delta", delta: "Hi" }),
    { error: { kind: "malformed" } },
  ],
  "an unknown event on a Realtime socket": [
    lines(
      { type: "session.created", session: {} },
      { type: "novelty.delta", delta: "?" },
      responses.text("Hi"),
      { type: "response.done", response: { status: "completed" } },
      { type: "novelty.delta", delta: "?" },
    ),
    { text: "Hi", finishKind: "STOP" },
  ],
});

const ended = (...output) => responses.end("completed", output);
const HELLO = responses.message("Hello there.");

testBodies({
  "a resumed Responses stream": [
    sse(responses.text("there.", { sequence_number: 6 }), ended(HELLO)),
    TRUNCATED,
  ],
  "one that is resumed at a later item": [
    sse(responses.text("there.", { sequence_number: 6, output_index: 1 }), ended()),
    TRUNCATED,
  ],
  "one that is resumed before its text": [
    sse(responses.text("Hello ", { sequence_number: 4 }), ended(HELLO)),
    { text: "Hello there." },
  ],
});

for (const [kind, words] of Object.entries({
  server: ["abort", "network-error", "engine_failure", "disconnected"],
  timeout: ["timeout", "timed-out"],
  overloaded: ["insufficient_system_resource", "engine_overloaded"],
})) {
  for (const word of words) {
    const error = { kind, retryable: true, providerCode: word };
    testBodies({ [`the finish ${word}`]: [chat.texts("Go") + chat.end(word), { text: "Go", error }] });
  }
}

testBodies({
  "an unknown finish is no error": [chat.texts("Go") + chat.end("repetition"), { finishKind: "OTHER" }],
  "nor is a known one with such a word": [
    chat.texts("Go") + chat.end("error_limit"),
    { finishKind: "LENGTH" },
  ],
});
