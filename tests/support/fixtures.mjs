import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { awsFrames } from "./aws-frames.mjs";

const folder = new URL("../fixtures/", import.meta.url);

/** `name` is as in "gemini/grounding.sse". See tests/fixtures/README.md. */
export function fixture(name) {
  const path = fileURLToPath(new URL(name, folder));
  const expected = JSON.parse(readFileSync(path.replace(/\.\w+$/, ".expected.json"), "utf8"));
  const bytes = name.endsWith(".frames") ? awsFrames(readFileSync(path, "utf8")) : readFileSync(path);
  return { name, path, dialect: name.split("/")[0], bytes, ...expected };
}

export function fixtures() {
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\/[\w-]+\.\w+$/.test(name))
    .sort()
    .map(fixture);
}
