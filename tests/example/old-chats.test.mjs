// Chats that an earlier release of the example stored: no ids on questions, and no tokens on calls.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { chat } from "../support/wire.mjs";
import { sentTexts, setUp } from "./chat-page.mjs";

const sql = readFileSync(new URL("old-chats.sql", import.meta.url), "utf8");
const { app, pageTest } = await setUp({}, { sql });

pageTest(
  "an old chat opens, and its cut answer can be retried",
  async (ui) => {
    assert.deepEqual(await ui.textsOf(".state"), ["Done", "Denied"]);
    assert.deepEqual((await ui.said()).slice(2), [
      "One of two.",
      "Unanswered",
      "No answer came.",
      "Again",
      "Good mor",
      "This answer broke off.",
    ]);
    await ui.button("Retry").click();
    const request = await ui.nextRequest();
    assert.match(
      sentTexts(request).join("|"),
      /^Note two\.\|.*Saved as note 1.*declined.*One of two.*Again$/s,
    );
    request.response.end(chat.answer("Good morning."));
    await ui.assertSameAfterReload();
    assert.deepEqual((await ui.said()).slice(-2), ["Again", "Good morning."]);
    assert.equal(app.notesTitled("Yes"), 1);
  },
  { path: "/chats/cut" },
);

pageTest(
  "a call that waits in an old chat can be approved",
  async (ui) => {
    assert.deepEqual(await ui.textsOf(".state"), ["Done", "Needs approval"]);
    await ui.button("Approve").click();
    (await ui.nextRequest()).response.end(chat.answer("Saved."));
    await ui.assertSameAfterReload();
    assert.deepEqual([await ui.textsOf(".state"), app.notesTitled("Old")], [["Done", "Done"], 1]);
  },
  { path: "/chats/waiting" },
);
