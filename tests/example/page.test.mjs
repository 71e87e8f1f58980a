// The chat example, used as a person would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chat, claude, sse } from "../support/wire.mjs";
import { PATIENCE, startApp } from "./app.mjs";
import { noteCall, openChat, sentTexts, setUp } from "./chat-page.mjs";

const { browser, app, pageTest } = await setUp();

const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

async function answer(ui, prompt, text) {
  (await ui.askProvider(prompt)).response.end(chat.answer(text));
  await ui.shows(text);
  await ui.idle();
}

pageTest("a reload keeps the chat, and an answer goes on", async (ui) => {
  await answer(ui, "One", "First.");
  const { response } = await ui.askProvider("Two");
  response.write(chat.texts("Second, "));
  await ui.shows("Second,");
  await ui.page.reload();
  await ui.shows("Second,");
  response.end(chat.answer("and last."));
  await ui.idle();
  assert.deepEqual(await ui.said(), ["One", "First.", "Two", "Second, and last."]);
  await ui.page.reload();
  await ui.shows("and last.");
  assert.deepEqual(await ui.said(), ["One", "First.", "Two", "Second, and last."]);
});

pageTest("a run that ends while the network is down is fetched when it is back", async (ui) => {
  const { response, closed } = await ui.askProvider("Hi");
  response.write(chat.texts("Before, "));
  await ui.shows("Before,");
  const refused = ui.page.waitForEvent("requestfailed", (request) => request.method() === "GET");
  ui.network.setDown(true);
  response.end(chat.answer("after."));
  await Promise.all([closed, refused]);
  ui.network.setDown(false);
  await ui.shows("Before, after.");
  await ui.assertSameAfterReload();
});

pageTest("a cut answer is replaced by Retry, or stays with its question for the next", async (ui) => {
  (await ui.askProvider("Hi")).response.end(chat.texts("Hel"));
  await ui.shows("The provider hung up before the answer was complete.");
  await ui.button("Retry").click();
  const retried = await ui.nextRequest();
  assert.deepEqual(sentTexts(retried), ["Hi"]);
  retried.response.end(chat.texts("Good mor"));
  await ui.shows("Good mor");
  await ui.idle();
  const next = await ui.askProvider("Go on");
  assert.deepEqual(sentTexts(next), ["Hi", "Good mor", "Go on"]);
  next.response.end(chat.answer("ning."));
  await ui.idle();
  assert.deepEqual(await ui.said(), ["Hi", "Good mor", "This answer broke off.", "Go on", "ning."]);
  await ui.assertSameAfterReload();
});

test("a silent provider is a timeout", PATIENCE, async (t) => {
  const ui = await openChat(t, browser, await startApp(t, { IDLE_TIMEOUT_MS: "50" }));
  await ui.ask("Hi");
  assert.equal(await ui.page.getByRole("alert").textContent(), "The model took too long to answer.");
  assert.ok(await ui.button("Retry").isVisible());
});

pageTest("a double click on Send gives one answer, and a late Stop does nothing", async (ui) => {
  const posts = [];
  ui.page.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  await ui.box.fill("Hi");
  await ui.button("Send").dblclick();
  const { response } = await ui.nextRequest();
  await ui.box.fill("A draft");
  await ui.box.press("Enter");
  const stop = await ui.button("Stop").boundingBox();
  response.end(chat.answer("Hello."));
  await ui.idle();
  await ui.page.mouse.click(stop.x + stop.width / 2, stop.y + stop.height / 2);
  assert.equal(await ui.box.inputValue(), "A draft");
  assert.deepEqual(await ui.said(), ["Hi", "Hello."]);
  assert.equal(posts.length, 1);
});

pageTest("line breaks are kept", async (ui) => {
  await ui.page.keyboard.insertText("one\n  two");
  await ui.page.keyboard.press("Shift+Enter");
  await ui.page.keyboard.type("three\n");
  const request = await ui.nextRequest();
  request.response.end(chat.answer("Hello."));
  assert.deepEqual(sentTexts(request), ["one\n  two\nthree"]);
  assert.equal(await ui.page.locator(".question").innerText(), "one\n  two\nthree");
});

