// Takes the steps of docs/from-ai-sdk.md with the newest AI SDK, and the samples as they are printed.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createAnthropic } from "@ai-sdk/anthropic";
import { Chat } from "@ai-sdk/react";
import * as ai from "ai";
import { transformSync } from "esbuild";
import { z } from "zod";
import { createChat } from "../../dist/client.js";
import { root, samples } from "../docs/pages.mjs";
import {
  calling,
  DONE,
  FOUND,
  fetchOf,
  resultsIn,
  SEARCH,
  saying,
  thinking,
  turn,
} from "../gateway/page-support.mjs";
import { stored } from "../support/reading.mjs";

const scratch = join(root, "build/from-ai-sdk");
mkdirSync(scratch, { recursive: true });
for (const { name, code } of samples(
  ["ts"],
  ["runs.md", "from-ai-sdk.md"].map((page) => join(root, "docs", page)),
)) {
  const { code: script } = transformSync(code, { loader: "ts" });
  const newest = (_, name) => `from "${import.meta.resolve(name)}"`;
  writeFileSync(
    join(scratch, name.replace(/ts$/, "js")),
    script.replace(/from "(ai|@ai-sdk\/anthropic)"/g, newest),
  );
}
process.env.ANTHROPIC_API_KEY = "test-key";
const [{ model, sdkModel }, { POST }, storing, { convert }, { agent, notes }] = await Promise.all(
  ["sdk-model", "sdk-route", "sdk-storing-route", "sdk-stored", "agent"].map(
    (name) => import(pathToFileURL(join(scratch, `${name}.js`))),
  ),
);

/** Claude gives these replies in turn. Returns the requests as they come. */
function provide(t, ...replies) {
  const sent = [];
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    const reply =
      replies[sent.push(await new Response(body).json()) - 1] ?? assert.fail("One request too many.");
    return typeof reply === "string" ? new Response(reply) : reply;
  });
  return sent;
}

const anthropic = createAnthropic();
const WEATHER = turn(thinking("Hm.", "SIGNED"), calling("a", "get_weather", { city: "Oslo" }));
const tools = {
  get_weather: ai.tool({
    inputSchema: z.object({ city: z.string() }),
    execute: ({ city }) => ({ city, celsius: 24 }),
  }),
  save_note: ai.tool({
    inputSchema: z.object({ text: z.string() }),
    needsApproval: true,
    execute: assert.fail,
  }),
};

/** The route that the team has before it moves. */
async function oldRoute(request) {
  const messages = await ai.convertToModelMessages((await request.json()).messages);
  const options = { model: anthropic("claude-sonnet-4-5"), messages, tools, stopWhen: ai.isStepCount(5) };
  return ai.streamText(options).toUIMessageStreamResponse();
}

const chatOn = (route, messages) =>
  new Chat({ messages, transport: new ai.DefaultChatTransport({ fetch: fetchOf(route) }) });

async function oldChat() {
  const chat = chatOn(oldRoute);
  await chat.sendMessage({ text: "Hi" });
  assert.ifError(chat.error);
  return JSON.parse(JSON.stringify(chat.messages));
}

test("1: streamText keeps its loop, its signatures, and the provider's own tools and options", async (t) => {
  const sent = provide(
    t,
    WEATHER,
    turn(
      SEARCH,
      FOUND.map((found) => ({ ...found, content: [] })),
      saying("Done."),
    ),
  );
  const result = ai.streamText({
    model: sdkModel,
    prompt: "Hi",
    tools: { ...tools, web_search: anthropic.tools.webSearch_20250305() },
    providerOptions: { anthropic: { metadata: { userId: "u1" } } },
    stopWhen: ai.isStepCount(5),
  });
  assert.equal(await result.text, "Done.");
  assert.deepEqual(
    [sent[0].tools.at(-1).type, sent[0].metadata, sent[1].messages[1].content[0].signature],
    ["web_search_20250305", { user_id: "u1" }, "SIGNED"],
  );
});

