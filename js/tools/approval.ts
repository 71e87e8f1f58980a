// Tokens by which a server knows again a call that it left waiting for approval, without storing it.
import { hexOf, randomId } from "../base/random-id.js";
import { isObject } from "../base/values.js";
import type { MadeCall } from "./calls.js";
import { UsedNonces } from "./used-nonces.js";

/** When it was issued, a nonce, and the HMAC of those and the call. */
const TOKEN = /^((\d{1,15})\.[0-9a-f]{1,64})\.([0-9a-f]{64})$/;
const MOST_NONCES = 100_000;

const usedNonces = /* @__PURE__ */ new UsedNonces(MOST_NONCES);
let secretOfProcess: string | undefined;

const bytesOf = (text: string) => new TextEncoder().encode(text);

function keyOf(secret: string | undefined): Promise<CryptoKey> {
  secretOfProcess ??= randomId() + randomId() + randomId();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  return crypto.subtle.importKey("raw", bytesOf(secret ?? secretOfProcess), algorithm, false, [
    "sign",
    "verify",
  ]);
}

/** A lone surrogate comes back from a page as U+FFFD. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

function canonical(key: string, value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : wellFormed(key, value);
}

/** A page or a database may write the same arguments with other spaces, or in another order. */
function signedBytes(nonce: string, { id, namespace, name, args }: MadeCall) {
  return bytesOf(JSON.stringify(["llmweave.approval", nonce, id, namespace, name, args], canonical));
}

export async function issueToken(call: MadeCall, secret: string | undefined): Promise<string> {
  const nonce = `${Date.now()}.${randomId()}`;
  const signature = await crypto.subtle.sign("HMAC", await keyOf(secret), signedBytes(nonce, call));
  return `${nonce}.${hexOf(new Uint8Array(signature))}`;
}

export async function hasValidToken(call: MadeCall, secret: string | undefined): Promise<boolean> {
  const [, nonce, , hex] = TOKEN.exec(String(call.approvalToken)) ?? [];
  if (!nonce || !hex) return false;
  const signature = Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  return crypto.subtle.verify("HMAC", await keyOf(secret), signature, signedBytes(nonce, call));
}

/** For a valid token. True only the first time. */
export function useToken({ approvalToken }: MadeCall): boolean {
  const [, nonce = "", issuedAt] = TOKEN.exec(String(approvalToken)) ?? [];
  return usedNonces.use(nonce, Number(issuedAt));
}

/** The arguments as they were signed. JSON writes 1e999 as it does null, and -0 as 0. */
export function signedArgs({ args }: MadeCall): unknown {
  return JSON.parse(JSON.stringify(args, wellFormed));
}