pageTest("Markdown is rendered, and two text blocks stand apart", async (ui) => {
  const blocks = ["A **bold** start", "An end\n\n- one\n- two\n\n| a |\n| - |\n| b |\n\n```\nx < y\n```"];
  const events = blocks.flatMap((text, at) => [claude.open(at, { type: "text", text }), claude.close(at)]);
  (await ui.askProvider("Hi")).response.end(
    sse(claude.start, ...events, claude.finish("end_turn"), claude.stop),
  );
  await ui.shows("12 tokens in, 30 out");
  assert.deepEqual(await ui.textsOf(".markdown > p"), ["A bold start", "An end"]);
  assert.deepEqual(await ui.textsOf("article :is(strong, li, td, pre)"), [
    "bold",
    "one",
    "two",
    "b",
    "x < y",
  ]);
});

pageTest("markup stays text, only web links are links, and no image is loaded", async (ui) => {
  const markup = '<img src="x"><b>bold</b>';
  const picture = `${app.provider.url}/picture.png`;
  const content = `${markup}\n\n[a](javascript:alert(1)) [b](/api/chats) ![c](${picture})`;
  const annotations = ["javascript:alert(1)", "https://a.test/"].map((url) => ({
    type: "url_citation",
    url_citation: { url, title: markup, start_index: 0, end_index: 4 },
  }));
  const call = chat.call(0, "a", markup, JSON.stringify({ [markup]: markup }));
  (await ui.askProvider(markup)).response.end(
    sse(chat.delta({ reasoning_content: markup }), chat.delta({ content, annotations }), call) +
      chat.end("tool_calls"),
  );
  (await ui.nextRequest()).response.end(chat.answer("The end."));
  await ui.shows("The end.");
  await ui.idle();
  assert.equal(await ui.page.locator("img, b").count(), 0);
  assert.deepEqual(await ui.textsOf(":is(.question, .title code, dt, dd)"), Array(4).fill(markup));
  assert.deepEqual(await ui.page.locator("main a").evaluateAll((links) => links.map(({ href }) => href)), [
    "https://a.test/",
    picture,
    "https://a.test/",
  ]);
});

pageTest("Stop ends the server's run, and leaves a note that outlasts a reload", async (ui) => {
  const { response, closed } = await ui.askProvider("Hi");
  response.write(sse(claude.start, claude.open(0, { type: "text", text: "Once upon" })));
  await ui.shows("Once upon");
  await ui.button("Stop").click();
  await Promise.all([closed, ui.shows("You stopped this answer."), ui.shows("At least 12 tokens in")]);
  await ui.assertSameAfterReload();
  await ui.page.reload();
  await ui.shows("Once upon");
  assert.deepEqual(await ui.textsOf(".notice p"), ["You stopped this answer."]);
});

pageTest("the token limit leaves a note, and its turn's calls are not run", async (ui) => {
  const call = chat.call(0, "a", "get_time", '{"zone":"UTC"}');
  (await ui.askProvider("Hi")).response.end(
    sse(chat.text("So"), call, noteCall(1, "Cut")) + chat.end("length"),
  );
  await ui.shows("This answer reached the token limit");
  assert.deepEqual(await ui.textsOf(".state"), ["Not finished", "Not finished"]);
  assert.equal(ui.stored().length, 2);
});

pageTest("Stop inside a call's arguments keeps its rows, with every digit", async (ui) => {
  const { response } = await ui.askProvider("Hi");
  const args =
    '{"order":12345678901234567891,"tags":["a,b",{"c":1}],"title":"A \\"quoted\\" \\u00e9 Lis\\u00';
  response.write(sse(chat.text("Saving."), chat.call(0, "a", "save_note", args)));
  const rows = ["order", "12345678901234567891", "tags", '["a,b",{"c":1}]', "title", 'A "quoted" é Lis'];
  await ui.shows("Writing");
  assert.deepEqual(await ui.textsOf(":is(dt, dd)"), rows);
  await ui.button("Stop").click();
  await ui.idle();
  await ui.photograph("stopped");
  assert.deepEqual(await ui.textsOf(":is(.state, dt, dd)"), ["Stopped", ...rows]);
  await ui.assertSameAfterReload();
});

pageTest("a finished call shows every digit too, and the value that its tool will get", async (ui) => {
  const args = '{"title":"Shown?","text":"","order":12345678901234567891,"title":"Used"}';
  (await ui.askProvider("Hi")).response.end(
    sse(chat.call(0, "a", "save_note", args)) + chat.end("tool_calls"),
  );
  await ui.shows("Needs approval");
  assert.deepEqual(await ui.textsOf("dd"), ["Used", "", "12345678901234567891"]);
});

