import compile from "wasm:writer";
import { type CommonExports, type Instance, InstancePool, TRAPPED } from "./instance.js";

/** Freeing is left out quietly, since it happens while cleaning up, and the memory goes anyway. */
function afterTrap(name: string, cause: unknown): number {
  if (name.endsWith("_free")) return 0;
  throw new Error(TRAPPED, { cause });
}

const pool = /* @__PURE__ */ new InstancePool<CommonExports>(compile, afterTrap);

/** An instance of the module that writes requests and relay frames; `Exports` is the part in use. */
export function acquireWriter<Exports extends CommonExports>(): Instance<Exports> {
  return pool.acquire() as Instance<Exports>;
}

export function releaseWriter(instance: Instance<CommonExports>): void {
  pool.release(instance);
}
