// The page's files, by path. It loads the built package as it is, with no bundler.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** @param {string} file */
const read = (file) => readFileSync(new URL(file, import.meta.url), "utf8");

const importMap = read("index.html").match(/<script type="importmap">(.*?)<\/script>/s)?.[1] ?? "";
const importMapHash = createHash("sha256").update(importMap).digest("base64");
const POLICY = `default-src 'self'; img-src data:; script-src 'self' 'wasm-unsafe-eval' 'sha256-${importMapHash}'`;

/** @param {string} file @param {string} type */
const asset = (file, type = "text/javascript") => ({
  body: read(file),
  headers: { "content-type": `${type}; charset=utf-8`, "content-security-policy": POLICY },
});

export const assets = new Map([
  ["/", asset("index.html", "text/html")],
  ["/chat.css", asset("chat.css", "text/css")],
  ["/page.mjs", asset("page.mjs")],
  ["/turn-view.mjs", asset("turn-view.mjs")],
  ["/dom.mjs", asset("dom.mjs")],
  ["/llmweave.js", asset(import.meta.resolve("llmweave"))],
]);
