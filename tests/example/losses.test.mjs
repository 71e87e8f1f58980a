// Nothing that the user has seen or written is lost: not to a restart, another tab, a failure or a lock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chat, sse } from "../support/wire.mjs";
import { PATIENCE, startApp } from "./app.mjs";
import { noteCall, openChat, sentTexts, setUp } from "./chat-page.mjs";

const { browser, app, pageTest } = await setUp();

const CUT = "This answer broke off. The provider hung up before the answer was complete.";
const calls = (...titles) => sse(...titles.map((title, at) => noteCall(at, title))) + chat.end("tool_calls");
const refuse = ({ response }, status) => response.writeHead(status).end('{"error":{"message":"No."}}');

async function retry(ui, body, name = "Retry") {
  await ui.button(name).click();
  const request = await ui.nextRequest();
  request.response.end(body);
  await ui.idle();
  return request;
}

test("the words of an answer outlast the server", PATIENCE, async (t) => {
  const own = await startApp(t);
  for (const signal of ["SIGINT", "SIGKILL"]) {
    await t.test(signal, async (t) => {
      const ui = await openChat(t, browser, own);
      const words = Array.from({ length: 100 }, (_, at) => ` word${at}`);
      const text = words.join("").trim();
      (await ui.askProvider("Hi")).response.write(chat.texts(...words));
      await ui.shows("word99");
      await own.kill(signal);
      await ui.warns("The chat server cannot be reached.");
      assert.deepEqual(await ui.said(), ["Hi", text, "This answer broke off."]);
      assert.equal(await ui.button("Stop").getAttribute("aria-disabled"), "true");

      await own.restart();
      await ui.shows("This answer broke off. The chat server stopped");
      await ui.assertSameAfterReload();
      assert.equal((await ui.said())[1], text);
      await retry(ui, chat.answer("Hello."));
      assert.deepEqual(await ui.said(), ["Hi", "Hello."]);
    });
  }
});

pageTest("Retry in a second tab shows the answer that the first has got", async (ui) => {
  await ui.exchange("Hi", chat.texts("Hel"));
  const other = await ui.openTab();
  await other.fallBehind();
  await retry(ui, chat.answer("Hello."));
  await other.button("Retry").click();
  await other.shows("Hello.");
  await other.warns("This chat had changed");
  assert.deepEqual(await other.said(), ["Hi", "Hello."]);
  await ui.assertSameAfterReload();
});

pageTest("Retry after a long outage shows the answer that had ended meanwhile", async (ui) => {
  const { response, closed } = await ui.askProvider("Hi");
  response.write(chat.texts("Before, "));
  await ui.shows("Before,");
  ui.network.setDown(true);
  await ui.warns("cannot be reached");
  response.end(chat.answer("after."));
  await closed;
  await ui.fallBehind();
  ui.network.setDown(false);
  await ui.button("Retry").click();
  await ui.shows("Before, after.");
  await ui.assertSameAfterReload();
});

pageTest("after an outage the page joins an answer that is still under way", async (ui) => {
  const { response } = await ui.askProvider("Hi");
  response.write(chat.texts("One, "));
  await ui.shows("One,");
  ui.network.setDown(true);
  await ui.warns("cannot be reached");
  response.write(chat.texts("two, "));
  ui.network.setDown(false);
  await ui.shows("One, two,");
  response.end(chat.answer("three."));
  await ui.shows("three.");
  await ui.idle();
  assert.deepEqual(await ui.said(), ["Hi", "One, two, three."]);
});

pageTest("a tab that is behind catches up, and its message stays in the box", async (ui) => {
  const other = await ui.openTab();
  await other.fallBehind();
  await ui.exchange("One", chat.answer("First."));
  await other.ask("Two");
  await other.shows("First.");
  await other.idle();
  assert.equal(await other.box.inputValue(), "Two");
  assert.deepEqual(sentTexts(await other.exchange("Two", chat.answer("Second."))), ["One", "First.", "Two"]);
});

pageTest("an idle tab follows an answer, and can stop it", async (ui) => {
  const other = await ui.openTab();
  const { response, closed } = await ui.askProvider("Hi");
  response.write(chat.texts("Once upon"));
  await other.shows("Once upon");
  await other.button("Stop").click();
  await Promise.all([closed, ui.shows("You stopped"), other.shows("You stopped")]);
});

