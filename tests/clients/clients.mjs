// Each client: how it is run, and how a model has it read a file.
//   converse(sandbox, gateway, questions) gives the last answer. A question is { text, image? }.
//   `dialect` is its provider's, and never its own. `retries` lists the failures after which it asks again.
import { join } from "node:path";

/** The line that `llmweave serve` printed for a program, with more arguments. */
function asPrinted({ banner, key }, program, args) {
  const line = banner.split("\n").find((each) => new RegExp(`^ .*\\b${program} -m `).test(each));
  return ["sh", "-c", `export LLMWEAVE_KEY=${key}; ${line} "$@"`, "sh", ...args];
}

const CODEX_CONFIG = `check_for_update_on_startup = false
sandbox_mode = "read-only"
analytics.enabled = false
features.plugins = false
features.apps = false
`;

const codex = {
  dialect: "anthropic",
  retries: ["rate limit", "cut"],
  callToRead: (path) => ({ name: "exec_command", args: { cmd: `cat ${path}` } }),
  async converse(sandbox, gateway, questions) {
    sandbox.write("home/.codex/config.toml", CODEX_CONFIG);
    let answer;
    for (const [index, { text, image }] of questions.entries()) {
      const args = ["exec", "--skip-git-repo-check", ...(index ? ["resume", "--last"] : []), text];
      answer = await sandbox.run(asPrinted(gateway, "codex", image ? [...args, "--image", image] : args));
    }
    return answer;
  },
};

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
};

const geminiCli = {
  dialect: "anthropic",
  retries: ["rate limit", "cut"],
  // Its model gets an image by reading the file. A stored session has a signature only with a call.
  readsImagesByTool: true,
  dropsSignatureOfText: true,
  callToRead: (path) => ({ name: "read_file", args: { file_path: path } }),
  async converse(sandbox, gateway, questions) {
    sandbox.write("home/.gemini/settings.json", JSON.stringify(GEMINI_SETTINGS));
    const env = { GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_CLI_NO_RELAUNCH: "true" };
    let answer;
    for (const [index, { text }] of questions.entries()) {
      const args = [...(index ? ["--resume", "latest"] : []), "-p", text];
      answer = await sandbox.run(asPrinted(gateway, "gemini", args), env);
    }
    return answer;
  },
};

function library(name, traits) {
  const main = join(import.meta.dirname, "libraries/main.mjs");
  return {
    retries: [],
    ...traits,
    callToRead: (path) => ({ name: "read_file", args: { path } }),
    converse: (sandbox, { url, key }, questions) =>
      sandbox.run(["node", main, name, JSON.stringify({ url, key, questions })]),
  };
}

export const CLIENTS = {
  Codex: codex,
  "Gemini CLI": geminiCli,
  "OpenAI's SDK, Chat": library("openai-chat", { dialect: "anthropic", retries: ["rate limit"] }),
  "OpenAI's SDK, Responses": library("openai-responses", { dialect: "gemini", retries: ["rate limit"] }),
  "Anthropic's SDK": library("anthropic", { dialect: "gemini", retries: ["rate limit"] }),
  "Google's SDK": library("gemini", { dialect: "anthropic" }),
  useChat: library("use-chat", { dialect: "anthropic", pageFormat: "ai-sdk-ui" }),
  "AG-UI": library("ag-ui", { dialect: "gemini", pageFormat: "ag-ui" }),
};
