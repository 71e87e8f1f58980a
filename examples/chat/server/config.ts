// The environment variables, checked before anything starts. `createModel` checks the model's.
import { fileURLToPath } from "node:url";
import type { ModelOptions } from "llmweave";
import { scriptedProvider } from "./scripted-provider.js";

export interface Config {
  model: ModelOptions & { modelName: string };
  isScripted: boolean;
  database: string;
  port: number;
}

type Variables = NodeJS.ProcessEnv;

const DEFAULT_DATABASE = fileURLToPath(new URL("../chats.db", import.meta.url));

/** A provider that asks for a longer wait has its error shown, so that the page does not seem stuck. */
const LONGEST_RETRY_DELAY_MS = 5000;

function wholeNumber(env: Variables, name: string, fallback: number): number {
  const text = env[name];
  if (text && !/^\d{1,9}$/.test(text)) throw new Error(`${name} must be a whole number, not "${text}".`);
  return text ? Number(text) : fallback;
}

function choice<Value extends boolean | string>(env: Variables, name: string, values: Value[]): Value {
  const value = values.find((known) => String(known) === (env[name] || "false"));
  if (value === undefined)
    throw new Error(`${name} must be one of ${values.join(", ")}; not "${env[name]}".`);
  return value;
}

function modelOf(env: Variables): Config["model"] {
  if (!env.MODEL) throw new Error("Set MODEL to the name of a model.");
  return {
    modelName: env.MODEL,
    dialect: (env.DIALECT || "openai-chat") as ModelOptions["dialect"],
    provider: (env.PROVIDER || undefined) as ModelOptions["provider"],
    baseUrl: env.BASE_URL || undefined,
    apiKey: env.API_KEY,
    thinkTags: choice<boolean | "open">(env, "THINK_TAGS", [false, true, "open"]),
    toolTags: choice(env, "TOOL_TAGS", [false, true]),
    idleTimeoutMs: wholeNumber(env, "IDLE_TIMEOUT_MS", 60_000),
    retries: wholeNumber(env, "RETRIES", 2),
    maxRetryDelayMs: LONGEST_RETRY_DELAY_MS,
  };
}

export function readConfig(env: Variables): Config {
  // Other programs use the names MODEL and API_KEY too, and their key must not go to a provider by default.
  const isScripted = !env.BASE_URL && !env.DIALECT && !env.PROVIDER;
  return {
    model: isScripted ? scriptedProvider() : modelOf(env),
    isScripted,
    database: env.DATABASE || DEFAULT_DATABASE,
    port: wholeNumber(env, "PORT", 0),
  };
}
