// All that a provider sends is shown, as it was meant.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { chat, claude, gemini, sse } from "../support/wire.mjs";
import { noteCall, setUp } from "./chat-page.mjs";

const { app, pageTest } = await setUp();

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const fixture = (name) => readFileSync(new URL(`../fixtures/${name}.sse`, import.meta.url));
const linksIn = (ui, selector) =>
  ui.page
    .locator(`main ${selector} a`)
    .evaluateAll((all) => all.map(({ textContent, href }) => `${textContent} ${href}`));
const imagesIn = (ui, selector) =>
  ui.page
    .locator(`${selector} img`)
    .evaluateAll((all) => Promise.all(all.map((at) => at.decode().then(() => at.src))));

/** Each block is its text, or its text and the site that backs it. */
function citedAnswer(...blocks) {
  const events = blocks.flatMap((block, at) => {
    const [text, site] = [block].flat();
    const citation = { type: "web_search_result_location", url: `https://${site}.test/`, title: site };
    return [
      claude.open(at, { type: "text", text: "" }),
      ...(site ? [claude.delta(at, { type: "citations_delta", citation })] : []),
      claude.text(at, text),
      claude.close(at),
    ];
  });
  return sse(claude.start, ...events, claude.finish("end_turn"), claude.stop);
}

pageTest(
  "a cited answer keeps its sentences, lists and tables, and each claim shows its source",
  async (ui) => {
    await ui.exchange(
      "Hi",
      citedAnswer(
        "They say \\*that\\* ",
        ["Lisbon is hilly", "a"],
        ", and so:\n\n- ",
        ["**Trams help.**", "b"],
        "\n- Shoes\n  ",
        ["matter", "a"],
        " too\n\n| City | Hills |\n| - | - |\n",
        ["| Lisbon | 7 |", "c"],
        "\n| Rome | 7 |\n\n",
        ["```\nwalk()\n```", "b"],
        "\n\nEnd.",
      ),
    );
    await ui.photograph("cited");
    assert.deepEqual(await ui.textsOf(".markdown > p"), [
      "They say *that* Lisbon is hilly[1], and so:",
      "End.",
    ]);
    assert.deepEqual(await ui.textsOf(".markdown li"), ["Trams help.[2]", "Shoes\nmatter[1] too"]);
    assert.deepEqual(await ui.textsOf("td"), ["Lisbon", "7[3]", "Rome", "7"]);
    assert.deepEqual(await ui.textsOf(":is(pre, pre + .mark)"), ["walk()", "[2]"]);
    assert.deepEqual(await ui.textsOf(".sources li"), ["[1] a", "[2] b", "[3] c"]);
    assert.deepEqual(await linksIn(ui, "td"), ["[3] https://c.test/"]);
    await ui.assertSameAfterReload();
  },
);

pageTest("a source's mark follows its claim, whatever entities come before", async (ui) => {
  await ui.exchange("Hi", citedAnswer(["&copy; A&amp;B &#x1F600; &nosuch; \\&lt; sang", "a"], " a map; so."));
  assert.deepEqual(await ui.textsOf(".markdown"), ["© A&B 😀 &nosuch; &lt; sang[1] a map; so."]);
});

pageTest("[3] leads to the third source, and sources that the text does not name are listed", async (ui) => {
  const citations = ["a", "b", "c", "d"].map((site) => `https://${site}.test/`);
  await ui.exchange(
    "Hi",
    sse(chat.delta({ content: "Hilly[3][1]. See [9]." }, "stop", { citations }), "[DONE]"),
  );
  assert.deepEqual(await ui.textsOf(".markdown"), ["Hilly[3][1]. See [9]."]);
  assert.deepEqual(await linksIn(ui, ".markdown"), ["[3] https://c.test/", "[1] https://a.test/"]);
  assert.deepEqual(
    await ui.textsOf(".sources li"),
    citations.map((url, at) => `[${at + 1}] ${url}`),
  );
});

pageTest("[1] keeps its brackets above a line that defines it", async (ui) => {
  const content = "It costs 5[1], or 6[2][1].\n\n[1]: https://a.test/\n[2]: https://b.test/";
  const links = ["[1] https://a.test/", "[2] https://b.test/", "[1] https://a.test/"];
  for (const more of [{}, { citations: ["https://a.test/", "https://b.test/"] }]) {
    await ui.exchange("Hi", sse(chat.delta({ content }, "stop", more), "[DONE]"));
    const first = "article:last-of-type .markdown > p:first-child";
    assert.deepEqual(await ui.textsOf(first), ["It costs 5[1], or 6[2][1]."]);
    assert.deepEqual(await linksIn(ui, first), links);
  }
});

pageTest("tildes, line breaks, numbers and definitions stay as they were written", async (ui) => {
  const text =
    "5~10 minutes at 180~200, ~~not 300~~\n\n3. one\n   two\n4. [x] three\n\nSee [it][a].\n\n[a]: https://a.test/";
  await ui.exchange("Hi", chat.answer(...text));
  assert.equal((await ui.textsOf(".markdown > p"))[0], "5~10 minutes at 180~200, not 300");
  assert.deepEqual(await ui.textsOf("del"), ["not 300"]);
  assert.equal(await ui.page.locator('ol[start="3"] li').first().innerText(), "one\ntwo");
  assert.ok(await ui.page.getByRole("checkbox").isChecked());
  assert.deepEqual(await linksIn(ui, "article"), ["it https://a.test/", "https://a.test/ https://a.test/"]);
});

