// What `llmweave serve` answers, on web requests.
import {
  type AnswerContext,
  createHandler,
  createModel,
  type LlmError,
  type LlmStream,
  type RelayFormat,
} from "../../index.js";
import { checkAccess } from "./access.js";
import { COUNT_PATH, countTokens } from "./count-tokens.js";
import type { LogEntry } from "./log.js";
import { listModels, MODELS_PATH } from "./models.js";
import type { Settings } from "./settings.js";

const FORMATS: RelayFormat[] = ["openai-chat", "openai-responses", "anthropic", "gemini"];

/** For what the handler does not serve: the list of models, a count, and a refusal. */
function likelyFormat({ url, headers }: Request): RelayFormat {
  const { pathname, searchParams } = new URL(url);
  if (/\/chat\/completions/.test(pathname)) return "openai-chat";
  if (/\/responses(\/|$)/.test(pathname)) return "openai-responses";
  if (/\/messages(\/|$)/.test(pathname) || headers.has("anthropic-version")) return "anthropic";
  const isGoogles = headers.has("x-goog-api-key") || searchParams.has("key");
  return isGoogles || /^\/v1(beta|alpha)|:[a-z]+[A-Z]\w+$/.test(pathname) ? "gemini" : "openai-chat";
}

/** `fetch` says only "fetch failed", and keeps the reason at the end of its causes. */
function reasonOf(error: Error): string {
  if (error.cause instanceof Error) return reasonOf(error.cause);
  return error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
}

/** One client's request. It notes in `entry` what the log will say. */
export class Exchange {
  readonly #settings: Settings;
  readonly #entry: LogEntry;
  #providerOrigin = "";

  constructor(settings: Settings, entry: LogEntry) {
    this.#settings = settings;
    this.#entry = entry;
  }

  async respondTo(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const format = likelyFormat(request);
    this.#entry.format = format;
    try {
      checkAccess(request, this.#settings.clientKey);
      if (request.method === "GET" && MODELS_PATH.test(pathname))
        return listModels(pathname, format, this.#settings.model.modelName);
      if (request.method === "POST" && COUNT_PATH.test(pathname)) return await countTokens(request, format);
    } catch (error) {
      return this.#refuse(request, format, error);
    }
    return this.#handler([format, ...FORMATS])(request);
  }

  #handler(format: RelayFormat | RelayFormat[]) {
    return createHandler({
      format,
      answer: (context) => this.#answer(context),
      onError: (error) => this.#explain(error),
    });
  }

  /** The handler spells an error in the client's format. Given as the body's, it comes before any reading. */
  #refuse({ url }: Request, format: RelayFormat, error: unknown): Promise<Response> {
    const body = new ReadableStream({ start: (controller) => controller.error(error) });
    const init = { method: "POST", headers: { "content-type": "application/json" }, body, duplex: "half" };
    return this.#handler(format)(new Request(url, init));
  }

  #answer({ request, format, headers, warnings }: AnswerContext): LlmStream {
    const options = this.#settings.model;
    const entry = this.#entry;
    // Anthropic refuses a beta's fields, which are passed on, without the header that names the beta.
    const betas = format === options.dialect ? headers.get("anthropic-beta") : null;
    entry.format = format;
    entry.warnings = warnings;
    const model = createModel({
      ...options,
      fetch: (url, init) => this.#send(url, init, betas),
      onResponse(response, details) {
        entry.usage = response.tokenUsage;
        entry.warnings = [...warnings, ...details.warnings];
      },
    });
    return model(request);
  }

  #send(url: string, init: RequestInit, betas: string | null): Promise<Response> {
    const headers = new Headers(init.headers);
    if (betas) headers.append("anthropic-beta", betas);
    this.#providerOrigin = new URL(url).origin;
    return fetch(url, { ...init, headers });
  }

  /** The operator owns both ends, so the client is told all. */
  #explain(error: LlmError): string {
    let { message } = error;
    if (error.kind === "network")
      message = `The connection to the provider at ${this.#providerOrigin} failed (${reasonOf(error)}). Is it running?`;
    else if (error.kind === "authentication" && this.#providerOrigin)
      message = `${this.#keyFault()}: ${message}`;
    this.#entry.failure = `${error.kind}: ${message}`;
    return message;
  }

  #keyFault(): string {
    const { keyVariable } = this.#settings;
    return keyVariable
      ? `The provider refused the key in ${keyVariable}`
      : "The provider wants a key; name its variable with --api-key-env";
  }
}
