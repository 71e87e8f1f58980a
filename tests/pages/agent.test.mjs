// The server of examples/agent.ts, on loopback, behind each kind of page.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { buildSync } from "esbuild";
import { root } from "../docs/pages.mjs";
import {
  calling,
  DONE,
  IMAGE,
  resultsIn,
  saying,
  scripted,
  thinking,
  turn,
} from "../gateway/page-support.mjs";
import { serve } from "../support/serve.mjs";
import { CLIENTS } from "./clients.mjs";

const outfile = join(root, "build/pages/agent.js");
buildSync({ entryPoints: [join(root, "examples/agent.ts")], outfile });
const { agent, notes, tools } = await import(pathToFileURL(outfile));

const WEATHER = turn(thinking("Hm.", "SIGNED"), calling("a", "get_weather", { city: "Oslo" }));
const NOTE = turn(thinking("Hm.", "SIGNED"), calling("a", "save_note", { text: "Buy tea" }));
const SIGNED = { type: "thinking", thinking: "Hm.", signature: "SIGNED" };

for (const { name, format, open } of CLIENTS) {
  /** `edit` changes each body on its way to the server. `posts` has them, and `post` sends one more. */
  async function start(t, replies, edit = (body) => body) {
    notes.length = 0;
    const { model, sent } = scripted(replies);
    const handler = agent(model, format);
    const posts = [];
    async function respond(request) {
      if (request.method === "GET")
        return new Response("<div></div>", { headers: { "content-type": "text/html" } });
      posts.push(edit(await request.text()));
      return handler(
        new Request(request.url, { method: "POST", headers: request.headers, body: posts.at(-1) }),
      );
    }
    const { url } = await serve(t, getRequestListener(respond, { overrideGlobalObjects: false }));
    const post = (body) =>
      fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
    return { page: await open(url, t), sent, posts, post };
  }

  test(`${name}: a tool's value, the id and the usage arrive, and the signature comes back`, async (t) => {
    const { page, sent } = await start(t, [WEATHER, DONE, turn(saying("Bye."))]);
    const { id, ...shown } = await page.say("Hi");
    const outputs = [{ city: "Oslo", celsius: 24 }];
    assert.deepEqual(shown, { text: "Done.", outputs, images: [], asking: [], error: undefined, tokens: 60 });
    assert.match(id, /^[0-9a-f]{22}-0$/);
    assert.equal((await page.say("Thanks")).text, "Bye.");
    assert.deepEqual(sent[2].messages.slice(0, 3), sent[1].messages);
    assert.deepEqual(sent[2].messages[1].content[0], SIGNED);
  });

  test(`${name}: an image in a result reaches the page, and the model again`, async (t) => {
    t.mock.method(tools[0], "execute", () => ["The map:", IMAGE]);
    const { page, sent } = await start(t, [WEATHER, DONE, DONE]);
    assert.deepEqual((await page.say("Hi")).images, [IMAGE.inlineData.data]);
    await page.say("Thanks");
    const [[content]] = resultsIn(sent[2]);
    assert.deepEqual([content[0].text, content[1].source.data], ["The map:", IMAGE.inlineData.data]);
  });

  test(`${name}: the page runs its own tool`, async (t) => {
    const { page, sent } = await start(t, [
      turn(thinking("Hm.", "SIGNED"), calling("a", "get_language")),
      DONE,
    ]);
    assert.equal((await page.say("Hi")).text, "Done.");
    assert.deepEqual([sent[1].messages[1].content[0], resultsIn(sent[1])], [SIGNED, [["pt", false]]]);
  });

  test(`${name}: an approved call runs once, also if its request is replayed`, async (t) => {
    const { page, sent, posts, post } = await start(t, [NOTE, DONE, DONE]);
    const before = await page.say("Hi");
    assert.deepEqual([before.asking, notes], [[{ text: "Buy tea" }], []]);
    const { text, outputs, asking, id, tokens } = await page.decide(true);
    assert.deepEqual([text, outputs, asking, id, tokens], ["Done.", ["Saved as note 1."], [], before.id, 60]);
    assert.deepEqual(sent[1].messages[1].content[0], SIGNED);
    assert.match(await (await post(posts[1])).text(), /not run again/);
    assert.deepEqual(notes, ["Buy tea"]);
  });

  for (const [kind, [members, call, text]] of Object.entries({
    "in a namespace": [{ namespace: "mine" }, ["mine_save_note_738f232d", { text: "Tea" }], { text: "Tea" }],
    "of free text": [
      { kind: "custom", parameters: undefined },
      ["save_note", { input: '{ "a": 1 }' }],
      '{ "a": 1 }',
    ],
  })) {
    test(`${name}: a call ${kind} is approved and runs`, async (t) => {
      const saveNote = tools[1];
      t.after(() => tools.splice(1, 1, saveNote));
      tools[1] = { ...saveNote, ...members, execute: (args) => notes.push(args) };
      const { page, sent } = await start(t, [turn(calling("a", ...call)), DONE]);
      await page.say("Hi");
      assert.deepEqual([(await page.decide(true)).text, notes], ["Done.", [text]]);
      const [{ name, input }] = sent[1].messages[1].content;
      assert.deepEqual([name, input], call);
    });
  }

  test(`${name}: a denied call never runs, and the model is told the reason each time`, async (t) => {
    const { page, sent } = await start(t, [NOTE, DONE, DONE]);
    await page.say("Hi");
    const { text, asking, outputs } = await page.decide(false);
    await page.say("Thanks");
    assert.deepEqual([text, asking, outputs, notes], ["Done.", [], [], []]);
    for (const request of sent.slice(1))
      assert.deepEqual(resultsIn(request), [["The user declined this call. Reason: Not now.", true]]);
  });

  for (const [forgery, edit] of Object.entries({
    "other arguments": (body) => body.replaceAll("Buy tea", "Sell all"),
    "a made-up token": (body) => body.replace(/\.[0-9a-f]{64}/g, `.${"0".repeat(64)}`),
  })) {
    test(`${name}: an approval with ${forgery} is refused`, async (t) => {
      const { page, sent } = await start(t, [NOTE], edit);
      await page.say("Hi");
      assert.match((await page.decide(true)).error, /not for a call that this server made/);
      assert.deepEqual([notes, sent.length], [[], 1]);
    });
  }

  test(`${name}: a failure shows without the provider's words, and the chat can go on`, async (t) => {
    const refusal = Response.json({ error: { message: "No more for org-SECRET." } }, { status: 429 });
    const { page } = await start(t, [refusal, DONE]);
    const { error } = await page.say("Hi");
    assert.match(error, /too many requests/);
    assert.doesNotMatch(error, /SECRET/);
    const again = await page.say("Again");
    assert.deepEqual([again.text, again.error], ["Done.", undefined]);
  });

  test(`${name}: a cut answer is an error, and keeps its text`, async (t) => {
    const { page } = await start(t, [DONE.slice(0, DONE.indexOf('data: {"type":"content_block_stop"'))]);
    const { text, error } = await page.say("Hi");
    assert.deepEqual([text, typeof error], ["Done.", "string"]);
  });
}
