// Where a client runs: an empty home, none of our variables, and loopback alone.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";

const BIN = join(import.meta.dirname, "node_modules/.bin");
const TIMEOUT_MS = 180_000;

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Run these tests with npm run test:clients.");

function killGroup({ pid }) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** It lasts until the test `t` ends. Programs start in `work`, and find Node 22 and the clients on PATH. */
export function newSandbox(t) {
  const root = mkdtempSync(join(tmpdir(), "llmweave-client-"));
  t.after(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  const [home, work, tmp] = ["home", "work", "tmp"].map((name) => join(root, name));
  for (const folder of [home, work, tmp]) mkdirSync(folder);
  const baseEnv = { PATH: `${BIN}:/usr/bin:/bin`, HOME: home, TMPDIR: tmp, NO_COLOR: "1", DO_NOT_TRACK: "1" };
  return {
    /** `name` starts with home/ or work/. Gives the whole path. */
    write(name, content) {
      const path = join(root, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    /** Gives what the program printed, or throws with its complaint. */
    async run([program, ...args], env) {
      const options = { cwd: work, env: { ...baseEnv, ...env }, stdio: ["ignore", "pipe", "pipe"] };
      const child = spawn(program, args, { ...options, detached: true, timeout: TIMEOUT_MS });
      const output = { stdout: "", stderr: "" };
      for (const name of Object.keys(output))
        child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
      child.on("exit", () => killGroup(child));
      const [code] = await once(child, "close");
      if (code !== 0) throw new Error(`${output.stderr.slice(-1500)}\n(exit ${code})`);
      return output.stdout.trim();
    },
  };
}
