// The chat example's server on llama.cpp. A cue such as [[loop]] picks the model's script; see model.mjs.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { readStream } from "llmweave";
import { newChat, PATIENCE, question, startApp } from "../example/app.mjs";
import { llamaCpp } from "./servers.mjs";

const server = await llamaCpp.start("--slots");
after(server.kill);

const slot = async () =>
  (await (await fetch(`${server.origin}/slots`, { headers: { connection: "close" } })).json())[0];

/** Resolves to the number of tokens that it made. */
async function generationEnded() {
  for (;;) {
    const { is_processing, next_token } = await slot();
    if (!is_processing) return [next_token].flat()[0].n_decoded;
  }
}

for (const dialect of llamaCpp.dialects) {
  test(dialect, PATIENCE, async (t) => {
    const BASE_URL = server.origin + (dialect === "anthropic" ? "" : "/v1");
    // llama.cpp drops the socket after a stream although it promises keep-alive, so a request may need a retry.
    const app = await startApp(t, {
      BASE_URL,
      DIALECT: dialect,
      PROVIDER: "llama.cpp",
      MODEL: "tiny",
      RETRIES: "2",
    });

    for (const [name, ending, interrupt] of [
      ["Stop", "stopped", (chat) => chat.stop()],
      ["a crash of the chat server", "error", () => app.restart()],
    ]) {
      await t.test(`${name} ends the generation, and the history is accepted`, async () => {
        const chat = newChat(app);
        let seen = "";
        for await (const { text = "" } of readStream(await chat.post([question("[[loop]]")]))) {
          seen += text;
          if (seen.includes("tock")) break;
        }
        assert.ok((await slot()).is_processing, "hanging up is no Stop");
        await interrupt(chat);
        // Left alone, the model would go on until its context was full.
        assert.ok((await generationEnded()) < llamaCpp.contextTokens / 2);
        const { parts, metadata } = chat.stored()[1];
        assert.ok(parts[0].text.startsWith(seen));
        assert.equal(metadata.ending, ending);
        const next = await chat.run([question("[[done]]")]);
        assert.deepEqual([next.error, next.text], [undefined, "It is noon."]);
      });
    }
  });
}

test("the history is accepted after a turn that was cut inside a call", PATIENCE, async (t) => {
  const short = await llamaCpp.start("-n", "4");
  t.after(short.kill);
  const chat = newChat(await startApp(t, { BASE_URL: `${short.origin}/v1`, MODEL: "tiny", RETRIES: "2" }));
  await chat.run([question("[[call]]")]);
  const { parts, metadata } = chat.stored()[1];
  assert.deepEqual([parts.at(-1).invalidFunctionCall.name, metadata.ending], ["get_time", "length"]);
  const next = await chat.run([question("[[done]]")]);
  assert.deepEqual([next.error, next.text], [undefined, "It is noon."]);
});
