import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { readStream } from "llmweave";
import { callEvent, chatEvent, plain, relay, sse } from "./support.mjs";

function start(t, command, ...args) {
  const child = spawn(command, args, { cwd: tmpdir() });
  t.after(() => child.kill("SIGKILL"));
  return child;
}

const startExample = (t, name, ...args) =>
  start(
    t,
    process.execPath,
    fileURLToPath(new URL(`../../examples/resume/${name}.mjs`, import.meta.url)),
    ...args,
  );

async function lineOf(child, pattern) {
  await once(child, "spawn");
  for await (const line of createInterface(child.stdout)) if (pattern.test(line)) return line;
  assert.fail(`${child.spawnargs.join(" ")} ended early: ${await text(child.stderr)}`);
}

async function startRedis(t) {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  await lineOf(
    start(t, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""),
    /Ready to accept/,
  );
  return `redis://127.0.0.1:${port}`;
}

test("an answer is finished by another process when its server is killed", { timeout: 60_000 }, async (t) => {
  const redis = await startRedis(t);
  const servers = [startExample(t, "serve", redis), startExample(t, "serve", redis)];
  const urls = await Promise.all(servers.map((server) => lineOf(server, /^http/)));
  const reader = startExample(t, "read", "a1", ...urls);
  const [notes, exit] = [text(reader.stderr), once(reader, "close")];
  const stored = text(startExample(t, "produce", redis, "a1").stdout);

  let printed = "";
  for await (const piece of reader.stdout.setEncoding("utf8")) {
    printed += piece;
    if (printed.length > 40) servers[0].kill("SIGKILL");
  }
  const final = JSON.parse(await stored);
  assert.deepEqual(await exit, [0, null]);
  assert.match(await notes, new RegExp(`^\\[resuming after frame \\d+ at ${urls[1]}\\]\n$`));
  assert.equal(printed, final.thinking + final.text + final.toolCalls[0].argsText);
  assert.deepEqual(plain(await readStream(fetch(`${urls[1]}/a1`)).final()), final);
  assert.equal((await fetch(`${urls[1]}/a1`, { headers: { "last-event-id": "$" } })).status, 400);
});

test("wherever the connection drops, nothing is lost or repeated", async () => {
  const bytes = sse(chatEvent({ content: "é" }), callEvent(0, "a", "f", "{ }"), chatEvent({}, "stop"));
  const { response, stream } = relay({ bytes });
  const frames = (await response.text()).split(/(?<=\n\n)/);
  const body = Buffer.from(frames.join(""));
  const expected = plain(await stream.final());
  const resumes = [];
  for (let cut = Buffer.byteLength(frames[0]); cut < body.length; cut++) {
    // Some servers honour Last-Event-ID, and some start again.
    const rest = (lastEventId) => frames.slice(cut % 2 ? Number(lastEventId) : 0).join("");
    const far = readStream(({ attempt, lastEventId }) =>
      attempt ? rest(lastEventId) : body.subarray(0, cut),
    );
    resumes.push(far.final().then((final) => assert.deepEqual(plain(final), expected, `cut at ${cut}`)));
  }
  await Promise.all(resumes);
});
