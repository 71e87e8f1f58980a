// The manual's test of an app, under Vitest and Jest, on the packed package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

const root = join(import.meta.dirname, "../..");
// Inside this folder, so that the project finds the runners that are installed here.
mkdirSync(join(import.meta.dirname, "build"), { recursive: true });
const project = mkdtempSync(join(import.meta.dirname, "build/app-"));
after(() => rmSync(project, { recursive: true }));

const write = (name, text) => writeFileSync(join(project, name), text);
const run = (command, ...args) =>
  execFileSync(command, args, { cwd: project, encoding: "utf8", stdio: "pipe" });

write("package.json", '{"private":true}');
// What npm would pack, without the script that builds it again.
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
for (const name of manifest.files.filter((name) => !name.startsWith("!")))
  cpSync(join(root, name), join(project, "package", name), { recursive: true });
write("package/package.json", JSON.stringify({ ...manifest, scripts: {} }));
const [{ filename }] = JSON.parse(run("npm", "pack", "--json", "./package"));
rmSync(join(project, "package"), { recursive: true });
run("npm", "install", "--no-audit", "--no-fund", `./${filename}`);

const manual = readFileSync(join(root, "docs/runs.md"), "utf8");
const samples = new Map(
  Array.from(manual.matchAll(/^```javascript\n(\/\/ (\S+)\n[\s\S]*?)^```/gm), ([, code, name]) => [
    name,
    code,
  ]),
);
for (const [name, code] of samples) write(name, code);
const FAKE_TIMERS = "beforeEach(() => void (globalThis.vi ?? jest).useFakeTimers());";
write("timers.test.js", samples.get("chat.test.js") + FAKE_TIMERS);
cpSync(join(import.meta.dirname, "page.js"), join(project, "page.test.js"));
const TEST_COUNT = 5;

/** Both runners report in Jest's JSON. */
function assertPasses(runner, ...args) {
  run(join(import.meta.dirname, "node_modules/.bin", runner), ...args, "--outputFile=report.json");
  const { numPassedTests, success } = JSON.parse(readFileSync(join(project, "report.json"), "utf8"));
  assert.deepEqual([numPassedTests, success], [TEST_COUNT, true]);
}

for (const environment of ["node", "jsdom"]) {
  test(`Vitest, in ${environment}`, () =>
    assertPasses("vitest", "run", "--globals", `--environment=${environment}`, "--reporter=json"));
}

test("Jest, with babel-jest and jsdom", () => assertPasses("jest", "--json"));
test("Jest, with babel-jest, in Node", () => assertPasses("jest", "--json", "--env=node"));

test("Jest, where Babel compiles for old browsers", () => {
  write("old.config.cjs", samples.get("jest.config.cjs").replace('{ node: "current" }', '"ie 11"'));
  assertPasses("jest", "--json", "--config=old.config.cjs");
});
