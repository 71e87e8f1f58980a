// Recorded responses are other people's data, so they live outside the project. Tests that use them
// are skipped where they are absent.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const folder =
  process.env.LLMWEAVE_CORPUS ?? fileURLToPath(new URL("../../../shared/corpus", import.meta.url));
const index = resolve(folder, "cases.jsonl");

/** Options for `test`. */
export const needsCorpus = { skip: !existsSync(index) && "no corpus; set LLMWEAVE_CORPUS" };

export function corpusCases() {
  const lines = readFileSync(index, "utf8").trim().split("\n");
  return lines.map((line) => {
    const item = JSON.parse(line);
    const path = resolve(folder, item.body);
    return { ...item, path, bytes: readFileSync(path) };
  });
}
