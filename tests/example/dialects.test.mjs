// On each dialect: a tool, an approval and an answer, with the page disturbed between and inside turns.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { readHistory } from "../request/rules.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { PATIENCE, startApp } from "./app.mjs";
import { openChat } from "./chat-page.mjs";
import { DIALECTS } from "./dialects.mjs";

const browser = await launchChromium();
after(() => browser.close());

const DISTURBANCES = {
  async "the connection drops"({ page, network }) {
    const resumed = page.waitForResponse("**/runs/*");
    network.cut();
    assert.match((await resumed).request().headers()["last-event-id"], /^[1-9]\d*$/);
  },
  async "the page is reloaded"({ page }) {
    await Promise.all([page.waitForResponse("**/runs/*"), page.reload()]);
  },
};

async function converse(ui, app, { key, call, begin, finish }, title, disturb) {
  const first = await ui.askProvider("Note the time.");
  assert.equal(first.headers[key ?? "authorization"], key ? "key" : "Bearer key");
  first.response.end(call("call_1", "get_time", { zone: "Asia/Tokyo" }));

  const second = await ui.nextRequest();
  await ui.shows("Done");
  await disturb(ui);
  second.response.end(call("call_2", "save_note", { title, text: "Late." }));

  await ui.shows("Needs approval");
  assert.equal(app.notesTitled(title), 0);
  await ui.button("Approve").click();
  const third = await ui.nextRequest();
  third.response.write(begin("It is "));
  await ui.shows("It is");
  await disturb(ui);
  third.response.end(finish("saved."));
  await ui.shows("It is saved.");
  await ui.idle();
  return third.body;
}

for (const [dialect, wire] of Object.entries(DIALECTS)) {
  test(`a run on ${dialect} reaches the page with the server's messages`, PATIENCE, async (t) => {
    const app = await startApp(t, { DIALECT: dialect });
    for (const [name, disturb] of Object.entries(DISTURBANCES)) {
      await t.test(name, async (t) => {
        const ui = await openChat(t, browser, app);
        const { calls } = readHistory(dialect, await converse(ui, app, wire, name, disturb));
        assert.deepEqual(
          calls.map((call) => call.name),
          ["get_time", "save_note"],
        );
        assert.match(calls[0].result.text, /\d:\d\d/);
        assert.match(calls[1].result.text, /^Saved as note \d+/);
        assert.equal(app.notesTitled(name), 1);
        assert.deepEqual(await ui.textsOf(".state"), ["Done", "Done"]);
        assert.deepEqual(
          ui.stored().map(({ role }) => role),
          ["user", "assistant", "tool", "assistant", "tool", "tool", "assistant"],
        );
        await ui.assertSameAfterReload();
      });
    }
  });
}
