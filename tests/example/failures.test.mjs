// The page says what failed, and whose fault it is.
import assert from "node:assert/strict";
import { chat } from "../support/wire.mjs";
import { setUp } from "./chat-page.mjs";

const { app, pageTest } = await setUp();

const refusal = (status, headers) => (response) =>
  response.writeHead(status, headers).end('{"error":{"message":"No, org-1."}}');

pageTest("why no answer came outlasts a reload and the next question", async (ui) => {
  const failures = {
    "The model is getting too many requests.": refusal(429),
    "The provider did not accept the server's key.": refusal(401),
    "The provider has a fault on its side.": refusal(500),
    "The server cannot reach the provider.": (response) => response.destroy(),
    "The model gave an empty answer.": (response) => response.end(chat.end()),
    "You stopped this answer.": () => ui.button("Stop").click(),
  };
  for (const [words, fail] of Object.entries(failures)) {
    await fail((await ui.askProvider("Hi")).response);
    await ui.shows(words);
    await ui.idle();
  }
  await ui.assertSameAfterReload();
  assert.deepEqual(await ui.textsOf(".notice p"), Object.keys(failures));
  assert.doesNotMatch(JSON.stringify(ui.stored()), /org-1/);
});

pageTest("a wait is in people's units, and counts down across a reload", async (ui) => {
  refusal(429, { "retry-after": "86400" })((await ui.askProvider("Hi")).response);
  await ui.shows("Try again in 24 hours.");
  const { retryAt } = ui.stored()[0].metadata.outcome;
  await ui.reload();
  for (const [leftMs, words] of [
    [600_000, "Try again in 10 minutes."],
    [20_000, "Try again in 20 seconds."],
    [0, "You can try again now."],
  ]) {
    await ui.page.clock.setFixedTime(retryAt - leftMs);
    await ui.shows(words);
  }
});

pageTest("a page that is offline, a server that is down and a server's fault are told apart", async (ui) => {
  await ui.page.context().setOffline(true);
  await ui.warns("You are offline.");
  await ui.page.context().setOffline(false);
  ui.network.setDown(true);
  await ui.warns("The chat server cannot be reached.");
  ui.network.setDown(false);
  await ui.page.route("**/runs/*", (route) => route.fulfill({ status: 500 }));
  await ui.ask("Hi");
  await ui.warns("The chat server has a fault. Nothing was sent.");
  assert.equal(await ui.box.inputValue(), "Hi");
});

pageTest("with the server silent, the page says that it reconnects, and Stop works at once", async (ui) => {
  const { response, closed } = await ui.askProvider("Hi");
  response.write(chat.texts("Once upon"));
  await ui.shows("Once upon");
  const held = [];
  await ui.page.route("**/api/**", (route) => held.push(route));
  ui.network.cut();
  await ui.shows("Reconnecting");
  await ui.button("Stop").click();
  await ui.shows("You stopped this answer.");
  assert.deepEqual(await ui.textsOf("article"), ["Once upon"]);
  // The request to stop is lost, and the page asks again when it can.
  await ui.page.route("**/api/**", (route) => route.continue());
  await Promise.allSettled(held.map((route) => route.abort()));
  await closed;
});

pageTest("a chat that cannot be read says so, and opens once it can", async (ui) => {
  app.database.exec(`INSERT INTO chats VALUES ('broken', 'Broken', 0);
    INSERT INTO messages VALUES ('broken', 0, '{')`);
  await ui.page.goto(`${ui.network.url}/chats/broken`);
  await ui.warns("The chat server has a fault.");
  app.database.exec(`UPDATE messages SET json = '{"llmweave":1,"role":"user","parts":[{"text":"Mended"}]}'
    WHERE chat_id = 'broken'`);
  await ui.shows("Mended");
});
