import assert from "node:assert/strict";
import { test } from "node:test";
import { CacheMetadata } from "llmweave";

const REQUIRED = { fingerprint: "f", contentsCount: 0 };

test("it is frozen, and what is optional is null", () => {
  const metadata = new CacheMetadata(REQUIRED);
  assert.deepEqual(
    { ...metadata },
    { ...REQUIRED, cacheName: null, expireTime: null, invocationsUsed: null, createdAt: null },
  );
  assert.ok(Object.isFrozen(metadata));
});

test("it needs a fingerprint and a count, in a copy too", () => {
  assert.throws(() => new CacheMetadata(), /fingerprint/);
  assert.throws(() => new CacheMetadata({ ...REQUIRED, fingerprint: "" }), /fingerprint/);
  assert.throws(() => new CacheMetadata({ fingerprint: "f" }), /contentsCount/);
  assert.throws(() => new CacheMetadata(REQUIRED).copy({ contentsCount: -1 }), /contentsCount/);
});

test("expireSoon is true from 120 s before expiry", (t) => {
  t.mock.method(Date, "now", () => 1000_000);
  const soon = (expireTime) => new CacheMetadata({ ...REQUIRED, expireTime }).expireSoon;
  assert.deepEqual([null, 1121, 1120, 0].map(soon), [false, false, true, true]);
});

test("copy changes only what it is given", () => {
  const metadata = new CacheMetadata({ ...REQUIRED, cacheName: "c", invocationsUsed: 1 });
  assert.deepEqual({ ...metadata.copy({ invocationsUsed: 2 }) }, { ...metadata, invocationsUsed: 2 });
  assert.equal(metadata.invocationsUsed, 1);
});
