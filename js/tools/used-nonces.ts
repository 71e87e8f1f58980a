/** Lets each nonce be used once, in bounded memory. To forget one, it refuses all that are as old. */
export class UsedNonces {
  readonly #capacity: number;
  /** When each was issued, in the order of use. */
  readonly #used = new Map<string, number>();
  #refusedUpTo = Number.NEGATIVE_INFINITY;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** False if it has been used, or may have been. */
  use(nonce: string, issuedAt: number): boolean {
    if (issuedAt <= this.#refusedUpTo || this.#used.has(nonce)) return false;
    this.#used.set(nonce, issuedAt);
    if (this.#used.size > this.#capacity) this.#forgetOlderHalf();
    return true;
  }

  #forgetOlderHalf(): void {
    for (const [nonce, issuedAt] of this.#used) {
      if (this.#used.size <= this.#capacity / 2) return;
      this.#used.delete(nonce);
      this.#refusedUpTo = Math.max(this.#refusedUpTo, issuedAt);
    }
  }
}
