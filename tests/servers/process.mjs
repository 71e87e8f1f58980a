// Runs a server on a free loopback port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const START_TIMEOUT_MS = 60_000;
const KEPT_LOG_LENGTH = 2000;

// An interrupted run must reach the exit handlers below.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Resolves, once `healthUrl` answers, to a function that kills the server and its children. */
export async function launch(program, args, healthUrl, env = {}) {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  const exited = once(child, "exit");
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const killGroup = () => isRunning() && process.kill(-child.pid, "SIGKILL");
  process.on("exit", killGroup);
  let log = "";
  child.stderr.on("data", (data) => {
    log = (log + data).slice(-KEPT_LOG_LENGTH);
  });
  async function kill() {
    killGroup();
    process.off("exit", killGroup);
    await exited;
  }
  for (
    const deadline = Date.now() + START_TIMEOUT_MS;
    isRunning() && Date.now() < deadline;
    await sleep(20)
  ) {
    const health = await fetch(healthUrl, { headers: { connection: "close" } }).catch(() => null);
    if (health?.ok) return kill;
  }
  await kill();
  throw new Error(`${program} did not start:\n${log}`);
}
