// The installed C library as its users meet it. The tests are in one file to share one build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { parseResponse, readStream } from "llmweave";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { chat, sse } from "../support/wire.mjs";
import { buildAsk, buildExample, install } from "./ask.mjs";
import { testEndings, testToolLoop } from "./ask-cases.mjs";
import { testGateway } from "./gateway-cases.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "llmweave-native-"));
const prefix = join(scratch, ".local");
const lib = join(prefix, "lib");
const env = { ...process.env, PKG_CONFIG_PATH: join(lib, "pkgconfig") };
const needsElf = { skip: process.platform !== "linux" && "reads ELF symbols" };

const run = (command, args, input) =>
  execFileSync(command, args, { cwd: root, env, input, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });

/** Links with the shared library, by pkg-config. */
function compile(source, name, ...packages) {
  const flags = run("pkg-config", ["--cflags", "--libs", "llmweave", ...packages])
    .trim()
    .split(/\s+/);
  run("cc", [
    "-std=c11",
    "-Wall",
    "-Werror",
    source,
    "-o",
    join(scratch, name),
    `-Wl,-rpath,${lib}`,
    ...flags,
  ]);
  return join(scratch, name);
}

before(() => {
  // Moving it shows that nothing installed holds an absolute path.
  install(join(scratch, "elsewhere"));
  renameSync(join(scratch, "elsewhere"), prefix);
});
after(() => rmSync(scratch, { recursive: true }));

const symbols = (...args) => run("nm", ["--format=just-symbols", ...args]).match(/^[\w.@]+$/gm);

test("the shared library exports the functions of the headers and nothing else", needsElf, () => {
  const headers = readdirSync(join(prefix, "include")).map((name) =>
    readFileSync(join(prefix, "include", name)),
  );
  const declared = Array.from(headers.join().matchAll(/^LLMW_API [^(]*\b(llmw_\w+)\(/gm), ([, name]) => name);
  assert.ok(declared.includes("llmw_relay_writer_new"));
  assert.deepEqual(symbols("-D", "--defined-only", join(lib, "libllmweave.so")).sort(), declared.sort());
});

test("the static library defines only llmw_ names", needsElf, () => {
  const names = symbols("--extern-only", "--defined-only", join(lib, "libllmweave.a"));
  assert.deepEqual(
    names.filter((name) => !name.startsWith("llmw_")),
    [],
  );
});

test("a program's own cJSON and hooks never meet the static library's", () => {
  const program = join(scratch, "own_cjson");
  const flags = run("pkg-config", ["--cflags", "--libs", "libcjson"]).trim().split(/\s+/);
  const library = [`-I${join(prefix, "include")}`, join(lib, "libllmweave.a"), "-pthread"];
  run("cc", ["tests/native/own_cjson.c", ...library, ...flags, "-o", program]);
  assert.equal(run(program, []), "during: 0, after: 1, error at: x]\n");
});

test("cJSON's licence is installed beside ours", () => {
  assert.match(readFileSync(join(prefix, "share/doc/llmweave/LICENSE-cJSON"), "utf8"), /Dave Gamble/);
  assert.match(readFileSync(join(prefix, "share/doc/llmweave/LICENSE"), "utf8"), /MIT/);
});

test("the header, the library, CMake and package.json have one version", () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const number = version.split(".").reduce((sum, part) => sum * 100 + Number.parseInt(part, 10), 0);
  const source = join(scratch, "version.c");
  writeFileSync(
    source,
    `#include <llmweave.h>
    #include <stdio.h>
    int main(void) { printf("%s %s %d", LLMW_VERSION, llmw_version(), LLMW_VERSION_NUMBER); }`,
  );
  assert.equal(run(compile(source, "version"), []), `${version} ${version} ${number}`);
  assert.equal(run("pkg-config", ["--modversion", "llmweave"]).trim(), version);
});

function blocks(page, language) {
  const manual = readFileSync(join(root, "docs", page), "utf8");
  return Array.from(manual.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "gms")), ([, code]) => code);
}

/** Builds a program with the manual's pkg-config line, and runs it. */
function outputOf(code, input) {
  const commands = blocks("c-api.md", "sh").find((code) => code.includes("pkg-config --cflags"));
  writeFileSync(join(scratch, "app.c"), code);
  const options = { cwd: scratch, env: { PATH: process.env.PATH, HOME: scratch }, encoding: "utf8" };
  execFileSync("sh", ["-ec", commands], options);
  return execFileSync(join(scratch, "app"), { env: {}, input, encoding: "utf8" });
}

