import { readFileSync } from "node:fs";
import { serve } from "./serve.mjs";

const page = (name) => `
  import * as llmweave from "./llmweave.js";
  import { ${name} as exercise } from "./exercise.mjs";
  const worker = new Worker("./worker.js", { type: "module" });
  const fromWorker = new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data); });
  globalThis.llmweave = llmweave;
  globalThis.results = Promise.all([exercise(llmweave).catch(String), fromWorker]);`;

const worker = (name) => `
  import * as llmweave from "./llmweave.js";
  import { ${name} as exercise } from "./exercise.mjs";
  exercise(llmweave).catch(String).then((result) => postMessage(result));`;

/**
 * Serves a page that loads the file `entry` as a plain module, in itself and in a Worker, and leaves
 * what `exercise`, a function of exercise.mjs, gave in each in `results`. Other paths go to
 * `fallback`.
 */
export function serveSite(t, entry, { headers, fallback, exercise = "exercise" } = {}) {
  const scripts = {
    "/page.js": page(exercise),
    "/worker.js": worker(exercise),
    "/llmweave.js": readFileSync(entry),
    "/exercise.mjs": readFileSync(new URL("./exercise.mjs", import.meta.url)),
  };
  return serve(t, (request, response) => {
    if (request.url === "/") {
      response.writeHead(200, { ...headers, "content-type": "text/html" });
      response.end('<!doctype html><script type="module" src="/page.js"></script>');
    } else if (request.url in scripts) {
      response.writeHead(200, { ...headers, "content-type": "text/javascript" }).end(scripts[request.url]);
    } else if (fallback && request.url !== "/favicon.ico") {
      fallback(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
}
