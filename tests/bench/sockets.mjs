// What a user would feel: `llmweave serve` between a client and a provider, on loopback sockets.
import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI } from "../cli/run.mjs";
import { agentRequest } from "./agent-request.mjs";
import { inEvents } from "./loops.mjs";
import { median } from "./measure.mjs";
import { chatStream } from "./streams.mjs";

const KEY = "bench";
const BODY = agentRequest(5e4);
const FIRST_TOKEN = "Well";
const LAST_TOKEN = "Goodbye";
const ANSWER = Buffer.from(chatStream([FIRST_TOKEN, ...Array(18).fill(" word"), LAST_TOKEN]));
const [ROLE, ...EVENTS] = inEvents(ANSWER);

/** These also warm the server up. */
const REQUESTS_FOR_MEMORY = 10_000;
const STREAMS_FOR_MEMORY = 16;

/** Each stream asks again when it has its answer, whose events come `gapMs` apart. */
const LOADS = {
  "1 stream": { streams: 1, requests: 50, gapMs: 1 },
  "200 streams": { streams: 200, requests: 600, gapMs: 80 },
};

async function startProvider() {
  const provider = { gapMs: 0 };
  const server = createServer(async (incoming, outgoing) => {
    await once(incoming.resume(), "end");
    outgoing.writeHead(200, { "content-type": "text/event-stream" });
    if (!provider.gapMs) return outgoing.end(ANSWER);
    outgoing.write(ROLE);
    for (const event of EVENTS.slice(0, -1)) {
      outgoing.write(event);
      await sleep(provider.gapMs);
    }
    outgoing.end(EVENTS.at(-1));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  provider.url = `http://127.0.0.1:${server.address().port}`;
  provider.stop = () => server.close().closeAllConnections();
  return provider;
}

/** The script prints its URL first. */
async function startServer(script, args) {
  const child = fork(script, args, {
    execArgv: ["--import", new URL("report-usage.mjs", import.meta.url).href],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const [output] = await once(child.stdout, "data");
  async function usage() {
    child.send("usage");
    return (await once(child, "message"))[0];
  }
  return { url: /http:\/\/[\d.:]+/.exec(output)[0], usage, stop: () => child.disconnect() };
}

/** Reads one answer to its end, and gives the milliseconds until its first token. */
async function ask(url, agent) {
  const start = performance.now();
  const headers = { "content-type": "application/json", "x-api-key": KEY };
  const [answer] = await once(
    request(`${url}/v1/messages`, { method: "POST", headers, agent }).end(BODY),
    "response",
  );
  let text = "";
  let firstTokenMs;
  answer.on("data", (piece) => {
    text += piece;
    if (firstTokenMs === undefined && text.includes(FIRST_TOKEN)) firstTokenMs = performance.now() - start;
  });
  await once(answer, "end");
  if (!text.includes(LAST_TOKEN)) throw new Error(`The answer is not whole: ${text.slice(-300)}`);
  return firstTokenMs;
}

/** Gives the median time to the first token. The streams' starts are spread over one answer's time. */
async function load(url, provider, { streams, requests, gapMs }) {
  const agent = new Agent({ keepAlive: true });
  const times = [];
  provider.gapMs = gapMs;
  async function keepAsking(_, index) {
    await sleep((index / streams) * gapMs * EVENTS.length);
    for (let count = 0; count < requests / streams; count++) times.push(await ask(url, agent));
  }
  await Promise.all(Array.from({ length: streams }, keepAsking));
  agent.destroy();
  return median(times);
}

async function measureServer(server, provider, directMs) {
  const row = {};
  await load(server.url, provider, { streams: STREAMS_FOR_MEMORY, requests: REQUESTS_FOR_MEMORY, gapMs: 0 });
  const { bytes } = await server.usage();
  for (const [name, settings] of Object.entries(LOADS)) {
    const before = await server.usage();
    const firstTokenMs = await load(server.url, provider, settings);
    row[`CPU for a request, ${name}, ms`] = ((await server.usage()).cpuMs - before.cpuMs) / settings.requests;
    row[`Added to the first token, ${name}, ms`] = firstTokenMs - directMs[name];
  }
  server.stop();
  return { ...row, "Resident memory after 10,000 requests, MB": bytes / 1e6 };
}

export async function measureServers() {
  const provider = await startProvider();
  const directMs = {};
  await load(provider.url, provider, { streams: STREAMS_FOR_MEMORY, requests: 2000, gapMs: 0 });
  for (const [name, settings] of Object.entries(LOADS))
    directMs[name] = await load(provider.url, provider, settings);

  const flags = `serve --dialect openai-chat --model m --base-url ${provider.url} --port 0 --key ${KEY}`;
  const ours = await measureServer(await startServer(CLI, flags.split(" ")), provider, directMs);
  const pipe = await startServer(new URL("pipe-proxy.mjs", import.meta.url), [provider.url]);
  const piped = await measureServer(pipe, provider, directMs);
  provider.stop();
  return Object.fromEntries(
    Object.keys(ours).map((row) => [row, { "`llmweave serve`": ours[row], "A pipe": piped[row] }]),
  );
}
