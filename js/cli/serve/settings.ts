// The flags and the environment of `llmweave serve`.
import { randomBytes } from "node:crypto";
import { parseArgs } from "node:util";
import { createModel, type EncodeOptions, encodeRequest, type ModelOptions } from "../../index.js";
import { readTagOptions } from "../tag-options.js";

const DEFAULT_PORT = 4141;
const LAST_PORT = 65_535;

/** Where each provider's own SDK looks for its key. A server on this machine needs none. */
const PROVIDER_KEYS = new Map([
  ["azure", "AZURE_OPENAI_API_KEY"],
  ["vertex", undefined],
  ["mistral", "MISTRAL_API_KEY"],
  ["deepseek", "DEEPSEEK_API_KEY"],
  ["groq", "GROQ_API_KEY"],
  ["openrouter", "OPENROUTER_API_KEY"],
  ["ollama", undefined],
  ["llama.cpp", undefined],
  ["vllm", undefined],
]);

const DIALECT_KEYS = new Map([
  ["openai-chat", "OPENAI_API_KEY"],
  ["openai-responses", "OPENAI_API_KEY"],
  ["anthropic", "ANTHROPIC_API_KEY"],
  ["gemini", "GEMINI_API_KEY"],
  ["gemini-interactions", "GEMINI_API_KEY"],
  ["bedrock", "AWS_BEARER_TOKEN_BEDROCK"],
  ["cohere", "CO_API_KEY"],
  ["ollama", undefined],
]);

const namesOf = (table: Map<string, unknown>, start = 0, end = table.size) =>
  [...table.keys()].slice(start, end).join(", ");

/** What `--help` prints. */
export const HELP = `Usage: llmweave serve --dialect NAME --model NAME [options]

Serves one model on 127.0.0.1, to clients of OpenAI Chat, OpenAI Responses,
Anthropic Messages and Gemini.

  --dialect NAME         the provider's API: ${namesOf(DIALECT_KEYS, 0, 2)},
                         ${namesOf(DIALECT_KEYS, 2, 6)},
                         ${namesOf(DIALECT_KEYS, 6)}
  --model NAME           the model that answers, whichever a client asks for
  --provider NAME        the server, where several share a dialect:
                         ${namesOf(PROVIDER_KEYS, 0, 5)},
                         ${namesOf(PROVIDER_KEYS, 5)}
  --base-url URL         its address, as its own SDK takes it
  --api-key-env NAME     the variable that holds the provider's key. Default: the
                         provider's usual one, such as OPENAI_API_KEY; none for
                         a --base-url without a --provider
  --max-output-tokens N  the most that a client may ask for
  --think-tags[=open]    treat text in <think> tags, and the like, as thinking
  --tool-tags[=FILE]     treat markup for a call of a client's tool as a call
  --port PORT            default ${DEFAULT_PORT}; 0 for any that is free
  --key KEY              the key that clients must send. Default: the variable
                         LLMWEAVE_KEY, or else a new one, which is printed
  -h, --help             print this
`;

/** All that the operator has chosen. */
export interface Settings {
  readonly model: ModelOptions & { modelName: string };
  /** Where the provider's key came from, if there is one. */
  readonly keyVariable: string | undefined;
  readonly port: number;
  readonly clientKey: string;
  readonly isKeyNew: boolean;
}

function flagsOf(args: string[]) {
  const text = { type: "string" } as const;
  const options = {
    dialect: text,
    model: text,
    provider: text,
    "base-url": text,
    "api-key-env": text,
    "max-output-tokens": text,
    port: text,
    key: text,
    help: { type: "boolean", short: "h" },
  } as const;
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw new Error(`${(error as Error).message.replace(/\.$/, "")}. See llmweave serve --help.`);
  }
}

type Flags = ReturnType<typeof flagsOf>;

function numberOf(flag: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`${flag} takes a whole number from ${least} to ${most}; got "${text}".`);
}

function targetOf({ dialect, provider }: Flags): Pick<EncodeOptions, "dialect" | "provider"> {
  if (!dialect || !DIALECT_KEYS.has(dialect)) {
    const fault = dialect ? `Unknown dialect "${dialect}"` : "--dialect is missing";
    throw new Error(`${fault}; use one of ${namesOf(DIALECT_KEYS)}.`);
  }
  if (provider !== undefined && !PROVIDER_KEYS.has(provider))
    throw new Error(`Unknown provider "${provider}"; use one of ${namesOf(PROVIDER_KEYS)}, or --base-url.`);
  const target = { dialect, provider } as EncodeOptions;
  // The library would only warn, and then send the conversation to the dialect's own maker.
  const { warnings } = encodeRequest({ modelName: "m", messages: [{ role: "user", text: "Hi" }] }, target);
  if (provider && warnings.some((warning) => warning.includes("provider")))
    throw new Error(`The provider ${provider} does not speak the dialect ${dialect}.`);
  return target;
}

/** A key for OpenAI must not go to another server only because that one speaks OpenAI's API. */
function keyVariableOf(flags: Flags): string | undefined {
  const { dialect = "", provider, "base-url": baseUrl, "api-key-env": named } = flags;
  // A key that was given here by mistake is not repeated.
  if (named !== undefined && !/^[A-Za-z_]\w*$/.test(named))
    throw new Error("--api-key-env takes the name of a variable, not the key.");
  const usual = provider ? PROVIDER_KEYS.get(provider) : baseUrl ? undefined : DIALECT_KEYS.get(dialect);
  const variable = named ?? usual;
  if (variable && !process.env[variable]?.trim())
    throw new Error(`The variable ${variable} is not set; put the provider's key in it.`);
  return variable;
}

function checkModel(options: ModelOptions): void {
  try {
    createModel(options);
  } catch (error) {
    const { message } = error as Error;
    throw new Error(message.replace("createModel a baseUrl", "--base-url").replace("baseUrl", "--base-url"));
  }
}

/** Undefined for `--help`. Wrong use throws an error with a sentence for the operator. */
export async function readSettings(all: string[]): Promise<Settings | undefined> {
  const { args, tags } = await readTagOptions(all);
  const flags = flagsOf(args);
  if (flags.help) return undefined;
  const target = targetOf(flags);
  if (!flags.model?.trim()) throw new Error("--model is missing; give the provider's name for the model.");
  const port = flags.port === undefined ? DEFAULT_PORT : numberOf("--port", flags.port, 0, LAST_PORT);
  const ceiling = flags["max-output-tokens"];
  const maxOutputTokens =
    ceiling === undefined ? undefined : numberOf("--max-output-tokens", ceiling, 1, 2 ** 31 - 1);
  const givenKey = flags.key ?? (process.env.LLMWEAVE_KEY || undefined);
  if (givenKey !== undefined && !/^[!-~]+$/.test(givenKey))
    throw new Error("The key for clients must be ASCII letters, digits or signs, without spaces.");
  const keyVariable = keyVariableOf(flags);
  const model = {
    ...target,
    ...tags,
    modelName: flags.model,
    baseUrl: flags["base-url"],
    apiKey: keyVariable && process.env[keyVariable],
    maxOutputTokens,
    passThrough: true,
    retries: 0,
  };
  checkModel(model);
  const clientKey = givenKey ?? `llmw-${randomBytes(24).toString("hex")}`;
  return { model, keyVariable, port, clientKey, isKeyNew: givenKey === undefined };
}
