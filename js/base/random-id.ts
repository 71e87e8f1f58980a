/** 88 random bits, in hex. `crypto.randomUUID` would be missing in a page that is served over plain HTTP. */
export function randomId(): string {
  return hexOf(crypto.getRandomValues(new Uint8Array(11)));
}

export function hexOf(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
