// Saved captures read like clean ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseResponse } from "llmweave";
import { fixtures } from "../support/fixtures.mjs";
import { parseAll, split, stored } from "../support/reading.mjs";

const pretty = (json) => JSON.stringify(JSON.parse(json), null, "\t");
const dataOf = (text) => Array.from(text.matchAll(/^(?:data: )?(\{.*\})$/gm), ([, json]) => json);

const ANY_BODY = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "a BOM": (text) => `\ufeff${text}`,
  "blank lines around the body": (text) => `\n\r\n \n${text}\n\n \n`,
  "no last line break": (text) => text.trimEnd(),
  "trailing spaces": (text) => text.replaceAll("\n", " \n"),
  "an indented body": (text) => text.replace(/^(?=.)/gm, "    "),
};

const STREAMS = {
  "one event a line": (text) => dataOf(text).join("\n"),
  "pretty-printed events": (text) => dataOf(text).map(pretty).join("\n"),
  "pretty-printed data": (text) => text.replace(/^data: (\{.*)$/gm, (_, json) => `data: ${pretty(json)}`),
  "events without separators": (text) => dataOf(text).join(""),
  "a list of events": (text) => pretty(`[${dataOf(text)}]`),
};

/** Printing changes the spaces in JSON that is kept as text. */
const compact = (response) => JSON.stringify(stored(response)).replace(/(\\[nrt]| )+/g, "");

const clean = fixtures().filter(({ name, expect }) => !/\.(bin|frames|html)$/.test(name) && !expect?.error);

for (const [name, save] of Object.entries({ ...ANY_BODY, ...STREAMS })) {
  test(name, () => {
    for (const { name: file, bytes, status, options } of clean) {
      const text = bytes.toString().replaceAll("\r\n", "\n");
      const expected = parseResponse(bytes, { ...options, status });
      // JSON.parse rounds large integers, and an answer that only [DONE] ends needs that line.
      const survivesParsing = !/\d{16}/.test(text) && expected.providerFinishReason;
      if (name in STREAMS && (file.endsWith(".json") || !survivesParsing)) continue;
      const { final } = parseAll(split(Buffer.from(save(text)), 2), { ...options, status });
      assert.equal(compact(final), compact(expected), file);
    }
  });
}
