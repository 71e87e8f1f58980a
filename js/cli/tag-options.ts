import { readFile } from "node:fs/promises";
import type { ParseOptions } from "../index.js";

type TagOptions = Pick<ParseOptions, "thinkTags" | "toolTags">;

/** Takes out the two flags whose value is optional, which `parseArgs` has no way to say. */
export async function readTagOptions(all: string[]): Promise<{ args: string[]; tags: TagOptions }> {
  const args: string[] = [];
  const tags: TagOptions = {};
  for (const arg of all) {
    const [, flag, value] = args.includes("--") ? [] : (/^--(think|tool)-tags(?:=(.+))?$/s.exec(arg) ?? []);
    if (flag === "think") tags.thinkTags = (value as "open" | undefined) ?? true;
    else if (flag === "tool") tags.toolTags = value ? JSON.parse(await readFile(value, "utf8")) : true;
    else args.push(arg);
  }
  return { args, tags };
}
