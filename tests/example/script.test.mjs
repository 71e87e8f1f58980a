// The example with no provider, as `npm run chat` starts it. The README's picture is "chat".
import assert from "node:assert/strict";
import { setUp } from "./chat-page.mjs";

const { app, pageTest } = await setUp({ BASE_URL: "" });

pageTest("the built-in provider says that it is scripted, and a suggestion keeps the draft", async (ui) => {
  assert.ok(await ui.page.getByText("Answers are scripted.").isVisible());
  await ui.ask("What is 2 + 2?");
  await ui.shows("I am a script, not a model");
  await ui.idle();
  await ui.box.fill("A draft");
  await ui.button("Show an error").click();
  await ui.shows("The model is overloaded right now.");
  assert.equal(await ui.box.inputValue(), "A draft");
  await ui.button("Retry").click();
  await ui.shows("This time it worked.");
  await ui.button("Hit the rate limit").click();
  await ui.shows("The model is getting too many requests.");
  await ui.photograph("error");
});

pageTest(
  "the script runs one tool, asks approval for the other, and shows sources and usage",
  async (ui) => {
    await ui.photograph("welcome");
    await ui.button("Plan a walk in Lisbon").click();
    await ui.shows("Needs approval");
    await ui.idle();
    await ui.page.mouse.move(0, 0);
    await ui.photograph("chat");
    await ui.button("Approve").click();
    await ui.shows("Saved. Enjoy the walk!");
    await ui.idle();
    assert.deepEqual(await ui.textsOf(".state"), ["Done", "Done"]);
    assert.deepEqual(await ui.textsOf(".sources li"), ["[1] Trams in Lisbon", "[2] Alfama"]);
    assert.match((await ui.textsOf(".usage li")).join(), /^\d+ tokens in, \d+ out,first token/);
    assert.equal(app.notesTitled("Lisbon on foot"), 1);
  },
  { viewport: { width: 820, height: 740 } },
);
