import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream, runnableCalls, toResponse } from "llmweave";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { readWithChat } from "./ai-reader.mjs";
import {
  callEvent,
  chatEvent,
  hasOneTurn,
  manualSource,
  publicMessage,
  relay,
  sse,
  TWO_TURNS,
} from "./support.mjs";
import { UNRUNNABLE } from "./unrunnable.mjs";

const FINISHES = {
  STOP: "stop",
  LENGTH: "length",
  TOOL_EXECUTION: "tool-calls",
  CONTENT_FILTER: "content-filter",
  OTHER: "other",
};

const ofType = (parts, type) => parts.filter((part) => part.type.startsWith(type));
const joined = (parts, type) =>
  ofType(parts, type)
    .map(({ text }) => text)
    .join("");

function assertMessage({ parts, calls, error, finishReason }, final) {
  assert.equal(joined(parts, "text"), (final.text ?? "") + (final.refusal ?? "") + (final.transcript ?? ""));
  assert.equal(joined(parts, "reasoning"), final.thinking ?? "");
  assert.deepEqual(
    calls,
    runnableCalls(final).map(({ id, name, args, argsText }) => [id, name, args ?? argsText]),
  );
  const own = ofType(parts, "tool-").filter((part) => !part.providerExecuted);
  assert.equal(own.length, final.toolCalls?.length ?? 0);
  assert.deepEqual(
    parts.filter(({ state }) => state?.endsWith("streaming")),
    [],
  );
  const links = (final.citations ?? []).map(({ url }) => url).filter((url) => /^https?:\/\//.test(url));
  assert.deepEqual(
    ofType(parts, "source-url").map(({ url }) => url),
    [...new Set(links)],
  );
  const media = (final.content?.parts ?? []).flatMap(({ inlineData }) => inlineData ?? []);
  assert.deepEqual(
    ofType(parts, "file").map(({ url }) => url.split(";base64,")[1]),
    media.map(({ data }) => data),
  );
  assert.equal(error?.message, final.error && publicMessage(final.error));
  if (!error && !final.interrupted) assert.equal(finishReason, FINISHES[final.finishKind]);
}

async function assertReadsAll(cases) {
  for (const item of cases) {
    const { response, stream } = relay(item, "ai-sdk-ui");
    const seen = await readWithChat(response);
    try {
      assertMessage(seen, await stream.final());
    } catch (cause) {
      throw new Error(item.name, { cause });
    }
  }
}

test("the ai package reads every one-turn fixture", () => assertReadsAll(fixtures().filter(hasOneTurn)));
test("the ai package reads every recorded case", needsCorpus, () => assertReadsAll(corpusCases()));

for (const [name, bytes] of Object.entries(UNRUNNABLE)) {
  test(`onToolCall is not called: ${name}`, async () => {
    const { calls, parts } = await readWithChat(relay({ bytes }, "ai-sdk-ui").response);
    assert.deepEqual(calls, []);
    assert.deepEqual(
      ofType(parts, "tool-").map(({ state }) => state),
      ["output-error"],
    );
  });
}

test("a call's arguments show as they grow", async () => {
  const bytes = sse(
    callEvent(0, "a", "f", '{"city":"Lis'),
    callEvent(0, null, null, 'bon"}'),
    chatEvent({}, "stop"),
  );
  const { response } = relay({ bytes }, "ai-sdk-ui");
  const views = [];
  const { calls } = await readWithChat(response, ({ parts }) =>
    views.push(`${parts[1]?.state} ${parts[1]?.input?.city}`),
  );
  assert.equal(response.headers.get("x-vercel-ai-ui-message-stream"), "v1");
  assert.ok(views.includes("input-streaming Lis"), views.join());
  assert.deepEqual(calls, [["a", "f", { city: "Lisbon" }]]);
});

test("a call whose id and name come late is one part", async () => {
  const bytes = sse(callEvent(0, null, null, '{"n":'), callEvent(0, "a", "f", "1}"), chatEvent({}, "stop"));
  const { parts } = await readWithChat(relay({ bytes }, "ai-sdk-ui").response);
  assert.deepEqual(
    ofType(parts, "tool-").map(({ type, toolCallId, state, input }) => [type, toolCallId, state, input]),
    [["tool-f", "a", "input-available", { n: 1 }]],
  );
});

test("only http(s) citations become links, each once", async () => {
  const annotations = ["https://a.test/", "javascript:alert(1)", "https://a.test/"].map((url) => ({
    url,
    title: "T",
  }));
  const bytes = sse(chatEvent({ content: "Hi", annotations }, "stop"));
  const { parts } = await readWithChat(relay({ bytes }, "ai-sdk-ui").response);
  assert.deepEqual(
    ofType(parts, "source").map(({ type, url }) => [type, url]),
    [
      ["source-url", "https://a.test/"],
      ["source-document", undefined],
    ],
  );
});

test("an answer that the server stops ends with abort, and runs no call", async () => {
  const source = manualSource();
  const stream = readStream(source.body);
  const response = toResponse(stream, { format: "ai-sdk-ui" });
  const reading = Promise.all([response.clone().text(), readWithChat(response)]);
  source.send(chatEvent({ content: "Hi" }), callEvent(0, "a", "f", "{ }"));
  while (!stream.snapshot().text) await new Promise(setImmediate);
  stream.cancel();
  const [body, { calls, error, parts }] = await reading;
  assert.match(body, /"type":"abort"/);
  assert.deepEqual([joined(parts, "text"), calls, error], ["Hi", [], undefined]);
});

test("a socket's turns are the steps of one message", async () => {
  const { parts } = await readWithChat(relay({ bytes: TWO_TURNS }, "ai-sdk-ui").response);
  assert.deepEqual(
    parts.map(({ type, text }) => text ?? type),
    ["step-start", "one", "step-start", "two"],
  );
});
