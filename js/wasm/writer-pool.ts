import compile from "wasm:writer";
import { type CommonExports, type Instance, InstancePool } from "./instance.js";

const pool = /* @__PURE__ */ new InstancePool<CommonExports>(compile);

/** An instance of the module that writes requests and relay frames; `Exports` is the part in use. */
export function acquireWriter<Exports extends CommonExports>(): Instance<Exports> {
  return pool.acquire() as Instance<Exports>;
}

export function releaseWriter(instance: Instance<CommonExports>): void {
  pool.release(instance);
}
