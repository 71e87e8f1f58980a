import { misuse } from "../base/values.js";

/** What is known of a cached prompt. */
export interface CacheMetadataOptions {
  fingerprint: string;
  contentsCount: number;
  cacheName?: string | null;
  /** Unix seconds. */
  expireTime?: number | null;
  invocationsUsed?: number | null;
  createdAt?: number | null;
}

const EXPIRY_MARGIN_SECONDS = 120;

/** Describes an explicit context cache. Callers attach it to a response. */
export class CacheMetadata {
  readonly fingerprint: string;
  readonly contentsCount: number;
  readonly cacheName: string | null;
  readonly expireTime: number | null;
  readonly invocationsUsed: number | null;
  readonly createdAt: number | null;

  constructor(options: CacheMetadataOptions) {
    if (typeof options?.fingerprint !== "string" || !options.fingerprint.trim()) {
      throw misuse("CacheMetadata needs a fingerprint that is not empty.");
    }
    if (!Number.isInteger(options.contentsCount) || options.contentsCount < 0) {
      throw misuse("CacheMetadata needs a contentsCount of 0 or more.");
    }
    this.fingerprint = options.fingerprint;
    this.contentsCount = options.contentsCount;
    this.cacheName = options.cacheName ?? null;
    this.expireTime = options.expireTime ?? null;
    this.invocationsUsed = options.invocationsUsed ?? null;
    this.createdAt = options.createdAt ?? null;
    Object.freeze(this);
  }

  get expireSoon(): boolean {
    return this.expireTime !== null && Date.now() / 1000 >= this.expireTime - EXPIRY_MARGIN_SECONDS;
  }

  copy(update: Partial<CacheMetadataOptions> = {}): CacheMetadata {
    return new CacheMetadata({ ...this, ...update });
  }
}