test("1: generateText gets an object, and a failure in the provider's words after one request", async (t) => {
  const sent = provide(
    t,
    turn(saying('{"n":4}')),
    Response.json({ error: { message: "Slow down." } }, { status: 429 }),
  );
  const options = { model: sdkModel, prompt: "Hi", maxRetries: 0 };
  const { output } = await ai.generateText({
    ...options,
    output: ai.Output.object({ schema: z.object({ n: z.number() }) }),
  });
  assert.deepEqual(output, { n: 4 });
  await assert.rejects(ai.generateText(options), { statusCode: 429, message: /Slow down/ });
  assert.equal(sent.length, 2);
});

test("2: a chat of the old route goes on with the new, and the model is sent the same history", async (t) => {
  const sent = provide(t, WEATHER, DONE, DONE);
  const chat = chatOn(POST, await oldChat());
  await chat.sendMessage({ text: "More" });
  assert.deepEqual([chat.error, chat.lastMessage.parts.at(-1).text], [undefined, "Done."]);
  assert.deepEqual(sent[2].messages.slice(0, 3), sent[1].messages);
});

test("2: both routes give the page the same parts", async (t) => {
  provide(t, WEATHER, DONE, WEATHER, DONE);
  // A `custom` part is a provider's note to itself.
  const shown = ({ parts }) =>
    parts
      .filter(({ type }) => type !== "custom")
      .map(({ type, state, text, input, output }) => ({ type, state, text, input, output }));
  const [, before] = await oldChat();
  const chat = chatOn(POST);
  await chat.sendMessage({ text: "Hi" });
  assert.deepEqual(shown(chat.lastMessage), shown(before));
});

test("2: an approval that the old route asked for is refused, and the user can ask again", async (t) => {
  const sent = provide(t, turn(calling("a", "save_note", { text: "Tea" })), DONE);
  const chat = chatOn(POST, await oldChat());
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await chat.sendMessage();
  assert.match(chat.error.message, /not for a call that this server made/);
  await chat.sendMessage({ text: "Save it." });
  assert.deepEqual([chat.error, notes, resultsIn(sent[1]).length], [undefined, [], 1]);
});

test("2: a route that is sent one message, and stores the chat, keeps approvals and signatures", async (t) => {
  const note = turn(thinking("Hm.", "SIGNED"), calling("a", "save_note", { text: "Tea" }));
  const sent = provide(t, note, DONE, DONE, DONE);
  const statuses = [];
  const chat = new Chat({
    onData: ({ data }) => statuses.push(data),
    transport: new ai.DefaultChatTransport({
      fetch: fetchOf(storing.POST),
      prepareSendMessagesRequest: ({ id, messages }) => ({ body: { id, message: messages.at(-1) } }),
    }),
  });
  await chat.sendMessage({ text: "Hi" });
  await chat.addToolApprovalResponse({ id: chat.lastMessage.parts.at(-1).approval.id, approved: true });
  await chat.sendMessage();
  await chat.sendMessage({ text: "Thanks" });
  await chat.regenerate();
  assert.deepEqual([chat.error, notes.splice(0), statuses.length], [undefined, ["Tea"], 4]);
  assert.deepEqual(sent[3], sent[2]);
  assert.deepEqual(sent[2].messages.slice(0, 3), sent[1].messages);
  assert.equal(sent[2].messages[1].content[0].signature, "SIGNED");
  assert.equal(chat.messages.length, 4);
  assert.deepEqual(stored(storing.chats.get(chat.id)), stored(chat.messages));
});

test("3: a stored chat, converted, goes on in createChat", async (t) => {
  const sent = provide(t, WEATHER, DONE, DONE);
  const send = fetchOf(agent(model));
  const headers = { "content-type": "application/json" };
  const chat = createChat({
    messages: JSON.parse(JSON.stringify(convert(await oldChat()))),
    request: ({ messages }) => send("", { method: "POST", headers, body: JSON.stringify({ messages }) }),
  });
  const { messages } = await chat.send("More");
  assert.equal(new Set(messages.map(({ id }) => id)).size, 6);
  assert.deepEqual(sent[2].messages.slice(0, 3), sent[1].messages);
});