pageTest("a draft outlasts a reload, until it is sent", async (ui) => {
  await ui.box.fill("A draft");
  await ui.reload();
  assert.equal(await ui.box.inputValue(), "A draft");
  await ui.exchange("A draft", chat.answer("Hello."));
  await ui.reload();
  assert.equal(await ui.box.inputValue(), "");
});

pageTest("a question that did not reach the server returns to the box, also by a reload", async (ui) => {
  ui.network.setDown(true);
  await ui.ask("Hi");
  await ui.warns("The chat server cannot be reached. Nothing was sent.");
  assert.deepEqual([await ui.box.inputValue(), await ui.said()], ["Hi", []]);
  ui.network.setDown(false);

  const held = new Promise((resolve) => ui.page.route("**/runs/*", resolve, { times: 1 }));
  await ui.box.press("Enter");
  await held;
  assert.equal(await ui.box.inputValue(), "");
  await ui.reload();
  assert.equal(await ui.box.inputValue(), "Hi");
});

/** The server gets the page's next request for a run, and the page gets nothing. Resolves to its route. */
async function loseResponse(ui, prompt) {
  const held = new Promise((resolve) => ui.page.route("**/runs/*", resolve, { times: 1 }));
  await ui.ask(prompt);
  const route = await held;
  const request = route.request();
  return { route, deliver: () => fetch(request.url(), { method: "POST", body: request.postData() }) };
}

pageTest("a question whose response was lost is asked once, and leaves the box", async (ui) => {
  const { route, deliver } = await loseResponse(ui, "Hi");
  await deliver();
  await route.abort();
  (await app.provider.next()).response.end(chat.answer("Hello."));
  await ui.shows("Hello.");
  await ui.idle();
  assert.deepEqual([await ui.box.inputValue(), await ui.said()], ["", ["Hi", "Hello."]]);
  assert.equal(await ui.page.getByRole("alert").count(), 0);
});

test("a Stop that overtakes its question still stops the run", PATIENCE, async (t) => {
  // An app of its own, since the provider may or may not have been asked by then.
  const ui = await openChat(t, browser, await startApp(t));
  const { deliver } = await loseResponse(ui, "Hi");
  await ui.button("Stop").click();
  await ui.idle();
  await (await deliver()).text();
  await ui.shows("You stopped this answer.");
  assert.deepEqual(await ui.said(), ["Hi", "You stopped this answer."]);
});

pageTest("a cut answer stays until Retry has content: through a 429, a reload and a Stop", async (ui) => {
  await ui.exchange("Hi", chat.texts("Good mor"));
  assert.deepEqual(await ui.said(), ["Hi", "Good mor", CUT]);
  await ui.button("Retry").click();
  refuse(await ui.nextRequest(), 429);
  await ui.shows("This answer broke off. The model is getting too many requests.");
  await ui.assertSameAfterReload();

  await ui.button("Retry").click();
  await ui.nextRequest();
  await ui.page.reload();
  await ui.shows("Answering");
  assert.deepEqual(await ui.said(), ["Hi", "Good mor"]);
  await ui.button("Stop").click();
  await ui.idle();
  assert.deepEqual(await ui.textsOf("article"), ["Good mor"]);

  await ui.button("Retry").click();
  const { response } = await ui.nextRequest();
  await ui.page.reload();
  await ui.shows("Answering");
  response.write(chat.texts("Hello"));
  await ui.shows("Hello");
  assert.deepEqual(await ui.said(), ["Hi", "Hello"]);
  response.end(chat.end());
  await ui.assertSameAfterReload();
});

pageTest("Regenerate replaces a whole answer, but not with a failure or with nothing", async (ui) => {
  await ui.exchange("Hi", chat.answer("First."));
  await retry(ui, chat.end(), "Regenerate");
  assert.deepEqual(await ui.said(), ["Hi", "First.", "No new answer came. The model gave an empty answer."]);
  await ui.button("Retry").click();
  refuse(await ui.nextRequest(), 500);
  await ui.shows("No new answer came. The provider has a fault");
  assert.deepEqual(sentTexts(await retry(ui, chat.answer("Second."))), ["Hi"]);
  assert.deepEqual(await ui.said(), ["Hi", "Second."]);
  await ui.assertSameAfterReload();
});

