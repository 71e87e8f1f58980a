// Runs on real answers, from a provider through a relay to a page.
import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import {
  ChatRequest,
  encodeRequest,
  parseResponse,
  readStream,
  streamRun,
  TokenUsage,
  ToolExecutionResultMessage,
  toResponse,
  UserMessage,
} from "llmweave";
import { createChat } from "llmweave/client";
import { publicView } from "../relay/public-view.mjs";
import { fixture, fixtures } from "../support/fixtures.mjs";
import { stored } from "../support/reading.mjs";
import { serve } from "../support/serve.mjs";
import { calls, comparable, framesOf, resultFor, runOf, STATUS } from "./support.mjs";

/** An answer with calls, and one without. */
const ANSWERS = {
  "openai-chat": ["parallel-tools.sse", "text.sse"],
  "openai-responses": ["reasoning-and-tools.sse", "web-search.sse"],
  anthropic: ["thinking-and-tools.sse", "web-search.sse"],
  gemini: ["signed-calls.sse", "grounding.sse"],
  "gemini-interactions": ["thought-and-calls.sse", "search.sse"],
  bedrock: ["reasoning-and-tools.bin", "citations.frames"],
  ollama: ["thinking-and-tools.ndjson", "generate.ndjson"],
  cohere: ["tools.sse", "citations.sse"],
};

const QUESTION = new UserMessage("Weather?");
const bodyOf = (messages, dialect) =>
  encodeRequest(new ChatRequest({ modelName: "m", messages }), { dialect }).body;

/** An agent loop on a provider that gives the dialect's two answers in turn. */
async function agent(t, dialect) {
  const answers = ANSWERS[dialect].map((name) => fixture(`${dialect}/${name}`).bytes);
  const provider = await serve(t, (_, response) => response.end(answers.shift()));
  const history = [QUESTION];
  const run = streamRun(async function* ({ signal }) {
    for (;;) {
      const step = readStream(() =>
        fetch(provider.url, { method: "POST", body: bodyOf(history, dialect), signal }),
      );
      yield step;
      const answer = await step.final();
      history.push(answer);
      if (!answer.toolCalls?.length) return;
      for (const { id, name } of answer.toolCalls) {
        yield { event: "status", data: { running: name } };
        history.push(new ToolExecutionResultMessage({ id, toolName: name, text: "Sunny" }));
        yield history.at(-1);
      }
    }
  });
  return { run, history };
}

for (const dialect of Object.keys(ANSWERS)) {
  test(`${dialect}: the far end has the server's messages, which give the server's next request`, async (t) => {
    const { run, history } = await agent(t, dialect);
    const relay = await serve(t, (_, response) => pipeline(Readable.fromWeb(toResponse(run).body), response));
    const far = readStream(fetch(relay.url));
    assert.deepEqual(stored(await far.final()), publicView(await run.final()));
    assert.deepEqual(comparable(far.messages()), comparable(run.messages()));
    assert.match(
      far
        .messages()
        .map(({ role }) => role)
        .join(),
      /^assistant(,tool)+,assistant$/,
    );
    assert.deepEqual(far.totalUsage, TokenUsage.sum(history[1].tokenUsage, history.at(-1).tokenUsage));
    assert.equal(
      bodyOf([QUESTION, ...stored(far.messages()), QUESTION], dialect),
      bodyOf([...history, QUESTION], dialect),
    );
  });

  test(`${dialect}: a page gets them when the connection drops between turns, and after a reload`, async (t) => {
    const { run } = await agent(t, dialect);
    const frames = await framesOf(toResponse(run));
    const firstTurn = frames.findIndex((frame) => frame.includes('"turnComplete":true')) + 1;
    const { url } = await serve(t, ({ method, headers }, response) => {
      if (method === "POST") response.write(frames.slice(0, firstTurn).join(""), () => response.destroy());
      else response.end(frames.slice(Number(headers["last-event-id"] ?? 0)).join(""));
    });
    const options = {
      request: ({ signal }) => fetch(url, { method: "POST", signal }),
      rejoin: ({ lastEventId, signal }) =>
        fetch(url, { headers: lastEventId && { "last-event-id": lastEventId }, signal }),
    };
    const dropped = await createChat(options).send("Weather?");
    const reloaded = await createChat({ ...options, messages: [stored(QUESTION)] }).rejoin();
    for (const { status, messages, usage } of [dropped, reloaded])
      assert.deepEqual(
        comparable([status, messages[0].text, messages.slice(1), usage]),
        comparable(["ready", "Weather?", run.messages(), run.totalUsage]),
      );
  });
}

test("with any fixture as its second turn, a run has the same messages and counts at both ends", async () => {
  for (const { name, bytes, status, headers, options } of fixtures()) {
    const turn = () => readStream(bytes, { status, headers, ...options });
    const run = runOf([calls("a"), STATUS, resultFor("a"), turn()], { throwOnError: false });
    const far = readStream(toResponse(run), { throwOnError: false });
    const { error } = await far.final();
    assert.deepEqual(
      comparable([far.messages(), far.totalUsage]),
      comparable([run.messages(), run.totalUsage]),
      name,
    );
    const alone = turn();
    await alone.final().catch(() => {});
    const withoutIds = (messages) => comparable(messages).map((message) => ({ ...message, id: null }));
    assert.deepEqual(withoutIds(far.messages().slice(2)), withoutIds(alone.messages()), name);
    assert.equal(error?.kind, parseResponse(bytes, { status, headers, ...options }).error?.kind, name);
  }
});
