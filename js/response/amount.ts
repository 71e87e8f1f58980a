/** An absent amount passes. */
export function checkAmount(name: string, value: unknown): void {
  if (value !== undefined && !(typeof value === "number" && value >= 0)) {
    throw new TypeError(`${name} must be a number, 0 or more; got ${String(value)}.`);
  }
}
