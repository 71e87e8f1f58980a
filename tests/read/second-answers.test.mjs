// Rule 3: two answers are never joined.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseResponse, readStream } from "llmweave";
import { ANSWERS, whole } from "../support/answers.mjs";
import { assertMatches } from "../support/matches.mjs";
import { collect } from "../support/reading.mjs";
import { testBodies } from "../support/table.mjs";
import { chat, claude, gemini, lines, responses, sse } from "../support/wire.mjs";

const AFTER_A_CUT = { kind: "truncated", retryable: true, message: /second answer/ };
const AFTER_A_FINISH = { kind: "malformed", retryable: false, message: /second answer/ };

for (const [dialect, answer] of Object.entries(ANSWERS)) {
  const first = answer("a", "Do ", "not");
  const second = whole(answer("b", "Go ", "on."));

  test(`${dialect}: an answer after a whole one is left out`, () => {
    assert.equal(parseResponse(whole(first) + second).text, "Do not");
  });

  // Nothing in Ollama's events shows where an answer starts.
  if (dialect === "ollama") continue;
  testBodies({
    [`${dialect}: a proxy's retry after a cut`]: [
      whole({ ...first, end: [] }) + second,
      { text: "Do not", error: AFTER_A_CUT },
    ],
  });
}

const event = (id, delta, finish, more) => chat.delta(delta, finish, { id, ...more });
const withRole = (id, content, ...rest) => event(id, { role: "assistant", content }, ...rest);
const usage = { usage: { prompt_tokens: 1 } };
const retried = (body) => [body, { text: "Do not", error: AFTER_A_CUT }];
const one = (...events) => [sse(...events) + chat.end(), { text: "Do not", finishKind: "STOP" }];

testBodies({
  "Chat: a retry after the first event": [
    sse(withRole("a", "Do"), withRole("b", "Go"), event("b", { content: " on." }, "stop")),
    { error: AFTER_A_CUT },
  ],
  "Gemini: a retry after the first event": [
    ANSWERS.gemini("a", "Do").deltas[0] + whole(ANSWERS.gemini("b", "Go ", "on.")),
    { error: AFTER_A_CUT },
  ],
  "Chat: a retry without streaming": retried(
    chat.texts("Do ", "not") +
      lines({ id: "b", choices: [{ message: { content: "Go." }, finish_reason: "stop" }] }),
  ),
  "Responses: a retry without streaming": retried(
    sse(responses.created("a"), responses.text("Do not")) + lines(responses.body("completed")),
  ),
  "Bedrock: a retry without streaming": retried(
    lines(
      { contentBlockDelta: { delta: { text: "Do not" } } },
      { output: { message: { content: [{ text: "Go." }] } }, stopReason: "end_turn" },
    ),
  ),
  "Anthropic: a retry under the same id": retried(
    whole({ ...ANSWERS.anthropic("a", "Do not"), end: [] }) + whole(ANSWERS.anthropic("a", "Go.")),
  ),
  "Chat: two streams with role and usage in every event": [
    sse(
      withRole("a", "Do ", null, usage),
      withRole("a", "not", "stop", usage),
      withRole("b", "Go", null, usage),
    ),
    { text: "Do not", error: AFTER_A_FINISH },
  ],
  "Gemini: two whole bodies": [
    lines(...["a", "b"].map((text) => gemini([{ text }], "STOP", { responseId: text }))),
    { text: "a", error: AFTER_A_FINISH },
  ],
  "a new id on every event": one(
    withRole("a", "Do"),
    withRole("b", ""),
    withRole("c", " "),
    withRole("d", "not"),
  ),
  "a new id in mid-answer": one(
    withRole("a", "Do"),
    event("a", { content: " " }),
    event("b", { content: "not" }),
  ),
  "a new id after an event with no content": one(
    withRole("a", ""),
    withRole("b", "Do "),
    withRole("b", "not"),
  ),
  "a new id on the usage": one(chat.text("Do "), chat.text("not"), withRole("b", "", null, usage)),
  "another id for another choice": one(chat.text("Do "), chat.text("not"), {
    id: "b",
    choices: [{ index: 1, delta: { role: "assistant" }, finish_reason: null }],
  }),
  "a new id on a role after the finish": one(
    chat.text("Do "),
    chat.delta({ content: "not" }, "stop"),
    withRole("b", ""),
  ),
  "Gemini: a new id on the usage": [
    sse(gemini([{ text: "Go." }], "STOP", { responseId: "a" }), {
      responseId: "b",
      usageMetadata: { promptTokenCount: 1 },
    }),
    { text: "Go.", error: null },
  ],
  "two text completions": [
    lines(...["a", "b"].map((id) => ({ id, choices: [{ text: id, finish_reason: "stop" }] }))),
    { text: "a", error: AFTER_A_FINISH },
  ],
  "message_start twice": [
    sse(claude.start, claude.start, claude.text(0, "Go."), claude.finish("end_turn"), claude.stop),
    { text: "Go." },
  ],
});

const realtime = {
  mark: (type, id) => ({ type: `response.${type}`, event_id: "e", response: { id, status: "completed" } }),
  text: (response_id, delta) => responses.text(delta, { response_id }),
};

test("parallel Realtime responses take turns, in the order of their start", async () => {
  const { mark, text } = realtime;
  const starts = ["a", "b", "c"].flatMap((id) => [mark("created", id), text(id, id)]);
  const ends = ["c", "a", "b"].flatMap((id) => [text(id, "!"), mark("done", id)]);
  assertMatches(
    await collect(readStream([...starts, ...ends]).turns()),
    ["a", "b", "c"].map((id) => ({ id, text: `${id}!`, finishKind: "STOP" })),
  );
});

test("a response that waits is not lost when the socket closes", async () => {
  const { mark, text } = realtime;
  const events = [
    mark("created", "a"),
    text("a", "A"),
    mark("created", "b"),
    text("b", "B"),
    mark("done", "b"),
  ];
  assertMatches(await collect(readStream(events, { throwOnError: false }).turns()), [
    { text: "A", error: { kind: "truncated" } },
    { text: "B", error: null },
  ]);
});

test("the number of waiting responses has a limit", () => {
  const events = ["a", "b", "c", "d"].map((id) => realtime.mark("created", id));
  assertMatches(parseResponse(lines(...events), { limits: { maxCandidates: 2 } }).error, { kind: "limit" });
});
