// Posts to a provider, and keeps the key from going anywhere else.
import { check, isName } from "../base/values.js";
import type { HeadersLike } from "../decode/options.js";

export interface SendOptions {
  /** As the provider's own SDK takes it. Default: the public one, where there is one. */
  baseUrl?: string | undefined;
  /** Goes into the header that the API has for it. */
  apiKey?: string | undefined;
  /** Sent with each request. They replace the library's own. */
  headers?: HeadersLike | undefined;
  /** Default: the global one. */
  fetch?: ((url: string, init: RequestInit) => Response | PromiseLike<Response>) | undefined;
}

export const SEND_OPTIONS = ["baseUrl", "apiKey", "headers", "fetch"] as const;

export interface Outgoing {
  path: string;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer>;
}

/** A shorter one is a word such as "ollama", which a local server wants in place of a key. */
const SHORTEST_SECRET = 8;

/** The keys that an error must not quote, without a scheme such as "Bearer". The longest is first. */
function secretsOf(key: string, headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .filter(([name]) => /auth|key|token|secret|cookie/.test(name))
    .map(([, value]) => value.replace(/^\w+ +/, ""))
    .concat(key)
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

function baseOf(baseUrl: unknown): URL {
  check(baseUrl, "This provider has no one public address; give createModel a baseUrl.");
  const url = URL.canParse(`${baseUrl}`) ? new URL(`${baseUrl}`) : undefined;
  check(url && /^https?:$/.test(url.protocol), "baseUrl must be a URL that starts with http:// or https://.");
  check(!url.username && !url.password, "baseUrl must hold no credentials; give them as apiKey or headers.");
  return url;
}

/** `fetch` would quote a value that it refuses, so these are checked here. */
function headersOf(given: HeadersLike, keyHeader: string, key: string): Record<string, string> {
  const [keyName = "", prefix] = keyHeader.split(": ");
  const headers: Record<string, string> = key ? { [keyName]: prefix + key } : {};
  for (const [name, value] of Symbol.iterator in given ? given : Object.entries(given)) {
    if (value != null) headers[name.toLowerCase()] = `${value}`.trim();
  }
  for (const [name, value] of Object.entries(headers)) {
    const subject = name === keyName && key ? "The apiKey" : `The header ${JSON.stringify(name)}`;
    check(/^[\t -~\xa0-\xff]*$/.test(value), `${subject} has a character that no header may have.`);
  }
  return headers;
}

/** `keyHeader` is what goes before a key, such as "x-api-key: ". */
export function createSender(options: SendOptions, publicUrl: string, keyHeader: string) {
  const { apiKey = "", fetch: send = (url, init) => fetch(url, init) } = options;
  check(apiKey === "" || isName(apiKey), "apiKey must be a string that is not blank.");
  check(typeof send === "function", "The option fetch must be a function.");
  const key = apiKey.trim();
  const { origin, pathname, search } = baseOf(options.baseUrl ?? publicUrl);
  const base = origin + pathname.replace(/\/+$/, "");
  const ownHeaders = headersOf(options.headers ?? {}, keyHeader, key);

  async function post({ path, headers, body }: Outgoing, signal: AbortSignal): Promise<Response> {
    const url = base + path + (path.includes("?") ? search.replace("?", "&") : search);
    const init = { method: "POST", headers: { ...headers, ...ownHeaders }, body, signal };
    return send(url, { ...init, redirect: "manual" });
  }

  return { send: post, secrets: secretsOf(key, ownHeaders) };
}
