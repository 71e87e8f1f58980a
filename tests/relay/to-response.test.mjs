import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream, toResponse } from "llmweave";
import { settle } from "../support/channel.mjs";
import { callEvent, chatEvent, manualSource, sse } from "./support.mjs";

const textOf = async (reading) => new TextDecoder().decode((await reading).value);

test("the provider is read only as fast as the body, even while final() waits", async () => {
  let pulls = 0;
  const stream = readStream(
    (function* () {
      while (++pulls < 1000) yield sse(chatEvent({ content: "x" }));
      yield sse(chatEvent({}, "stop"));
    })(),
  );
  const { body } = toResponse(stream);
  const final = stream.final();
  const reader = body.getReader();
  for (let i = 0; i < 5; i++) await reader.read();
  await settle();
  assert.ok(pulls < 10, `${pulls} pieces were read`);
  while (!(await reader.read()).done);
  assert.equal((await final).text.length, 999);
});

test("cancelling the body in a silence cancels the source, and final() has what had come", async () => {
  const source = manualSource();
  const stream = readStream(source.body);
  const reader = toResponse(stream).body.getReader();
  source.send(chatEvent({ content: "Hi" }));
  await reader.read();
  const waiting = reader.read();
  await settle();
  await reader.cancel();
  assert.equal((await waiting).done, true);
  const { text, interrupted } = await stream.final();
  assert.deepEqual([source.isCancelled, text, interrupted], [true, "Hi", true]);
});

test("cancelling a body that was never read cancels a source that has yet to answer", async () => {
  const source = manualSource();
  let answer;
  const stream = readStream(new Promise((resolve) => (answer = resolve)));
  await toResponse(stream).body.cancel();
  assert.equal((await stream.final()).interrupted, true);
  answer(new Response(source.body));
  await settle();
  assert.equal(source.isCancelled, true);
});

test("the server's Stop reaches the client as interrupted", async () => {
  const source = manualSource();
  const stream = readStream(source.body);
  const far = readStream(toResponse(stream));
  source.send(chatEvent({ content: "Hi" }));
  for await (const chunk of far) if (chunk.text) stream.cancel();
  const { text, interrupted, error } = await far.final();
  assert.deepEqual([text, interrupted, error], ["Hi", true, undefined]);
});

test("an error ends the body in good order, and rejects final() at both ends", async () => {
  const stream = readStream(sse(chatEvent({ content: "Hi" }), { error: { message: "Overloaded" } }));
  const body = await toResponse(stream).text();
  assert.match(body, /data: \[DONE\]\n\n$/);
  await assert.rejects(stream.final(), { kind: "overloaded" });
  await assert.rejects(
    readStream(body).final(),
    ({ kind, response }) => kind === "overloaded" && response.text === "Hi",
  );
});

test("a silence gets keep-alives, which do not pile up and which readers skip", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const source = manualSource();
  const reader = toResponse(readStream(source.body)).body.getReader();
  const first = textOf(reader.read());
  await settle();
  for (let i = 0; i < 10; i++) t.mock.timers.tick(15_000);
  source.send(chatEvent({ content: "Hi" }, "stop"));
  source.end();
  let body = await first;
  while (!body.includes("[DONE]")) body += await textOf(reader.read());
  assert.match(body, /^(: keep-alive\n\n){2}id: 1\n/);
  assert.equal((await readStream(body).final()).text, "Hi");
});

test("keep-alives go on while a format holds a call back", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const source = manualSource();
  const { body } = toResponse(readStream(source.body), { format: "openai-chat", keepAliveMs: 100 });
  const reader = body.getReader();
  const first = textOf(reader.read());
  for (const fragment of ['{"a"', ":"]) {
    source.send(callEvent(0, "a", "f", fragment));
    await settle();
    t.mock.timers.tick(60);
  }
  assert.equal(await first, ": keep-alive\n\n");
  await reader.cancel();
});

test("relays that interleave keep their own frames", async () => {
  const answers = ["a", "b", "c"].map((letter) => letter.repeat(50));
  const relayed = answers.map((answer) => {
    const events = [...answer].map((content) => chatEvent({ content }));
    return readStream(toResponse(readStream(sse(...events, chatEvent({}, "stop"))))).final();
  });
  assert.deepEqual(
    (await Promise.all(relayed)).map(({ text }) => text),
    answers,
  );
});

test("misuse names the fix, and a bad option leaves the stream usable", async () => {
  const stream = readStream(sse(chatEvent({ content: "Hi" }, "stop")));
  assert.throws(() => toResponse(new Response("")), {
    name: "TypeError",
    message: /what readStream returns/,
  });
  assert.throws(() => toResponse(stream, { format: "openai" }), {
    name: "TypeError",
    message: /openai-chat/,
  });
  assert.throws(() => toResponse(stream, { keepAliveMs: -1 }), { name: "TypeError", message: /keepAliveMs/ });
  assert.match(await toResponse(stream).text(), /Hi/);
  assert.throws(() => toResponse(stream), { name: "TypeError", message: /one consumer/ });
  await assert.rejects(toResponse(readStream(Promise.resolve(42))).text(), {
    name: "TypeError",
    message: /readStream takes/,
  });
});
