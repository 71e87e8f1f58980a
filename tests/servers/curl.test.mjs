// The tool loop of examples/curl on real servers, in each dialect that they speak.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { buildAsk, install, runAsk } from "../native/ask.mjs";
import { makeModel } from "./model.mjs";
import { llamaCpp, ollama } from "./servers.mjs";

const scratch = mkdtempSync(join(tmpdir(), "llmweave-curl-"));
after(() => rmSync(scratch, { recursive: true }));
install(scratch);
const program = buildAsk(scratch, join(scratch, "example"));

// The call's argument is the cue for the turn after it.
const count = [
  '<tool_call>\n{"name": "count_characters", ',
  '"arguments": {"text": "é [[do',
  'ne]]"}}\n</tool_call>',
];
const model = makeModel({ count });

/** Passes connections on to `origin`, and keeps what the client sent on each. */
async function tap(t, origin) {
  const sent = [];
  const proxy = createServer((client) => {
    const index = sent.push("") - 1;
    const server = connect(Number(new URL(origin).port), "127.0.0.1");
    client.on("data", (bytes) => {
      sent[index] += bytes;
    });
    client.pipe(server).pipe(client);
    client.on("error", () => server.destroy());
    server.on("error", () => client.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return { sent, url: `http://127.0.0.1:${proxy.address().port}` };
}

for (const server of [llamaCpp, ollama]) {
  describe(server.provider, () => {
    let running;
    before(async () => {
      running = await { ...server, model }.start();
    });
    after(() => running?.kill());

    for (const dialect of server.dialects) {
      test(`${dialect}: the tool runs once, and its result reaches the model`, async (t) => {
        const { sent, url } = await tap(t, running.origin);
        const args = [dialect, url + (dialect.startsWith("openai") ? "/v1" : ""), "tiny", "[[count]]"];
        const { status, stdout, stderr } = await runAsk(program, args, { LLM_PROVIDER: server.provider });
        assert.equal(status, 0, stderr);
        assert.match(stdout, /^count_characters \{"text": ?"é \[\[done]]"\} -> 10\nIt is noon\.\n$/);
        assert.match(sent.at(-1), /"10"/);
        // llama.cpp drops the socket after a stream, so there the example has to connect again.
        if (server === ollama) {
          assert.deepEqual(
            sent.map((bytes) => bytes.match(/POST \//g).length),
            [2],
          );
        }
      });
    }
  });
}