pageTest("an image and a provider's code run are shown", async (ui) => {
  const parts = [
    { executableCode: { language: "PYTHON", code: "print(6 * 7)" } },
    { codeExecutionResult: { outcome: "OUTCOME_OK", output: "42\n" } },
    { inlineData: { mimeType: "image/png", data: PNG } },
    { inlineData: { mimeType: "application/pdf", data: "AQID" } },
  ];
  await ui.exchange("Hi", sse(gemini(parts, "STOP")));
  await Promise.all(["print(6 * 7)", /^42\s*$/, "A file (application/pdf)"].map(ui.shows));
  await ui.photograph("media");
  assert.deepEqual(await imagesIn(ui, "article"), [`data:image/png;base64,${PNG}`]);
  await ui.assertSameAfterReload();
});

pageTest("a paused turn is shown and continued, and Regenerate keeps it", async (ui) => {
  (await ui.askProvider("Hi")).response.end(fixture("anthropic/paused-turn"));
  (await ui.nextRequest()).response.end(chat.answer("Two files."));
  await ui.shows("bash_code_execution");
  await ui.shows(/^ls$/);
  await ui.button("Regenerate").click();
  (await ui.nextRequest()).response.end(chat.answer("Three files."));
  await ui.shows("Three files.");
  assert.equal((await ui.textsOf("article")).length, 2);
});

pageTest("an answer of only thinking or spaces is called empty", async (ui) => {
  await ui.exchange("Hi", sse(chat.delta({ reasoning_content: "Hm." })) + chat.answer("\n"));
  assert.deepEqual(await ui.textsOf(".notice p"), ["The model gave an empty answer."]);
});

pageTest("usage counts the turns before an approval, and stays with its question", async (ui) => {
  const end = (reason, ...counts) => sse(chat.delta({}, reason), chat.usage(...counts), "[DONE]");
  await ui.exchange("One", sse(noteCall(0, "Counted")) + end("tool_calls", 1000, 20));
  await ui.button("Approve").click();
  (await ui.nextRequest()).response.end(chat.texts("Saved.") + end("stop", 1100, 3));
  await ui.idle();
  await ui.exchange("Two", chat.texts("Yes.") + end("stop", 7, 1));
  const lines = (await ui.textsOf(".usage li")).map((line) => line.replaceAll(/\d+ ms|\d+\.\d s/g, "T"));
  const timing = ["first token after T", "T in all"];
  assert.deepEqual(lines, ["2,100 tokens in, 23 out", ...timing, "7 tokens in, 1 out", ...timing]);
  await ui.assertSameAfterReload();
});

pageTest("an answer that nests too deeply is plain text, and harms no other", async (ui) => {
  const texts = [`${">".repeat(3000)} a`, `${"- ".repeat(3000)}b`, `${"**".repeat(100)}c${"**".repeat(100)}`];
  for (const text of texts) await ui.exchange("Hi", chat.answer(text));
  await ui.exchange("Hi", chat.answer("**Fine.**"));
  await ui.assertSameAfterReload();
  assert.deepEqual([await ui.textsOf(".plain"), await ui.textsOf("strong")], [texts, ["Fine."]]);
});

pageTest("an answer whose drawing throws is plain text too", async (ui) => {
  const parts = [{ text: "**Kept.**" }, { providerBlock: { type: "damaged", json: 7 } }];
  app.database.exec("INSERT INTO chats VALUES ('damaged', 'Damaged', 0)");
  app.database
    .prepare("INSERT INTO messages VALUES ('damaged', 0, ?)")
    .run(JSON.stringify({ llmweave: 1, role: "assistant", parts }));
  await ui.page.goto(`${ui.network.url}/chats/damaged`);
  await ui.shows("**Kept.**");
  assert.ok(await ui.box.isVisible());
  assert.match(ui.faults.splice(0).join(), /TypeError/);
});

pageTest("an attached image reaches the provider, and a wrong file is refused by name", async (ui) => {
  const buffer = Buffer.from(PNG, "base64");
  await ui.page.locator("input[type=file]").setInputFiles([
    { name: "dot.png", mimeType: "image/png", buffer },
    { name: "spare.png", mimeType: "image/png", buffer },
    { name: "notes.txt", mimeType: "text/plain", buffer },
    { name: "huge.png", mimeType: "image/png", buffer: Buffer.alloc(5_000_001) },
  ]);
  await ui.warns("notes.txt is not a PNG, JPEG, GIF or WebP image. huge.png is larger than 5 MB.");
  await ui.photograph("attached");
  await ui.button("Remove spare.png").click();
  await ui.reload();
  const url = `data:image/png;base64,${PNG}`;
  assert.deepEqual(await imagesIn(ui, "footer"), [url]);
  const { body } = await ui.exchange("", chat.answer("A dot."));
  assert.deepEqual(JSON.parse(body).messages[0].content, [{ type: "image_url", image_url: { url } }]);
  await ui.reload();
  assert.deepEqual([await imagesIn(ui, ".question"), await imagesIn(ui, "footer")], [[url], []]);
});
