// The exact frames of every answer in every format. After a change that is meant, write them again
// and read the diff:  LLMWEAVE_UPDATE=1 node --test tests/relay/pinned.test.mjs
// LLMWEAVE_UPDATE=anthropic writes that format alone.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { toResponse } from "llmweave";
import { ANSWERS } from "./pinned-answers.mjs";

const folder = new URL("pinned/", import.meta.url);

/** To pin a new format, give it an empty file. */
const FORMATS = readdirSync(folder).map((name) => name.replace(".txt", ""));

const digest = (text) =>
  `<${text.length} long, ${createHash("sha256").update(text).digest("hex").slice(0, 12)}>`;

/** A line for each frame. A long string is its digest, and "…N" is N characters of the line before. */
function compact(body) {
  const lines = body
    .replace(/[^"\\\n]{300,}/g, digest)
    .split("\n\n")
    .map((frame) => frame.replaceAll("\n", " ⏎ "));
  return lines.map((line, index) => {
    const before = lines[index - 1] ?? "";
    let same = 0;
    while (same < line.length && line[same] === before[same]) same++;
    same = line.lastIndexOf(",", same - 1);
    return same > 40 ? `…${same}${line.slice(same)}` : line;
  });
}

for (const format of FORMATS) {
  test(`the frames of ${format}`, async (t) => {
    t.mock.method(Date, "now", () => 1_700_000_000_000);
    t.mock.method(crypto, "getRandomValues", (bytes) => bytes.fill(7));
    const sections = [];
    for (const [name, answer] of ANSWERS) {
      const body = await toResponse(answer(), { format }).text();
      sections.push([`# ${name}`, ...compact(body)].join("\n"));
    }
    const file = new URL(`${format}.txt`, folder);
    if (["1", format].includes(process.env.LLMWEAVE_UPDATE)) writeFileSync(file, sections.join("\n"));
    const pinned = readFileSync(file, "utf8").split(/\n(?=# )/);
    for (const [index, section] of sections.entries()) assert.equal(section, pinned[index]);
    assert.equal(sections.length, pinned.length);
  });
}
