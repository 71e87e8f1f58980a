// llmweave/client, whose core has the relay's dialect alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as main from "llmweave";
import * as client from "llmweave/client";
import { relay } from "../relay/support.mjs";
import { comparable, runOf, says, TOOL_RUN } from "../run/support.mjs";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { collect, split, stored } from "../support/reading.mjs";

async function allOf({ readStream }, source, options) {
  const stream = readStream(source, { ...options, throwOnError: false });
  const chunks = await collect(stream);
  return comparable({
    chunks,
    final: await stream.final(),
    messages: stream.messages(),
    usage: stream.totalUsage,
  });
}

async function assertAgrees(bytes, name, options) {
  assert.deepEqual(await allOf(client, split(bytes, 61), options), await allOf(main, bytes, options), name);
}

const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());

async function assertAgreesOnRelays(cases) {
  for (const item of cases) await assertAgrees(await bytesOf(relay(item).response), item.name);
}

test("it reads the relay of every fixture, sockets too, as the main entry does", () =>
  assertAgreesOnRelays(fixtures()));
test("it reads the relay of every recorded case as the main entry does", needsCorpus, () =>
  assertAgreesOnRelays(corpusCases()),
);

test("it reads a run, whole or cut, as the main entry does", async () => {
  const bytes = await bytesOf(main.toResponse(runOf(TOOL_RUN)));
  for (let cut = bytes.length; cut > 0; cut -= 37)
    await assertAgrees(bytes.subarray(0, cut), `cut at ${cut}`);
});

test("it reads live JSON, and keeps to limits", async () => {
  const bytes = await bytesOf(main.toResponse(main.readStream(says('{"city":"Lis', 'bon"}'))));
  assert.deepEqual((await allOf(client, bytes, { partialJson: true })).chunks[0].object, { city: "Lis" });
  assert.equal((await allOf(client, bytes, { limits: { maxContentBytes: 5 } })).final.error.kind, "limit");
});

test("it classifies the errors of a server or a proxy as the main entry does", async () => {
  for (const [status, body] of [
    [429, '{"error":{"message":"Slow down."}}'],
    [401, '{"message":"Sign in."}'],
    [404, "Not found"],
    [502, "<html>Bad gateway</html>"],
    [200, "<html>Sign in</html>"],
    [200, '{"error":"No such chat."}'],
    [200, ""],
  ])
    await assertAgrees(Buffer.from(body), `${status} ${body}`, { status, headers: { "retry-after": "2" } });
});

test("a provider's own answer gets an error that names the other import", async () => {
  const answers = fixtures().filter(({ bytes, status }) => main.parseResponse(bytes, { status }).content);
  assert.ok(answers.length > 100);
  for (const { name, bytes } of answers) {
    const message = /import from "llmweave"/;
    await assert.rejects(
      client.readStream(bytes).final(),
      { name: "LlmError", kind: "malformed", message },
      name,
    );
  }
});

test("so does a relay in another client's format", async () => {
  for (const format of ["openai-chat", "ai-sdk-ui"]) {
    const stream = client.readStream(main.toResponse(runOf(TOOL_RUN), { format }));
    await assert.rejects(stream.final(), { kind: "malformed", message: /^llmweave\/client reads only/ });
  }
});

test("it exports nothing that the main entry does not, and takes that one's messages", async () => {
  assert.deepEqual(
    Object.keys(client).filter((name) => !(name in main)),
    [],
  );
  const run = runOf(TOOL_RUN);
  await run.final();
  const messages = [new main.UserMessage({ text: "Weather?", id: "q1" }), ...run.messages()];
  const shown = client.createChat({ request: assert.fail, messages }).getSnapshot().messages;
  assert.deepEqual(stored(shown), stored(messages));
  assert.ok(shown[1] instanceof client.AiMessage);
});
