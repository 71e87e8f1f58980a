// The chat as a store, alone and in Svelte and Vue.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { derived, get } from "svelte/store";
import { computed, effectScope, onScopeDispose, ref, shallowRef, watch } from "vue";
import { outline, says } from "../run/support.mjs";
import { chatWith, relayOf } from "./support.mjs";

const twoAnswers = () => chatWith([relayOf(says("Hi")), relayOf(says("Bye"))]);

test("each subscription is its own, even with one listener", async () => {
  const { subscribe, send } = twoAnswers();
  const seen = [];
  const listener = ({ status }) => seen.push(status);
  const unsubscribe = subscribe(listener);
  subscribe(listener);
  unsubscribe();
  unsubscribe();
  await send("One");
  assert.deepEqual(
    seen.filter((status) => status !== "streaming"),
    ["ready", "ready", "sending", "ready"],
  );
});

test("a listener may call the chat, and finds the snapshot that it was given", async () => {
  const chat = twoAnswers();
  const second = new Promise((resolve) => {
    chat.subscribe((snapshot) => {
      assert.equal(chat.getSnapshot(), snapshot);
      if (snapshot.status === "ready" && snapshot.messages.length === 2) resolve(chat.send("Two"));
    });
  });
  chat.send("One");
  assert.deepEqual(outline((await second).messages), [
    "user: One",
    "assistant: Hi",
    "user: Two",
    "assistant: Bye",
  ]);
});

test("a listener's exception is reported, and harms neither the others nor the run", async () => {
  // In a process of its own, since the test runner takes an unhandled rejection for a failure.
  const script = `
    import { createChat } from "llmweave/client";
    process.on("unhandledRejection", ({ message }) => console.log(message));
    const chat = createChat({ request: () => '{"llmweave":1,"text":"Hi","turnComplete":true}' });
    chat.subscribe(({ status }) => { if (status === "sending") throw new Error("reported"); });
    chat.subscribe(({ status, messages }) => console.log(status, messages.length));
    chat.send("One");`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: import.meta.dirname,
  });
  assert.deepEqual(stdout.trim().split("\n").sort(), ["ready 0", "ready 2", "reported", "sending 1"]);
});

test("Svelte takes it as a store", async () => {
  const chat = twoAnswers();
  assert.equal(get(chat), chat.getSnapshot());
  const texts = [];
  const unsubscribe = derived(chat, ({ messages }) => messages.at(-1)?.text).subscribe((text) =>
    texts.push(text),
  );
  await chat.send("One");
  unsubscribe();
  await chat.send("Two");
  assert.deepEqual(texts, [undefined, "One", "Hi"]);
});

for (const [name, makeRef] of Object.entries({ ref, shallowRef })) {
  test(`Vue holds it in a ${name}, with no proxy`, async () => {
    const chat = twoAnswers();
    const state = makeRef();
    const texts = [];
    const scope = effectScope();
    scope.run(() => {
      onScopeDispose(chat.subscribe((snapshot) => (state.value = snapshot)));
      watch(
        computed(() => state.value.messages.at(-1)?.text),
        (text) => texts.push(text),
        { flush: "sync" },
      );
    });
    const end = await chat.send("One");
    scope.stop();
    await chat.send("Two");
    assert.deepEqual(texts, ["One", "Hi"]);
    assert.equal(state.value, end);
  });
}

test("a listener that throws at subscribe is not kept", async (t) => {
  const chat = twoAnswers();
  const listener = t.mock.fn(() => assert.fail("At once."));
  assert.throws(() => chat.subscribe(listener), /At once/);
  await chat.send("One");
  assert.equal(listener.mock.callCount(), 1);
});

test("a listener that subscribes while the others are told gets each snapshot once", async () => {
  const chat = twoAnswers();
  const seen = [];
  chat.subscribe(({ status }) => status === "sending" && chat.subscribe((late) => seen.push(late)));
  await chat.send("One");
  assert.deepEqual([seen[0].status, new Set(seen).size], ["sending", seen.length]);
});
