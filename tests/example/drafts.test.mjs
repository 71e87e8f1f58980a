// An edit or an image that the user has not sent yet is kept.
import assert from "node:assert/strict";
import { chat } from "../support/wire.mjs";
import { sentTexts, setUp } from "./chat-page.mjs";

const { pageTest } = await setUp();

const editor = (ui) => ui.page.getByRole("textbox", { name: "Question" });
const attach = (ui, name, size) =>
  ui.page
    .locator("input[type=file]")
    .setInputFiles({ name, mimeType: "image/png", buffer: Buffer.alloc(size) });

async function askAgain(ui, answer) {
  await ui.button("Ask again").click();
  const request = await ui.nextRequest();
  request.response.end(chat.answer(answer));
  await ui.idle();
  return request;
}

pageTest("an edited question is asked again, and the chat before the edit is kept", async (ui) => {
  await ui.exchange("To be edited", chat.answer("First."));
  await ui.exchange("Two", chat.answer("Second."));
  await ui.box.fill("A draft");
  await ui.button("Edit").last().click();
  await editor(ui).fill("Three");
  await ui.photograph("edit");
  await ui.reload();
  const request = await askAgain(ui, "Third.");
  assert.deepEqual(sentTexts(request), ["To be edited", "First.", "Three"]);
  assert.deepEqual(await ui.said(), ["To be edited", "First.", "Three", "Third."]);
  assert.equal(await ui.box.inputValue(), "A draft");
  await ui.assertSameAfterReload();
  await ui.button("Chats").click();
  await ui.page.getByRole("link", { name: "Before an edit: To be edited" }).click();
  await ui.shows("Second.");
});

pageTest("an edit that does not reach the server stays open, and drops nothing", async (ui) => {
  await ui.exchange("One", chat.answer("First."));
  await ui.page.context().setOffline(true);
  await ui.button("Edit").click();
  await editor(ui).fill("Two");
  await ui.button("Ask again").click();
  await ui.warns("You are offline. Nothing was sent.");
  assert.deepEqual([await editor(ui).inputValue(), await ui.said()], ["Two", ["First."]]);
  await ui.page.context().setOffline(false);
  await ui.warns("You were offline. Nothing was sent.");
  await askAgain(ui, "Second.");
  assert.deepEqual([await ui.box.inputValue(), await ui.said()], ["", ["Two", "Second."]]);
});

pageTest("an edit goes to the box if another tab takes its question away", async (ui) => {
  await ui.exchange("One", chat.answer("First."));
  await ui.button("Edit").click();
  await editor(ui).fill("Mine");
  const other = await ui.openTab();
  await other.button("Edit").click();
  await askAgain(other, "Second.");
  await ui.shows("Second.");
  assert.equal(await ui.box.inputValue(), "Mine");
});

pageTest("an edit begins at the question's end, and Cancel gives the focus back", async (ui) => {
  await ui.exchange("One", chat.answer("First."));
  await ui.button("Edit").press("Enter");
  await ui.page.keyboard.type(" more");
  assert.equal(await editor(ui).inputValue(), "One more");
  await ui.button("Cancel").press("Enter");
  await ui.page.keyboard.press("Enter");
  assert.equal(await editor(ui).inputValue(), "One");
});

pageTest("a reload during an upload keeps the text, though the image is too large to keep", async (ui) => {
  await attach(ui, "large.png", 4_500_000);
  await ui.button("Remove large.png").waitFor();
  const held = new Promise((resolve) => ui.page.route("**/runs/*", resolve, { times: 1 }));
  await ui.ask("What is this?");
  await held;
  await ui.reload();
  assert.equal(await ui.box.inputValue(), "What is this?");
});

pageTest("an image that is added while another is being read does not replace it", async (ui) => {
  await ui.box.evaluate((box) => {
    for (const name of ["a.png", "b.png"]) {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File(["x"], name, { type: "image/png" }));
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }
  });
  await ui.button("Remove b.png").waitFor();
  await ui.button("Remove a.png").waitFor();
});
