// Finds a server's program on PATH, or else installs it under build/ from conda-forge.
import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";

const PACKAGES = { "llama-server": "llama.cpp=9222=cpu*", ollama: "ollama=0.24.0=cpu*" };

const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export function programPath(name) {
  // A prefix each: in a shared one, Ollama crashes as it loads a model.
  const prefix = join(import.meta.dirname, "../../build/servers", name);
  const installed = join(prefix, "bin", name);
  const found = onPath(name) ?? [installed].find(existsSync);
  if (found) return found;
  const advice = `Put ${name} on PATH (on macOS: brew install llama.cpp ollama), or install micromamba, which fetches it from conda-forge.`;
  if (!onPath("micromamba")) throw new Error(advice);
  rmSync(prefix, { recursive: true, force: true });
  const args = [
    "create",
    "-y",
    "-q",
    "-p",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    PACKAGES[name],
  ];
  const { status, stderr } = spawnSync("micromamba", args, { encoding: "utf8" });
  if (status === 0) return installed;
  rmSync(prefix, { recursive: true, force: true });
  throw new Error(`micromamba could not install ${PACKAGES[name]}. ${advice}\n${stderr}`);
}
