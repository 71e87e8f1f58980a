// What a page may rely on in a snapshot, and what an update costs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { AiMessage, UserMessage } from "llmweave/client";
import { calls, framesOf, resultFor, STATUS, says } from "../run/support.mjs";
import { channel, fakeTime, settle } from "../support/channel.mjs";
import { fixture } from "../support/fixtures.mjs";
import { chatWith, fakeFrames, relayOf } from "./support.mjs";

/** Sends a question, and gives the chat one of the relay's frames for each frame that is drawn. */
async function snapshotsOf(draw, frames, options, onOpened) {
  const server = channel();
  const chat = chatWith([server.body], options);
  onOpened?.();
  const snapshots = [];
  chat.subscribe((snapshot) => snapshots.push(snapshot));
  chat.send("One");
  for (const frame of frames) {
    server.send(frame);
    await draw();
  }
  await draw();
  return snapshots;
}

const RICH_RUN = await framesOf(
  relayOf(
    ...["anthropic/thinking-and-tools.sse", "anthropic/web-search.sse", "gemini/grounding.sse"].map(
      (name) => `${fixture(name).bytes}`,
    ),
    calls("a", "b"),
    STATUS,
    resultFor("a"),
  ),
);

function assertFrozen(value, path) {
  if (typeof value !== "object" || !value) return;
  assert.ok(Object.isFrozen(value), path);
  for (const [key, member] of Object.entries(value)) assertFrozen(member, `${path}.${key}`);
}

test("a snapshot is frozen all the way down", async (t) => {
  const snapshots = await snapshotsOf(fakeFrames(t), RICH_RUN);
  assert.deepEqual(
    [...new Set(snapshots.map(({ status }) => status))],
    ["ready", "sending", "streaming", "waiting"],
  );
  for (const snapshot of snapshots) assertFrozen(snapshot, "snapshot");
});

test("what has not changed keeps its identity", async (t) => {
  const snapshots = await snapshotsOf(fakeFrames(t), RICH_RUN, {
    messages: [{ role: "system", text: "Be brief." }],
  });
  const assertKept = (now, before, what) =>
    assert.ok(now === before || !isDeepStrictEqual(now, before), what);
  assert.ok(snapshots.length > 20);
  for (const [at, now] of snapshots.slice(1).entries()) {
    const before = snapshots[at];
    for (const key of ["messages", "events", "waitingCalls"])
      assertKept(now[key], before[key], `${key} at ${at}`);
    for (const [index, message] of before.messages.entries()) {
      assertKept(now.messages[index], message, `message ${index} at ${at}`);
      for (const [position, part] of (message.parts ?? []).entries())
        assertKept(now.messages[index].parts[position], part, `part ${position} at ${at}`);
    }
  }
});

test("until the run ends, a snapshot changes at most once a frame, however much arrives", async (t) => {
  const draw = fakeFrames(t);
  const frames = await framesOf(relayOf(says(..."abcdefghi")));
  const server = channel();
  const chat = chatWith([server.body]);
  const seen = [];
  chat.subscribe(({ messages, status }) => seen.push(messages[1]?.text ?? status));
  chat.send("One");
  while (frames.length) {
    const shown = chat.getSnapshot();
    for (const frame of frames.splice(0, 4)) {
      server.send(frame);
      await settle();
    }
    if (frames.length) assert.equal(chat.getSnapshot(), shown);
    await draw();
  }
  assert.deepEqual(seen, ["ready", "sending", "abcd", "abcdefgh", "abcdefghi"]);
  assert.equal(chat.getSnapshot().status, "ready");
});

test("a hidden tab, which draws no frames, still gets its answer", async (t) => {
  const pass = fakeTime(t);
  fakeFrames(t);
  const sent = chatWith([relayOf(says("Hi"))]).send("One");
  await pass(250);
  assert.equal((await sent).messages[1].text, "Hi");
});

test("after 500 messages an update makes no more objects, and reads no earlier message", async (t) => {
  const draw = fakeFrames(t);
  const frames = await framesOf(relayOf(says(..."abcdefghij")));
  // Each message, part and list of a snapshot is frozen when it is made.
  const freeze = t.mock.method(Object, "freeze");
  async function workAfter(count) {
    let reads = 0;
    const counting = {
      get(message, key) {
        // `concat` asks any object whether it is a list.
        if (typeof key === "string") reads++;
        return message[key];
      },
    };
    const messages = Array.from(
      { length: count },
      (_, index) =>
        new Proxy(new (index % 2 ? AiMessage : UserMessage)({ text: `${index}`, id: `${index}` }), counting),
    );
    const snapshots = await snapshotsOf(draw, frames, { messages }, () => {
      freeze.mock.resetCalls();
      reads = 0;
    });
    assert.equal(snapshots.at(-1).messages.length, count + 2);
    return { reads, objects: freeze.mock.callCount(), updates: snapshots.length };
  }
  assert.deepEqual(await workAfter(500), await workAfter(2));
});

test("an update does not make a run's earlier turns again", async (t) => {
  const draw = fakeFrames(t);
  const freeze = t.mock.method(Object, "freeze");
  async function objectsAfter(turns) {
    const frames = await framesOf(relayOf(...Array(turns).fill(says("Hi")), says(..."abcde")));
    const server = channel(frames.slice(0, -7).join(""));
    chatWith([server.body]).send("One");
    await draw();
    freeze.mock.resetCalls();
    for (const frame of frames.slice(-7)) {
      server.send(frame);
      await draw();
    }
    return freeze.mock.callCount();
  }
  assert.equal(await objectsAfter(100), await objectsAfter(1));
});
