// The page's files, bundled in memory when the server starts.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export type Assets = Record<"page" | "script" | "styles", () => Response>;

/** A second guard behind the Markdown renderer. No other site may frame the Approve button. */
const POLICY = [
  "default-src 'self'",
  "img-src data:",
  "script-src 'self' 'wasm-unsafe-eval'",
  "frame-ancestors 'none'",
].join("; ");

const pathOf = (file: string) => fileURLToPath(new URL(`../page/${file}`, import.meta.url));

function asset(type: string, body: string): () => Response {
  const headers = { "content-type": `${type}; charset=utf-8`, "content-security-policy": POLICY };
  return () => new Response(body, { headers });
}

async function bundle(file: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [pathOf(file)],
    bundle: true,
    format: "esm",
    jsx: "automatic",
    minify: true,
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

export async function buildAssets(): Promise<Assets> {
  return {
    page: asset("text/html", await readFile(pathOf("index.html"), "utf8")),
    script: asset("text/javascript", await bundle("main.tsx")),
    styles: asset("text/css", await bundle("styles/index.css")),
  };
}
