// The chat example's page in Chromium. With LLMWEAVE_SCREENSHOTS set to a folder, tests save how it looks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";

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
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !/^Failed to load resource/.test(message.text()))
      faults.push(message.text());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(network.url + path);

  const box = page.getByRole("textbox", { name: "Message" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const stored = () => app.storedMessages(page.url().split("/").at(-1));
  const idle = () => button("Stop").and(page.locator('[aria-disabled="true"]')).waitFor();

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
    box,
    button,
    stored,
    idle,
    ask,
    nextRequest,
    shows: (text) => page.locator("main").getByText(text).first().waitFor(),
    textsOf: (selector) => page.locator(`main ${selector}`).allTextContents(),
    async askProvider(prompt) {
      await ask(prompt);
      return nextRequest();
    },
    /** The page's messages are read from its next request, which goes no further. */
    async assertSameAsServer() {
      await idle();
      await page.route("**/runs", (route) => route.abort(), { times: 1 });
      const [request] = await Promise.all([page.waitForRequest("**/runs"), ask("Probe")]);
      const withoutLabels = (messages) =>
        messages.map(({ id, metadata, ...content }) => [content, metadata?.ending]);
      assert.deepEqual(withoutLabels(request.postDataJSON().messages.slice(0, -1)), withoutLabels(stored()));
    },
    async photograph(name) {
      const folder = process.env.LLMWEAVE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
    },
  };
}
