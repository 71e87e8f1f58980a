// llama.cpp and Ollama with the scripted model, which they call "tiny". Each `start` resolves to
// { origin, kill }. Any *.test.mjs in this folder can use them, and `npm run test:servers` runs it.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeModel } from "./model.mjs";
import { freePort, launch } from "./process.mjs";
import { programPath } from "./programs.mjs";

const model = makeModel();
const folder = mkdtempSync(join(tmpdir(), "llmweave-servers-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));

export const llamaCpp = {
  provider: "llama.cpp",
  dialects: ["openai-chat", "openai-responses", "anthropic"],
  contextTokens: 32768,
  model,
  async start(...flags) {
    const file = join(folder, "tiny.gguf");
    writeFileSync(file, this.model);
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const usual = `-a tiny --host 127.0.0.1 --port ${port} --offline -t 1 -np 1 -c ${this.contextTokens}`;
    const args = ["-m", file, ...usual.split(" "), ...flags];
    return { origin, kill: await launch(programPath("llama-server"), args, `${origin}/health`) };
  },
};

/** Ollama finds the markup of thinking and of calls in a model's Go template. */
const OLLAMA_TEMPLATE = `{{- if .Tools }}<|im_start|>system
<tools>{{ range .Tools }}{{ .Function }}{{ end }}</tools><|im_end|>
{{ end }}{{- range .Messages }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
`;

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body });
  assert.ok(response.ok, await response.text());
}

export const ollama = {
  provider: "ollama",
  dialects: ["ollama", "openai-chat", "openai-responses", "anthropic"],
  contextTokens: 8192,
  model,
  async start() {
    const host = `127.0.0.1:${await freePort()}`;
    const origin = `http://${host}`;
    const env = {
      HOME: folder,
      OLLAMA_MODELS: join(folder, "models"),
      OLLAMA_HOST: host,
      OLLAMA_NO_CLOUD: "1",
      OLLAMA_NUM_PARALLEL: "1",
    };
    const kill = await launch(programPath("ollama"), ["serve"], origin, env);
    const digest = `sha256:${createHash("sha256").update(this.model).digest("hex")}`;
    const parameters = { num_thread: 1, num_ctx: this.contextTokens, repeat_penalty: 1 };
    const creation = {
      model: "tiny",
      files: { "tiny.gguf": digest },
      template: OLLAMA_TEMPLATE,
      parameters,
      stream: false,
    };
    try {
      await post(`${origin}/api/blobs/${digest}`, this.model);
      await post(`${origin}/api/create`, JSON.stringify(creation));
    } catch (error) {
      await kill();
      throw error;
    }
    return { origin, kill };
  },
};
