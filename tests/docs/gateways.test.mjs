// Runs the samples of gateways.md and relay.md as they are printed, with `fetch` replaced.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { readStream } from "llmweave";
import { run } from "../cli/run.mjs";
import { startServe } from "../cli/serving.mjs";
import { API_FORMATS, askOf } from "../relay/handler-support.mjs";
import { gemini, sse } from "../support/wire.mjs";
import { root, samples } from "./pages.mjs";

const page = join(root, "docs/gateways.md");
const scratch = join(root, "build/gateways");

const pages = ["gateways", "relay", "guide"].map((name) => join(root, `docs/${name}.md`));
mkdirSync(scratch, { recursive: true });
for (const { name, code } of samples(["ts"], pages))
  writeFileSync(join(scratch, name.replace(/ts$/, "js")), transformSync(code, { loader: "ts" }).code);
const load = (name) => import(pathToFileURL(join(scratch, `${name}.js`)));

const HELLO = sse(gemini([{ text: "Hel" }]), gemini([{ text: "lo." }], "STOP"));

/** Takes each request that a sample sends to its own server. */
let ownServer;
globalThis.fetch = async (url, init) => (url.startsWith("/") ? ownServer(init) : new Response(HELLO));

test("the command starts, and its flags are those of the table", async (t) => {
  const [{ code }] = samples(["sh"], [page]);
  const server = await startServe(code.trim().replace("npx llmweave serve ", "").split(" "));
  t.after(() => server.stop());
  assert.match(server.banner, /serves qwen3/);
  const flagsIn = (text) => new Set(text.match(/--\w[\w-]+/g).filter((flag) => flag !== "--help"));
  assert.deepEqual(flagsIn(readFileSync(page, "utf8")), flagsIn((await run(["serve", "--help"])).stdout));
});

test("the gateway answers a known key in each format, and no other", async (t) => {
  const { mock } = t.mock.method(console, "error", () => {});
  const app = (await load("gateway")).gateway(async (key) => key === "good");
  for (const format of API_FORMATS) {
    const ask = (key) => app.fetch(askOf(format, { headers: { authorization: `Bearer ${key}` } }));
    assert.equal((await readStream(ask("good")).final()).text, "Hello.");
    assert.equal((await ask("bad")).status, 401);
    assert.equal(mock.calls.at(-1).arguments[0].message, "That key is not known.");
  }
});

test("the page reads the relay", async (t) => {
  const { mock } = t.mock.method(console, "log", () => {});
  ownServer = (await load("relay-server")).POST;
  const { answer } = await load("relay-page");
  assert.deepEqual([answer.text, mock.calls.flatMap((call) => call.arguments)], ["Hello.", ["Hel", "lo."]]);
});

test("a relay that drops is resumed from its last frame", async () => {
  const frames = (await (await load("relay-server")).POST().text()).split(/(?<=\n\n)/);
  ownServer = ({ headers: { "last-event-id": id } }) =>
    new Response(id ? frames.slice(id).join("") : frames[0]);
  assert.equal((await load("relay-resume")).answer.text, "Hello.");
});
