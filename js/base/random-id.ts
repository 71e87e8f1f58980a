const HEX = "0123456789abcdef";

/** 88 random bits, in hex. `crypto.randomUUID` would be missing in a page that is served over plain HTTP. */
export function randomId(): string {
  return hexOf(crypto.getRandomValues(new Uint8Array(11)));
}

export function hexOf(bytes: Uint8Array): string {
  let hex = "";
  for (const byte of bytes) hex += HEX.charAt(byte >> 4) + HEX.charAt(byte & 15);
  return hex;
}
