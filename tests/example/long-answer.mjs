// The CPU time of the page's main thread while a 25 kB answer streams: node tests/example/long-answer.mjs
// Each piece waits until the last is shown, so a busy machine does the same work as an idle one.
// To measure another checkout's example, give its folder.
import { test } from "node:test";
import { launchChromium } from "../support/chromium.mjs";
import { chat } from "../support/wire.mjs";
import { ROOT, startApp } from "./app.mjs";
import { openChat } from "./chat-page.mjs";

const PIECES = 100;
const WORDS = "Some **bold** words, a [link](https://a.test/) and `code` in a sentence of a usual length.";

/** Each piece is about 250 bytes, and ends with `end`. */
const SHAPES = {
  "paragraphs and lists": (end) =>
    `${WORDS} ${WORDS}\n\n- A first item of a list\n- And a second item of it, ${end}\n\n`,
  "one list": (end) => `- ${WORDS} ${WORDS}\n- A first item of a list\n- And a second item of it, ${end}\n`,
};

for (const [name, pieceOf] of Object.entries(SHAPES)) {
  test(name, async (t) => {
    const browser = await launchChromium();
    const ui = await openChat(t, browser, await startApp(t, {}, { cwd: process.argv[2] ?? ROOT }));
    t.after(() => browser.close());
    const devtools = await ui.page.context().newCDPSession(ui.page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const cpuMs = async () =>
      (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
        .value * 1000;

    const { response } = await ui.askProvider("Hi");
    const times = [await cpuMs()];
    for (let at = 0; at < PIECES; at++) {
      response.write(chat.texts(pieceOf(`piece${at}.`)));
      await ui.page.waitForFunction(
        (end) => document.querySelector("article")?.textContent.includes(end),
        `piece${at}.`,
        {
          polling: 50,
        },
      );
      times.push(await cpuMs());
    }
    response.end(chat.end());
    const [total, last] = [times.at(-1) - times[0], (times.at(-1) - times.at(-11)) / 10].map(Math.round);
    console.log(`${name}: ${total} ms in all, ${last} ms for each of the last ten pieces`);
  });
}
