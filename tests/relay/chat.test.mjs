// With LLMWEAVE_SCREENSHOTS set to a folder, this also saves what the page looks like.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../support/chromium.mjs";
import { serve } from "../support/serve.mjs";
import { callEvent, chatEvent, sse } from "./support.mjs";

const SERVER = fileURLToPath(new URL("../../examples/chat/server.mjs", import.meta.url));
const options = { timeout: 60_000 };

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

async function startChat(t, env = {}) {
  const server = spawn(process.execPath, [SERVER], { env, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) return line.match(/http:\S+/)[0];
  assert.fail("The chat server did not start.");
}

async function openChat(t, env) {
  const page = await browser.newPage({ viewport: { width: 820, height: 720 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(await startChat(t, env));
  return page;
}

async function ask(page, prompt) {
  await page.getByLabel("Message").fill(prompt);
  await page.keyboard.press("Enter");
}

const finished = (page) => page.locator('article:last-of-type[aria-busy="false"]').waitFor();
const textOf = (page, selector) => page.locator(`article:last-of-type ${selector}`).textContent();
const linksOf = (page) => page.locator("main a").evaluateAll((links) => links.map(({ href }) => href));

async function photograph(page, name) {
  const folder = process.env.LLMWEAVE_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

test("the page shows an answer from the scripted provider, and its errors", options, async (t) => {
  const page = await openChat(t);
  await photograph(page, "welcome");
  await page.getByText("Plan one day in Lisbon").click();
  await finished(page);
  await photograph(page, "chat");
  assert.match(await textOf(page, ".thinking p"), /^One day is short/);
  assert.match(await textOf(page, ".text"), /oldest district1, so ride.*since 18372\. /s);
  assert.match(await textOf(page, '.call[data-state="ready"]'), /save_itinerary.*Pastéis de Belém/s);
  assert.match(await textOf(page, ".facts"), /84 tokens in, 141 out.*first token in \d+ ms.*\d+ tokens\/s/);
  assert.equal((await linksOf(page)).length, 2);

  await page.getByText("Show me an error halfway").click();
  await finished(page);
  assert.equal(await textOf(page, ".error code"), "overloaded");
  assert.match(await textOf(page, ".text"), /^Start high/);

  await page.getByText("Hit the rate limit").click();
  await finished(page);
  await photograph(page, "errors");
  assert.match(await textOf(page, ".error"), /^rate_limit.*again in 20 s/);
});

test("arguments show as they grow, and Stop closes the provider's connection", options, async (t) => {
  const provider = await serve(t, (_, response) =>
    response.write(sse(chatEvent({ content: "Saving." }), callEvent(0, "a", "save", '{"city":"Lis'))),
  );
  const closed = once(provider.server, "request").then(([, response]) => once(response, "close"));
  const page = await openChat(t, { BASE_URL: provider.url, MODEL: "m" });
  await ask(page, "Hi");
  await page.locator('.call[data-state="writing"] dd', { hasText: '"Lis"' }).waitFor();
  await photograph(page, "streaming");
  await page.getByRole("button", { name: "Stop" }).click();
  await Promise.all([closed, finished(page)]);
  assert.equal(await textOf(page, ".text"), "Saving.");
  assert.equal(await textOf(page, ".call .state"), "invalid");
  assert.match(await textOf(page, ".facts"), /stopped$/);

  await ask(page, "Go on");
  await page.locator('article:nth-of-type(2) .call[data-state="writing"]').waitFor();
});

test("a real provider gets the key and the history, and its markup stays text", options, async (t) => {
  const markup = '<img src="x"><b>bold</b>';
  const annotations = ["javascript:alert(1)", "https://a.test/"].map((url) => ({ url, title: markup }));
  const requests = [];
  const provider = await serve(t, async (request, response) => {
    requests.push({ key: request.headers.authorization, body: await json(request) });
    const prose = chatEvent({ reasoning_content: markup, content: markup, annotations });
    const call = callEvent(0, "a", "save", JSON.stringify({ [markup]: markup }));
    response.end(sse({ ...prose, model: markup }, call, chatEvent({}, "stop")));
  });
  const page = await openChat(t, { BASE_URL: provider.url, API_KEY: "k", MODEL: "m" });
  await ask(page, markup);
  await finished(page);
  assert.equal(await textOf(page, ".text"), markup);
  assert.equal(await page.locator("main img, main b:text('bold')").count(), 0);
  assert.deepEqual(await linksOf(page), ["https://a.test/"]);

  await ask(page, "Thanks");
  await finished(page);
  const { key, body } = requests[1];
  assert.deepEqual([key, body.model], ["Bearer k", "m"]);
  assert.deepEqual(
    body.messages.map(({ role }) => role),
    ["user", "assistant", "tool", "user"],
  );
});

test("the server refuses other sites and bad bodies", options, async (t) => {
  const url = await startChat(t);
  const post = async (body, headers) =>
    (await fetch(`${url}/chat`, { method: "POST", body, headers })).status;
  assert.equal(await post('{"history":[],"prompt":"Hi"}', { origin: "https://other.test" }), 403);
  assert.equal(await post("{"), 400);
  assert.equal(await post('{"history":[{}],"prompt":7}'), 400);
  const [rebound] = await once(get(url, { headers: { host: "other.test" } }), "response");
  assert.equal(rebound.resume().statusCode, 403);
});
