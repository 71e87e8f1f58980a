// The chat example's page in Chromium. With LLMWEAVE_SCREENSHOTS set to a folder, tests save how it looks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../support/chromium.mjs";
import { chat } from "../support/wire.mjs";
import { PATIENCE, startApp } from "./app.mjs";

export const sentTexts = ({ body }) => JSON.parse(body).messages.map(({ content }) => content);
export const noteCall = (index, title) =>
  chat.call(index, `call_${index}`, "save_note", JSON.stringify({ title, text: "Text." }));

/** A browser and an app for a file's tests, each of which gets a new chat. */
export async function setUp(variables, options) {
  const [browser, app] = await Promise.all([launchChromium(), startApp({ after }, variables, options)]);
  after(() => browser.close());
  const pageTest = (name, body, options) =>
    test(name, PATIENCE, async (t) => body(await openChat(t, browser, app, options), t));
  return { browser, app, pageTest };
}

/** Forwards to the app, until the test cuts every connection. */
async function startProxy(t, target) {
  const sockets = new Set();
  let isDown = false;
  const server = createServer((near) => {
    if (isDown) return near.destroy();
    const far = connect(new URL(target).port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  }
  t.after(() => {
    cut();
    server.close();
  });
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut,
    setDown(value) {
      isDown = value;
      if (isDown) cut();
    },
  };
}

/** Opens a new chat, or the one at `path`. The test fails if the page throws or its policy blocks something. */
export async function openChat(t, browser, app, { path = "/", ...options } = {}) {
  const network = await startProxy(t, app.url);
  const page = await browser.newPage({ viewport: { width: 820, height: 720 }, ...options });
  page.setDefaultTimeout(PATIENCE.timeout / 2);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !/^Failed to load resource/.test(message.text()))
      faults.push(message.text());
  });
  t.after(async () => {
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(network.url + path);

  const box = page.getByRole("textbox", { name: "Message" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const chatId = () => page.url().split("/").at(-1);
  const stored = () => app.storedMessages(chatId());
  const textsOf = (selector) => page.locator(`main ${selector}`).allTextContents();
  const idle = () => page.locator('main[aria-busy="false"]').waitFor();

  async function ask(prompt) {
    await box.fill(prompt);
    await box.press("Enter");
  }

  /** The provider's next request. It waits for the page to be busy, so that `idle` cannot come early. */
  async function nextRequest() {
    await button("Stop").and(page.locator('[aria-disabled="false"]')).waitFor();
    return app.provider.next();
  }

  await box.waitFor();
  return {
    page,
    network,
    faults,
    box,
    button,
    stored,
    idle,
    ask,
    nextRequest,
    shows: (text) => page.locator("main").getByText(text).first().waitFor(),
    warns: (text) => page.locator("footer").getByRole("alert").getByText(text).waitFor(),
    textsOf,
    /** The questions, answers and notes. */
    said: () => textsOf(":is(.question, article, .notice p)"),
    openTab: () => openChat(t, browser, app, { path: `/chats/${chatId()}` }),
    /** Keeps the page from hearing of changes, until it asks for a run. */
    async fallBehind() {
      let release;
      const asked = new Promise((resolve) => (release = resolve));
      page.on("request", (request) => request.method() === "POST" && release());
      await new Promise((isHeld) =>
        page.route("**/api/chats/*", async (route) => {
          isHeld();
          await asked;
          await route.continue();
        }),
      );
    },
    async reload() {
      await page.reload();
      await idle();
    },
    async askProvider(prompt) {
      await ask(prompt);
      return nextRequest();
    },
    /** Asks, and waits until the page has all of the provider's `body`. */
    async exchange(prompt, body) {
      await ask(prompt);
      const request = await nextRequest();
      request.response.end(body);
      await idle();
      return request;
    },
    async assertSameAfterReload() {
      await idle();
      const before = await textsOf(".transcript");
      await this.reload();
      assert.deepEqual(await textsOf(".transcript"), before);
    },
    async photograph(name) {
      const folder = process.env.LLMWEAVE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
    },
  };
}
