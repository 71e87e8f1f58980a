// The environment variables, checked before anything starts.
import { fileURLToPath } from "node:url";
import { DIALECTS, type Provider } from "./model.js";

export interface Config {
  /** Without one, a script answers. */
  provider: Provider | undefined;
  database: string;
  port: number;
}

const DEFAULT_DATABASE = fileURLToPath(new URL("../chats.db", import.meta.url));
const DEFAULT_IDLE_TIMEOUT_MS = 60_000;

function wholeNumber(name: string, text: string | undefined, fallback: number): number {
  if (text && !/^\d{1,9}$/.test(text)) throw new Error(`${name} must be a whole number, not "${text}".`);
  return text ? Number(text) : fallback;
}

function providerOf(env: NodeJS.ProcessEnv): Provider | undefined {
  const { BASE_URL, API_KEY, MODEL, DIALECT, IDLE_TIMEOUT_MS } = env;
  const dialect = DIALECTS.find((name) => name === (DIALECT || "openai-chat"));
  if (!dialect) throw new Error(`DIALECT must be one of ${DIALECTS.join(", ")}; not "${DIALECT}".`);
  if (!BASE_URL) return undefined;
  if (!/^https?:\/\//.test(BASE_URL) || !URL.canParse(BASE_URL))
    throw new Error("BASE_URL must be an address that begins with http:// or https://.");
  if (!MODEL) throw new Error("With BASE_URL, set MODEL to the name of a model.");
  return {
    baseUrl: BASE_URL.replace(/\/$/, ""),
    modelName: MODEL,
    dialect,
    apiKey: API_KEY,
    idleTimeoutMs: wholeNumber("IDLE_TIMEOUT_MS", IDLE_TIMEOUT_MS, DEFAULT_IDLE_TIMEOUT_MS),
  };
}

export function readConfig(env: NodeJS.ProcessEnv): Config {
  return {
    provider: providerOf(env),
    database: env.DATABASE || DEFAULT_DATABASE,
    port: wholeNumber("PORT", env.PORT, 0),
  };
}