pageTest(
  "Regenerate keeps an answer if the new one is only spaces or thinking, or is filtered",
  async (ui) => {
    await ui.exchange("Hi", chat.answer("First."));
    for (const [body, name, why] of [
      [chat.answer("\n"), "Regenerate", "The model gave an empty answer."],
      [
        sse(chat.delta({ reasoning_content: "Hm." })),
        "Retry",
        "The provider hung up before the answer was complete.",
      ],
      [chat.end("content_filter"), "Retry", "The provider's content filter refused this request."],
    ]) {
      await retry(ui, body, name);
      assert.deepEqual(await ui.said(), ["Hi", "First.", `No new answer came. ${why}`]);
    }
    await ui.assertSameAfterReload();
  },
);

pageTest("while SQLite is locked the page says so, the chat goes on, and the save waits", async (ui, t) => {
  const { response } = await ui.askProvider("One");
  app.database.exec("BEGIN IMMEDIATE");
  t.after(() => app.database.inTransaction && app.database.exec("ROLLBACK"));
  response.end(chat.answer("First."));
  await ui.warns("This chat is not saved yet");
  await ui.exchange("Two", chat.answer("Second."));
  await ui.assertSameAfterReload();
  assert.equal(ui.stored().length, 1);
  app.database.exec("ROLLBACK");
  await ui.page.getByRole("alert").waitFor({ state: "detached" });
  await ui.exchange("Three", chat.answer("Third."));
  assert.deepEqual(
    ui.stored().map(({ parts }) => parts[0].text),
    ["One", "First.", "Two", "Second.", "Three", "Third."],
  );
});

pageTest("an approval of one of two calls holds through a reload and a new message", async (ui) => {
  await ui.exchange("Hi", calls("Held", "Passed"));
  await ui.button("Approve").first().click();
  await ui.shows("Done");
  await ui.reload();
  assert.deepEqual(await ui.textsOf(".state"), ["Done", "Needs approval"]);
  const next = await ui.exchange("Never mind", chat.answer("Fine."));
  assert.match(sentTexts(next).slice(2).join("|"), /^Saved as note \d+\.\|.*not run.*\|Never mind$/);
  assert.deepEqual(await ui.textsOf(".state"), ["Done", "Not run"]);
  assert.deepEqual([app.notesTitled("Held"), app.notesTitled("Passed")], [1, 0]);
  await ui.assertSameAfterReload();
});

pageTest("an approval in a tab that is behind runs nothing again", async (ui) => {
  await ui.exchange("Hi", calls("Tabs"));
  const other = await ui.openTab();
  await other.fallBehind();
  await retry(ui, chat.answer("Saved it."), "Approve");
  await other.button("Approve").click();
  await other.shows("Saved it.");
  assert.equal(app.notesTitled("Tabs"), 1);
});

pageTest("a double click or a double tap on Approve does not approve the next call", async (ui) => {
  await ui.exchange("Hi", calls("Seen"));
  // The page's timers stand still, so the second tap comes at once however slow the machine is.
  await ui.page.clock.install();
  await ui.page.clock.pauseAt(Date.now() + 60_000);
  await ui.button("Approve").click();
  (await ui.nextRequest()).response.end(calls("Unseen"));
  await ui.idle();
  await ui.button("Approve").click({ force: true });
  await ui.page.clock.resume();

  await ui.button("Approve").hover();
  await ui.button("Approve").and(ui.page.locator('[aria-disabled="false"]')).waitFor();
  await ui.page.mouse.down({ clickCount: 2 });
  await ui.page.mouse.up({ clickCount: 2 });
  await retry(ui, chat.answer("Fine."), "Deny");
  assert.deepEqual([app.notesTitled("Seen"), app.notesTitled("Unseen")], [1, 0]);
});

pageTest("Stop during a tool ends it for good, and the other call still waits", async (ui, t) => {
  await ui.exchange("Hi", calls("Stopped", "Other"));
  app.database.exec("BEGIN IMMEDIATE");
  t.after(() => app.database.inTransaction && app.database.exec("ROLLBACK"));
  const accepted = ui.page.waitForResponse("**/runs/*");
  await ui.button("Approve").first().click();
  await accepted;
  await ui.button("Stop").click();
  await ui.shows("This call was interrupted.");
  app.database.exec("ROLLBACK");
  await retry(ui, chat.answer("Fine."), "Approve");
  assert.deepEqual(await ui.textsOf(".state"), ["Failed", "Done"]);
  assert.deepEqual([app.notesTitled("Stopped"), app.notesTitled("Other")], [0, 1]);
});
