// Starts `llmweave serve` for a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI } from "./run.mjs";

/** Gives the server once it listens. It has no variables but `env`, and a free port. */
export async function startServe(flags, env = {}) {
  const child = spawn(process.execPath, [CLI, "serve", "--port", "0", ...flags], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const reader = createInterface(child.stdout);
  const lines = reader[Symbol.asyncIterator]();
  async function nextLine() {
    const { value, done } = await lines.next();
    if (done) throw new Error("llmweave serve has ended.");
    return value;
  }
  let banner = "";
  while (!banner.includes("Ctrl-C")) banner += `${await nextLine()}\n`;
  return {
    banner,
    url: /http:\/\/[\d.:]+/.exec(banner)[0],
    key: /LLMWEAVE_KEY=(\S+)/.exec(banner)[1],
    nextLine,
    /** Resolves to the exit code and the signal. */
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}
