// The installed C library as its users meet it. The tests are in one file to share one build.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { parseResponse } from "llmweave";
import { startProvider } from "../../examples/loopback-provider.mjs";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { serve } from "../support/serve.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const build = join(root, "build/release");
const scratch = mkdtempSync(join(tmpdir(), "llmweave-native-"));
const prefix = join(scratch, "prefix");
const lib = join(prefix, "lib");
const env = { ...process.env, PKG_CONFIG_PATH: join(lib, "pkgconfig"), no_proxy: "127.0.0.1" };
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
  run("cmake", ["-S", ".", "-B", build, "-DCMAKE_INSTALL_LIBDIR=lib"]);
  run("cmake", ["--build", build, "--parallel", String(availableParallelism())]);
  // Moving it shows that nothing installed holds an absolute path.
  run("cmake", ["--install", build, "--prefix", join(scratch, "elsewhere")]);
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

test("nothing that could write cJSON's static error variable is linked", needsElf, () => {
  const names = symbols("--defined-only", join(lib, "libllmweave.a"));
  assert.ok(names.some((name) => name.startsWith("parse_value")));
  assert.deepEqual(
    names.filter((name) => /global_error|cJSON_Parse/.test(name)),
    [],
  );
});

test("cJSON's licence is installed beside ours", () => {
  assert.match(readFileSync(join(prefix, "share/doc/llmweave/LICENSE-cJSON"), "utf8"), /Dave Gamble/);
  assert.match(readFileSync(join(prefix, "share/doc/llmweave/LICENSE"), "utf8"), /MIT/);
});

function ask(program, url, content) {
  const body = JSON.stringify({ model: "m", stream: true, messages: [{ role: "user", content }] });
  return new Promise((resolve) =>
    execFile(program, [`${url}/v1/chat/completions`, body], { env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

async function checkExample(t, program) {
  const provider = await startProvider({ delayMs: 0 });
  t.after(provider.close);
  const answer = await ask(program, provider.url, "One day in Lisbon?");
  assert.equal(answer.status, 0, answer.stderr);
  assert.match(answer.stdout, /^Start high.*Belém.*\ncall: save_itinerary \{.*\}\noutput tokens: 141\n$/s);

  const refusal = await ask(program, provider.url, "rate limit");
  assert.equal(refusal.status, 1);
  assert.match(refusal.stderr, /rate_limit: .*retry after 20000 ms/);

  const halfway = await ask(program, provider.url, "error");
  assert.equal(halfway.status, 1);
  assert.match(halfway.stdout, /^Start high/);
  assert.match(halfway.stderr, /overloaded: /);
}

test("the libcurl example streams, built with the CMake package", async (t) => {
  const folder = join(scratch, "example");
  run("cmake", ["-S", "examples/curl", "-B", folder, `-DCMAKE_PREFIX_PATH=${prefix}`]);
  run("cmake", ["--build", folder]);
  await checkExample(t, join(folder, "ask"));
});

test("the libcurl example streams, built with pkg-config", async (t) => {
  const program = compile("examples/curl/ask.c", "ask", "libcurl");
  await checkExample(t, program);

  const { url } = await serve(t, (request, response) => {
    const event = { choices: [{ delta: { content: "a\x1b[2J\u009bb" } }] };
    request
      .resume()
      .on("end", () => response.write(`data: ${JSON.stringify(event)}\n\n`, () => response.destroy()));
  });
  const cut = await ask(program, url, "Hi");
  assert.equal(cut.stdout, "a[2Jb");
  assert.match(cut.stderr, /network: /);
});

const DIALECTS =
  "openai-chat openai-responses openai-realtime anthropic gemini gemini-live bedrock ollama cohere llmweave".split(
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

function checkSameAsWasm(cases) {
  const program = compile("tests/native/final_json.c", "final_json");
  assert.ok(cases.length > 0);
  for (const { name, bytes, status, headers = {}, options: { dialect, thinkTags, limits } = {} } of cases) {
    const options = { dialect, thinkTags, limits, status, headers };
    const lines = Object.entries(headers).map(([key, value]) => `${key}: ${value}\n`);
    const native = JSON.parse(run(program, [lines.join(""), ...nativeOptions(options)], bytes));
    // Both go through JavaScript's numbers; `argsText` holds the exact ones.
    const [ours, theirs] = [native, parseResponse(bytes, options)].map((it) =>
      JSON.parse(JSON.stringify(it)),
    );
    assert.deepEqual({ name, ...ours }, { name, ...theirs });
  }
}

test("native and wasm give the same final JSON on every fixture", () => checkSameAsWasm(fixtures()));
test("native and wasm give the same final JSON on the corpus", needsCorpus, () =>
  checkSameAsWasm(corpusCases()),
);