pageTest("each waiting call is approved or denied, also after a reload", async (ui) => {
  (await ui.askProvider("Hi")).response.end(
    sse(noteCall(0, "Yes"), noteCall(1, "No")) + chat.end("tool_calls"),
  );
  await ui.shows("Needs approval");
  await ui.page.reload();
  await ui.button("Approve").first().click();
  await ui.shows("Done");
  assert.ok(await hasFocus(ui.page.locator(".call").first()));
  await ui.button("Deny").click();
  const next = await ui.nextRequest();
  assert.match(sentTexts(next).slice(2).join("|"), /^Saved as note \d+\.\|.*The user declined this call\.$/);
  next.response.end(chat.answer("One of two."));
  await ui.idle();
  assert.deepEqual(await ui.textsOf(".state"), ["Done", "Denied"]);
  assert.deepEqual([app.notesTitled("Yes"), app.notesTitled("No")], [1, 0]);
  await ui.assertSameAfterReload();
});

pageTest("New chat starts empty, and the old one is under Chats", async (ui) => {
  await answer(ui, "An old question", "An old answer.");
  await ui.page.getByRole("link", { name: "New chat" }).click();
  await ui.shows("What shall we do?");
  const request = await ui.askProvider("A new question");
  request.response.end(chat.answer("A new answer."));
  assert.deepEqual(sentTexts(request), ["A new question"]);
  await ui.button("Chats").click();
  const old = ui.page.getByRole("link", { name: "An old question" });
  await old.waitFor();
  await ui.photograph("chats");
  await old.click();
  await ui.shows("An old answer.");
});

pageTest("the focus stays put, Escape stops, and answers are announced", async (ui) => {
  const status = ui.page.getByRole("status");
  const first = await ui.askProvider("Hi");
  first.response.write(chat.texts("A **bold** "));
  await ui.shows("bold");
  assert.equal(await status.textContent(), "Answering.");
  assert.ok(await hasFocus(ui.box));
  await ui.button("Stop").focus();
  first.response.end(chat.answer("answer."));
  await ui.idle();
  assert.equal(await status.textContent(), "A bold answer.");
  assert.ok(await hasFocus(ui.button("Stop")));

  const second = await ui.askProvider("Again");
  await ui.page.keyboard.press("Escape");
  await Promise.all([second.closed, ui.idle()]);
  assert.equal(await status.textContent(), "You stopped this answer.");
  assert.ok(await hasFocus(ui.box));
});

pageTest("the page follows an answer, unless the user has scrolled up", async (ui) => {
  const main = ui.page.locator("main");
  const { response } = await ui.askProvider("Hi");
  response.write(chat.texts(`${"Line\n\n".repeat(60)}Middle`));
  await ui.shows("Middle");
  await ui.page.waitForFunction(
    (at) => at.scrollHeight - at.scrollTop - at.clientHeight < 1,
    await main.elementHandle(),
  );
  await main.evaluate((at) => {
    at.scrollTop = 0;
    return new Promise((resolve) => at.addEventListener("scroll", () => resolve()));
  });
  response.end(chat.answer("\n\nThe end"));
  await ui.shows("The end");
  await ui.idle();
  assert.equal(await main.evaluate((at) => at.scrollTop), 0);
});

pageTest(
  "everything fits a screen of 320 px",
  async (ui) => {
    const long = "w".repeat(200);
    const text = `${long}\n\n\`\`\`\n${long}\n\`\`\`\n\n| ${long} |\n| - |\n| a |`;
    (await ui.askProvider(long)).response.end(
      sse(chat.text(text), noteCall(0, long)) + chat.end("tool_calls"),
    );
    await ui.shows("Needs approval");
    await ui.box.fill(long);
    const overflowing = await ui.page
      .locator("html, header, main, footer, form")
      .evaluateAll((all) => all.filter((at) => at.scrollWidth > at.clientWidth).map((at) => at.tagName));
    assert.deepEqual(overflowing, []);
  },
  { viewport: { width: 320, height: 568 } },
);

pageTest(
  "on a phone each control is 44 px high, and Deny is well away from Approve",
  async (ui) => {
    await ui.exchange("Hi", sse(noteCall(0, "Phone")) + chat.end("tool_calls"));
    await ui.button("Chats").click();
    await ui.page.locator("nav a").first().waitFor();
    const heights = await ui.page
      .locator("button, header a")
      .evaluateAll((all) => all.map((at) => at.getBoundingClientRect().height));
    assert.ok(heights.length > 8 && Math.min(...heights) >= 44, String(heights));
    const [deny, approve] = await Promise.all(
      ["Deny", "Approve"].map((name) => ui.button(name).boundingBox()),
    );
    assert.ok(approve.x - deny.x - deny.width >= 24);
  },
  { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true },
);
