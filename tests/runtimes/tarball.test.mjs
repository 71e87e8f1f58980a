// The packed package in every runtime, with no bundler configuration.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { launchChromium } from "../support/chromium.mjs";
import { serve } from "../support/serve.mjs";
import { serveSite } from "../support/site.mjs";
import { ENTRIES, importsOf, newProject, root, tool } from "./consumer.mjs";

const { exercise, folder, run, write } = newProject();
const [{ filename, files }] = JSON.parse(run("npm", "pack", "--json", root));
run("npm", "install", "--no-audit", "--no-fund", `./${filename}`);
const installed = join(folder, "node_modules/llmweave");

test("the package has both licences, no source and no dependency", () => {
  const paths = files.map(({ path }) => path);
  assert.ok(paths.includes("LICENSE") && paths.includes("dist/LICENSE-cJSON"));
  assert.deepEqual(
    paths.filter(
      (path) => !/^(dist\/|docs\/|examples\/|LICENSE$|(README|CHANGELOG).md$|package.json$)/.test(path),
    ),
    [],
  );
  assert.equal(JSON.parse(readFileSync(join(installed, "package.json"))).dependencies, undefined);
});

test("npx runs the command", () => {
  assert.match(
    run("npx", "--no", "llmweave", join(root, "examples/sample.sse")),
    /^These words.*\ntool call: get_weather/,
  );
});

async function resultsIn(t, browser, url) {
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  return page.evaluate(() => globalThis.results);
}

function launchFirefox() {
  const executablePath = run("sh", "-c", "command -v firefox-esr || command -v firefox");
  return puppeteer.launch({ browser: "firefox", executablePath });
}

for (const entry of ENTRIES) {
  const { specifier, expected } = entry;

  test(`${specifier}: Node imports it`, () => assert.equal(exercise(entry, "node"), expected));

  test(`${specifier}: Node requires it`, () => {
    write(
      "main.cjs",
      `require("./exercise.mjs").${entry.exercise}(require("${specifier}")).then(console.log);`,
    );
    assert.equal(run("node", "main.cjs"), expected);
  });

  test(`${specifier}: Bun`, () => assert.equal(exercise(entry, tool("bun")), expected));

  test(`${specifier}: Deno, with no permissions`, () =>
    assert.equal(exercise(entry, tool("deno"), "run"), expected));

  for (const [condition, suffix] of [
    ["workerd", ""],
    ["edge-light", "?module"],
  ]) {
    // At this date workerd compiles no wasm at run time, and has no FinalizationRegistry.
    test(`${specifier}: workerd runs the ${condition} entry`, () => {
      const file = entry.files[condition];
      const resolved = run(
        "node",
        `--conditions=${condition}`,
        "--input-type=module",
        "-e",
        `console.log(new URL(import.meta.resolve("${specifier}")).pathname)`,
      );
      assert.ok(resolved.endsWith(`/dist/${file}`));
      write(
        "worker.mjs",
        `${importsOf({ ...entry, specifier: file })}
         export default { async test() { console.log(await exercise(llmweave)); } };`,
      );
      const wasm = entry.wasm.map(
        (name) => `(name = "${name}.wasm${suffix}", wasm = embed "node_modules/llmweave/dist/${name}.wasm")`,
      );
      write(
        "config.capnp",
        `using Workerd = import "/workerd/workerd.capnp";
         const config :Workerd.Config = (services = [(name = "main", worker = (compatibilityDate = "2024-09-23", modules = [
           (name = "worker", esModule = embed "worker.mjs"), (name = "exercise.mjs", esModule = embed "exercise.mjs"),
           (name = "${file}", esModule = embed "node_modules/llmweave/dist/${file}"), ${wasm}]))]);`,
      );
      assert.equal(run(tool("workerd"), "test", "config.capnp"), expected);
    });
  }

  for (const [name, launch] of Object.entries({ Chromium: launchChromium, Firefox: launchFirefox })) {
    test(`${specifier}: ${name}, as a plain module script, in a page and a Worker`, async (t) => {
      const { url } = await serveSite(t, join(installed, "dist", entry.files.default), {
        exercise: entry.exercise,
      });
      assert.deepEqual(await resultsIn(t, await launch(), url), [expected, expected]);
    });
  }

  test(`${specifier}: a Vite build`, async (t) => {
    write("index.html", '<!doctype html><script type="module" src="./page.js"></script>');
    write("page.js", `${importsOf(entry)} globalThis.results = exercise(llmweave);`);
    run(tool("vite"), "build");
    const { url } = await serve(t, (request, response) => {
      const file = join(folder, "dist", request.url === "/" ? "index.html" : request.url);
      if (!existsSync(file)) return response.writeHead(404).end();
      response.writeHead(200, { "content-type": extname(file) === ".js" ? "text/javascript" : "text/html" });
      response.end(readFileSync(file));
    });
    assert.equal(await resultsIn(t, await launchChromium(), url), expected);
  });
}

test("publint is clean", () => assert.match(run(tool("publint"), "run", filename, "--strict"), /All good/));

test("attw is clean", () => {
  const { analysis, problems } = JSON.parse(
    run(tool("attw"), filename, "--profile", "esm-only", "--format", "json"),
  );
  assert.ok("./client" in analysis.entrypoints);
  // Node 20.19 can require an ES module, as the test above shows.
  assert.deepEqual(
    Object.keys(problems ?? {}).filter((kind) => kind !== "CJSResolvesToESM"),
    [],
  );
});
