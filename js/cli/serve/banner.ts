// What the server prints once it listens.
import { escapeControls } from "../terminal.js";
import type { Settings } from "./settings.js";

const forShell = (word: string) => (/^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Says how to point each common client at `url`. A key that the operator chose is not repeated. */
export function bannerOf({ model, keyVariable, clientKey, isKeyNew }: Settings, url: string): string {
  const name = forShell(model.modelName);
  const codexProvider = `{name="llmweave",base_url="${url}/v1",env_key="LLMWEAVE_KEY",wire_api="responses"}`;
  const source = keyVariable ? `with the key in ${keyVariable}` : "without a key";
  return escapeControls(`llmweave serves ${model.modelName} at ${url}
It asks ${model.provider ?? "the provider"} in the dialect ${model.dialect}, ${source}.

In the client's shell:
  export LLMWEAVE_KEY=${isKeyNew ? clientKey : "...  # the key that you gave"}

Claude Code, Anthropic's SDKs
  ANTHROPIC_BASE_URL=${url} ANTHROPIC_API_KEY=$LLMWEAVE_KEY claude
Codex
  codex -m ${name} -c model_provider=llmweave -c 'model_providers.llmweave=${codexProvider}'
Gemini CLI (choose "Use Gemini API Key"), Google's SDKs
  GOOGLE_GEMINI_BASE_URL=${url} GEMINI_API_KEY=$LLMWEAVE_KEY gemini -m ${name}
OpenAI's SDKs, and any client that takes a base URL, such as opencode or pi
  export OPENAI_BASE_URL=${url}/v1 OPENAI_API_KEY=$LLMWEAVE_KEY

Ctrl-C stops it.
`);
}
