// The chat example's server as a process, with a temporary database and a provider that the test plays.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import Database from "libsql";
import { readStream, UserMessage } from "llmweave";
import { serve } from "../support/serve.mjs";

export const ROOT = join(import.meta.dirname, "../..");
export const SERVER = ["--import", "tsx", "examples/chat/server/main.ts"];

/** Only so that a test that would hang fails. */
export const PATIENCE = { timeout: 180_000 };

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

async function startServer(env, { cwd = ROOT, args = SERVER }) {
  const server = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  const errors = text(server.stderr);
  const kill = (signal = "SIGKILL") => {
    server.kill(signal);
    return exited;
  };
  for await (const line of createInterface(server.stdout)) return { url: line.match(/http:\S+/)[0], kill };
  assert.fail(`The chat server did not start: ${await errors}`);
}

/** It runs until `t` ends. With `BASE_URL: ""` the example's own script answers. `sql` fills its database. */
export async function startApp(t, variables = {}, { sql = "", ...command } = {}) {
  const provider = await startProvider(t);
  const folder = mkdtempSync(join(tmpdir(), "llmweave-chat-"));
  const DATABASE = join(folder, "chats.db");
  const env = { DATABASE, BASE_URL: provider.url, MODEL: "m", API_KEY: "key", RETRIES: "0", ...variables };
  const database = new Database(DATABASE);
  database.exec("PRAGMA busy_timeout = 60000");
  database.exec(sql);
  let server = await startServer(env, command);
  t.after(async () => {
    database.close();
    await server.kill();
    rmSync(folder, { recursive: true });
  });
  return {
    url: server.url,
    provider,
    database,
    storedMessages: (chatId) =>
      database
        .prepare("SELECT json FROM messages WHERE chat_id = ? ORDER BY position")
        .all(chatId)
        .map(({ json }) => JSON.parse(json)),
    notesTitled: (title) => database.prepare("SELECT text FROM notes WHERE title = ?").all(title).length,
    kill: (signal) => server.kill(signal),
    /** Kills the server if it runs, and starts another at the same address. */
    async restart() {
      await server.kill();
      server = await startServer({ ...env, PORT: new URL(server.url).port }, command);
    },
  };
}

/** A chat without a page. It asks for changes as the page does, on the version that the server has now. */
export function newChat({ url, provider, storedMessages }) {
  const id = randomUUID();
  const stored = () => storedMessages(id);
  let runUrl;
  function post(add, change = {}) {
    const messages = stored();
    const last = messages.findLast(({ role }) => role !== "tool");
    const seen = [messages.length, last?.id, last?.metadata?.ending].join();
    runUrl = `${url}/api/chats/${id}/runs/${randomUUID()}`;
    return fetch(runUrl, {
      method: "POST",
      body: JSON.stringify({ seen, keep: messages.length, add, ...change }),
    });
  }
  return {
    post,
    stored,
    stop: () => fetch(`${runUrl}/stop`, { method: "POST" }),
    /** A run in which the provider gives these bodies. */
    async run(add, ...bodies) {
      const response = await post(add);
      assert.equal(response.status, 200);
      const ended = readStream(response, { throwOnError: false }).final();
      for (const body of bodies) (await provider.next()).response.end(body);
      return ended;
    },
  };
}

export const question = (text) => new UserMessage({ id: randomUUID(), text });
