// Each real client in six situations, on a provider of another API.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CLIENTS } from "./clients.mjs";
import { startCommand, startHandler } from "./gateways.mjs";
import { startProvider } from "./provider.mjs";
import { newSandbox } from "./sandbox.mjs";

const SIGNATURE = Buffer.from("signed by the provider").toString("base64");
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";
const DONE = { text: "All done." };

async function converse(t, client, sandbox, script, questions = [{ text: "Hello" }]) {
  const { dialect, pageFormat } = client;
  const { url, requests } = await startProvider(t, dialect, script);
  const gateway = await (pageFormat
    ? startHandler(t, dialect, url, pageFormat)
    : startCommand(t, dialect, url));
  const outcome = await client.converse(sandbox, gateway, questions).then(
    (answer) => ({ answer }),
    ({ message }) => ({ failure: message }),
  );
  return { ...outcome, requests };
}

function assertDone({ answer, failure, requests }, requestCount) {
  assert.equal(failure, undefined);
  assert.ok(answer.endsWith(DONE.text), answer);
  assert.equal(requests.length, requestCount);
}

for (const [name, client] of Object.entries(CLIENTS)) {
  describe(name, () => {
    for (const [title, words] of [
      ["a tool round trip", ["alder"]],
      ["parallel calls", ["alder", "birch"]],
    ]) {
      test(title, async (t) => {
        const sandbox = newSandbox(t);
        const calls = words.map((word, i) => client.callToRead(sandbox.write(`work/${i}.txt`, word)));
        const outcome = await converse(t, client, sandbox, [
          { text: "Reading.", calls, signature: SIGNATURE },
          DONE,
        ]);
        assertDone(outcome, 2);
        const [{ tools }, { results, signatures }] = outcome.requests;
        assert.ok(tools.includes(calls[0].name), `${tools}`);
        assert.deepEqual(
          results.map((result) => /alder|birch/.exec(JSON.stringify(result))?.[0]),
          words,
        );
        assert.deepEqual(signatures, [SIGNATURE]);
      });
    }

    test("a second question", async (t) => {
      const script = [{ text: "It is an ash.", signature: SIGNATURE }, DONE];
      const questions = [{ text: "Which tree is it?" }, { text: "Are you sure?" }];
      const outcome = await converse(t, client, newSandbox(t), script, questions);
      assertDone(outcome, 2);
      const { said, signatures } = outcome.requests[1];
      assert.deepEqual(
        [said, signatures],
        [["It is an ash."], client.dropsSignatureOfText ? [] : [SIGNATURE]],
      );
    });

    test("an image", async (t) => {
      const sandbox = newSandbox(t);
      const image = sandbox.write("work/pixel.png", Buffer.from(PIXEL, "base64"));
      const script = client.readsImagesByTool
        ? [{ text: "Looking.", calls: [client.callToRead(image)] }, DONE]
        : [DONE];
      const outcome = await converse(t, client, sandbox, script, [{ text: "What is this?", image }]);
      assertDone(outcome, script.length);
      assert.deepEqual(outcome.requests.at(-1).images, [PIXEL]);
    });

    for (const [failure, step, complaint] of [
      ["rate limit", { status: 429 }, /429|too many requests/],
      ["cut", { text: "Half of", isCut: true }, /ended|cut off/],
    ]) {
      const retries = client.retries.includes(failure);
      test(`a ${failure} makes it ${retries ? "ask again" : "fail"}`, async (t) => {
        const outcome = await converse(t, client, newSandbox(t), [step, DONE]);
        if (retries) return assertDone(outcome, 2);
        assert.match(outcome.failure ?? `It took this for an answer: ${outcome.answer}`, complaint);
        assert.equal(outcome.requests.length, 1);
      });
    }
  });
}
