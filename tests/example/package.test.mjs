// The examples in the packed package, outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { launchChromium } from "../support/chromium.mjs";
import { PATIENCE, ROOT, startApp } from "./app.mjs";
import { openChat } from "./chat-page.mjs";

const folder = mkdtempSync(join(tmpdir(), "llmweave-user-"));
after(() => rmSync(folder, { recursive: true }));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

// From a copy with no scripts, since `npm pack` would build dist/ again under the other tests.
const source = join(folder, "source");
const { scripts, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json")));
for (const name of ["dist", "docs", "examples", "README.md"])
  cpSync(join(ROOT, name), join(source, name), { recursive: true });
writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
for (const name of ["chats.db", "chats.db-wal"])
  writeFileSync(join(source, "examples/chat", name), "Private");
const [{ filename }] = JSON.parse(run(source, "npm", "pack", "--json"));

const installed = join(folder, "node_modules/llmweave");
mkdirSync(installed, { recursive: true });
run(source, "tar", "-xzf", filename, "-C", installed, "--strip-components=1");
writeFileSync(join(folder, "package.json"), '{"type":"module"}');
const readme = readFileSync(join(installed, "examples/chat/README.md"), "utf8");
for (const name of readme.match(/^npm install (.+)$/m)[1].split(" "))
  symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));

test("the package has each example that the manual links to, and nobody's chats", () => {
  const pages = ["README.md", ...readdirSync(join(installed, "docs")).map((name) => `docs/${name}`)];
  const linked = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) => {
      const links = readFileSync(join(installed, page), "utf8").matchAll(
        /\]\(((?:\.\.\/)?examples\/[^)#]*)/g,
      );
      return Array.from(links, ([, path]) => join(installed, dirname(page), path));
    });
  assert.ok(linked.length > 3);
  assert.deepEqual(
    linked.filter((path) => !existsSync(path)),
    [],
  );
  assert.deepEqual(
    readdirSync(join(installed, "examples/chat")).filter((name) => name.includes(".db")),
    [],
  );
});

test(
  "the chat runs where it is installed, with only the packages that its README names",
  PATIENCE,
  async (t) => {
    const args = ["--import", "tsx", "node_modules/llmweave/examples/chat/server/main.ts"];
    const [browser, app] = await Promise.all([
      launchChromium(),
      startApp(t, { BASE_URL: "" }, { cwd: folder, args }),
    ]);
    after(() => browser.close());
    await t.test("the script answers", async (t) => {
      const ui = await openChat(t, browser, app);
      await ui.ask("Hi");
      await ui.shows("I am a script, not a model");
    });
  },
);

test("the relay on node:http runs where it is installed", () => {
  const printed = run(folder, process.execPath, "node_modules/llmweave/examples/relay-node-http.mjs");
  assert.match(printed, /\S\n\nThe server stores \d+ tokens/);
});
