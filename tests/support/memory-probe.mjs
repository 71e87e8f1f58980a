// Run by tests/read/memory.test.mjs, with --expose-gc: `memory-probe.mjs SCENARIO COUNT` prints figures as JSON.
import { createParser, parseResponse, readStream } from "llmweave";
import { channel, settle } from "./channel.mjs";
import { fixtures } from "./fixtures.mjs";
import { chat, gemini, overloaded, sse } from "./wire.mjs";

const instances = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    instances.push(new WeakRef(this.exports.memory));
  }
};

async function measure() {
  // Finalizers and weak references need a turn of the event loop after a collection.
  for (let i = 0; i < 3; i++) {
    await settle();
    globalThis.gc();
  }
  const wasm = instances.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0), 0);
  return { wasm, heap: process.memoryUsage().heapUsed, instances: instances.length };
}

const bodies = fixtures().map(({ bytes }) => bytes);
const START = chat.texts('{"a":"', "b", "c") + sse(chat.call(0, "a", "f", '{"a":'));
const quietly = { throwOnError: false, partialJson: true };
const { signal } = new AbortController();

function* unfinished() {
  yield START;
  throw new Error("Reset.");
}

const ENDINGS = [
  (round) => readStream(bodies[round % bodies.length], { ...quietly, signal }).final(),
  (round) => parseResponse(bodies[round % bodies.length].subarray(0, round % 900), quietly),
  () => readStream(START + sse(overloaded), quietly).final(),
  () => readStream(unfinished(), quietly).final(),
  () => readStream(START, { ...quietly, limits: { maxParts: 1 } }).final(),
  () => readStream([START, 7]).final().catch(Boolean),
  async () => {
    for await (const _ of readStream(unfinished(), { signal })) break;
  },
  async () => {
    const stream = readStream(unfinished(), { idleTimeoutMs: 60_000, coalesceMs: 60_000 });
    for await (const _ of stream) stream.cancel();
  },
  () => {
    const parser = createParser(quietly);
    parser.push(START);
    parser.close();
  },
];

async function open(count) {
  const streams = [];
  for (let i = 0; i < count; i++) {
    const stream = readStream(channel(chat.texts("a", "b"), sse(chat.usage(1, 2)), 'data: {"choi').body);
    stream.final();
    streams.push(stream);
  }
  await settle();
  return streams;
}

const SCENARIOS = {
  async open(count) {
    parseResponse("");
    const before = await measure();
    const streams = await open(count);
    const after = await measure();
    return { before, after, reading: streams.filter((stream) => stream.snapshot().text === "ab").length };
  },

  async endings(count) {
    // Holding a stream open keeps a grown instance from being dropped, which would hide a leak.
    const [witness] = await open(1);
    const run = async (streams) => {
      for (let i = 0; i < streams; i++) await ENDINGS[i % ENDINGS.length](Math.floor(i / ENDINGS.length));
      return measure();
    };
    const figures = { before: await run(3000), after: await run(count) };
    witness.cancel();
    return figures;
  },

  async abandoned(count) {
    await open(count);
    const before = await measure();
    for (let round = 0; round < 4; round++) {
      await open(count);
      await measure();
    }
    return { before, after: await measure() };
  },

  async crowded(mebibytes) {
    const parser = createParser({ limits: { maxContentBytes: Infinity } });
    const piece = Buffer.from(chat.texts("x".repeat(2 ** 20)));
    for (let i = 0; i < mebibytes; i++) parser.push(piece);
    const { text } = parseResponse(chat.answer("new"));
    return { after: await measure(), texts: [text, parser.push(chat.texts("old"))[0].text] };
  },

  async image(bytes) {
    const read = async () => {
      const body = Buffer.from(sse(gemini([{ inlineData: { data: "A".repeat(bytes) } }], "STOP")));
      function* pieces() {
        for (let at = 0; at < body.length; at += 2 ** 14) yield body.subarray(at, at + 2 ** 14);
      }
      const stream = readStream(pieces());
      return { stream, length: (await stream.final()).content.parts[0].inlineData.data.length };
    };
    const { stream, length } = await read();
    const after = await measure();
    return { after, length, finishKind: stream.snapshot().finishKind };
  },
};

const [scenario, count] = process.argv.slice(2);
console.log(JSON.stringify(await SCENARIOS[scenario](Number(count))));
