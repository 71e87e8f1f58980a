// What stands between a client and its provider, until the test `t` ends.
import { getRequestListener } from "@hono/node-server";
import { createHandler, createModel } from "../../dist/index.js";
import { startServe } from "../cli/serving.mjs";
import { serve } from "../support/serve.mjs";
import { READ_FILE } from "./libraries/tool.mjs";

/** `llmweave serve`. */
export async function startCommand(t, dialect, baseUrl, ...flags) {
  const server = await startServe(["--dialect", dialect, "--model", "tiny", "--base-url", baseUrl, ...flags]);
  t.after(() => server.stop());
  return server;
}

/** A handler for a page. `useChat` sends no tools, so the server declares the page's. */
export function startHandler(t, dialect, baseUrl, format) {
  const model = createModel({
    dialect,
    modelName: "tiny",
    baseUrl,
    retries: 0,
    toolSpecifications: [READ_FILE],
  });
  const handler = createHandler({ format, answer: ({ request }) => model(request) });
  return serve(t, getRequestListener(handler, { overrideGlobalObjects: false }));
}