test("the manual's gateway translates a request and its answer", () => {
  const sample = readFileSync(join(root, "examples/sample.sse"));
  const [sent, answer] = outputOf(blocks("c-gateway.md", "c")[0], sample).split("\n").map(JSON.parse);
  assert.deepEqual(
    [sent.model, sent.max_completion_tokens, sent.messages],
    ["qwen3", 50, [{ role: "user", content: "Hi" }]],
  );
  assert.equal(answer.type, "message");
  assert.equal(answer.content.find(({ type }) => type === "text").text, parseResponse(sample).text);
});

test("the manual's programs start and work", () => {
  const [stream, report, request] = blocks("c-api.md", "c").filter((code) => code.includes("int main"));
  const sample = readFileSync(join(root, "examples/sample.sse"));
  assert.equal(outputOf(stream, sample), parseResponse(sample).text);
  const cited = {
    type: "url_citation",
    url_citation: { url: "https://a.test", start_index: 2, end_index: 6 },
  };
  const body =
    sse(chat.delta({ content: "é café", annotations: [cited] }), chat.call(0, "c", "f", '{"a":1}')) +
    sse(chat.usage(3, 4)) +
    chat.end("tool_calls");
  assert.equal(
    outputOf(report, body),
    'm: é café\ncall f {"a":1}\n"café" is from https://a.test\n3 in, 4 out\n',
  );
  assert.match(outputOf(request, ""), /^POST \/v1\/messages\n.*"text":"Hi"/s);
});

describe("the libcurl example, built with the CMake package and the static library", () => {
  let program;
  before(() => {
    program = buildAsk(prefix, join(scratch, "example"));
  });
  testToolLoop(() => program);
  testEndings(() => program);
});

describe("the libcurl example, built with pkg-config and the shared library", () => {
  let program;
  before(() => {
    program = compile("examples/curl/ask.c", "ask", "libcurl", "libcjson");
  });
  testToolLoop(() => program);
});

describe("the gateway example", () => {
  let program;
  before(() => {
    program = buildExample("gateway", "gateway", prefix, join(scratch, "gateway"));
  });
  testGateway(() => program);
});

const DIALECTS =
  "openai-chat openai-responses openai-realtime anthropic gemini gemini-live bedrock ollama cohere llmweave gemini-interactions".split(
    " ",
  );
const LIMITS = ["maxEventBytes", "maxContentBytes", "maxDepth", "maxParts", "maxCandidates"];

/** Pairs of an `llmw_option` and its value. */
function nativeOptions({ dialect, status, thinkTags, limits = {} }) {
  const pairs = [
    [0, DIALECTS.indexOf(dialect) + 1],
    [1, status ?? 200],
    [2, Date.now()],
    [3, Number(thinkTags ?? 0)],
    ...Object.entries(limits).map(([name, value]) => [5 + LIMITS.indexOf(name), value]),
  ];
  return pairs.flat().map(String);
}

/** JavaScript folds chunks into a snapshot by itself, so that content crosses from wasm only once. */
async function checkSameAsWasm(cases) {
  const program = join(scratch, "snapshots");
  const sources = ["tests/native/snapshots.c", "tests/c/support/answer.c", "tests/c/support/check.c"];
  const folders = [join(prefix, "include"), "core/src", "tests/c"].map((folder) => `-I${folder}`);
  run("cc", [...folders, ...sources, join(lib, "libllmweave.a"), "-o", program]);
  assert.ok(cases.length > 0);
  for (const { name, bytes, status, headers = {}, options: { dialect, thinkTags, limits } = {} } of cases) {
    const options = { dialect, thinkTags, limits, status, headers };
    const lines = Object.entries(headers).map(([key, value]) => `${key}: ${value}\n`);
    const native = run(program, [lines.join(""), ...nativeOptions(options)], bytes).split("\n");
    const stream = readStream(bytes, { ...options, throwOnError: false });
    let index = 0;
    for await (const _ of stream) {
      // Both go through JavaScript's numbers; `argsText` holds the exact ones.
      const [ours, theirs] = [JSON.parse(native[index++]), stream.snapshot()].map((it) =>
        JSON.parse(JSON.stringify(it)),
      );
      assert.deepEqual({ name, index, ...ours }, { name, index, ...theirs });
    }
    assert.deepEqual(native.slice(index), [""], name);
  }
}

test("native and wasm give the same snapshot after every chunk of every fixture", () =>
  checkSameAsWasm(fixtures()));
test("native and wasm give the same snapshots on the corpus", needsCorpus, () =>
  checkSameAsWasm(corpusCases()),
);
