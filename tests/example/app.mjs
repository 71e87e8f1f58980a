// The chat example's server as a process, with a temporary database and a provider that the test plays.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import Database from "libsql";
import { serve } from "../support/serve.mjs";

export const ROOT = join(import.meta.dirname, "../..");
export const SERVER = ["--import", "tsx", "examples/chat/server/main.ts"];

/** Only so that a test that would hang fails. */
export const PATIENCE = { timeout: 120_000 };

/** `next()` gives the provider's next request, for the test to answer. */
async function startProvider(t) {
  const { server, url } = await serve(t);
  const requests = on(server, "request");
  return {
    url,
    async next() {
      const [request, response] = (await requests.next()).value;
      const closed = new Promise((resolve) => response.on("close", resolve));
      return { headers: request.headers, body: await text(request), response, closed };
    },
  };
}

async function startServer(env) {
  const server = spawn(process.execPath, SERVER, { cwd: ROOT, env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const errors = text(server.stderr);
  const kill = () => {
    server.kill("SIGKILL");
    return exited;
  };
  for await (const line of createInterface(server.stdout)) return { url: line.match(/http:\S+/)[0], kill };
  assert.fail(`The chat server did not start: ${await errors}`);
}

/** It runs until `t` ends. With `BASE_URL: ""` the example's own script answers. */
export async function startApp(t, variables = {}) {
  const provider = await startProvider(t);
  const folder = mkdtempSync(join(tmpdir(), "llmweave-chat-"));
  const DATABASE = join(folder, "chats.db");
  const env = { DATABASE, BASE_URL: provider.url, MODEL: "m", API_KEY: "key", ...variables };
  let server = await startServer(env);
  const database = new Database(DATABASE);
  t.after(async () => {
    database.close();
    await server.kill();
    rmSync(folder, { recursive: true });
  });
  return {
    url: server.url,
    provider,
    storedMessages: (chatId) =>
      database
        .prepare("SELECT json FROM messages WHERE chat_id = ? ORDER BY position")
        .all(chatId)
        .map(({ json }) => JSON.parse(json)),
    notesTitled: (title) => database.prepare("SELECT text FROM notes WHERE title = ?").all(title).length,
    /** Kills the server, and starts another at the same address. */
    async restart() {
      await server.kill();
      server = await startServer({ ...env, PORT: new URL(server.url).port });
    },
  };
}
