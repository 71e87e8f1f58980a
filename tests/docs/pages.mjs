// The manual's pages, and the code samples in them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

export const root = join(import.meta.dirname, "../..");
const docs = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
export const pages = ["README.md", "examples/chat/README.md", ...docs.map((name) => `docs/${name}`)].map(
  (name) => join(root, name),
);

/** A sample that begins with a file name, as `// agent.ts`, gets that name, so others can import it. */
export function samples(languages, from = pages) {
  const found = from.flatMap((page) =>
    Array.from(
      readFileSync(page, "utf8").matchAll(/^```(\w+)\n([\s\S]*?)^```/gm),
      ([, language, code], index) => {
        const fileName = code.match(/^\/\/ ([\w.-]+\.tsx?)\n/)?.[1];
        const name = fileName ?? `${basename(page, ".md")}-${index}.${language}`;
        return { name, hasFileName: !!fileName, language, code };
      },
    ),
  );
  const wanted = found.filter(({ language }) => languages.includes(language));
  assert.ok(wanted.length > 0);
  return wanted;
}
