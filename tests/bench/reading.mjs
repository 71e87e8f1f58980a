// How long each peer takes to read, as a multiple of llmweave's time.
import { parseResponse } from "llmweave";
import { inReads, llmweave, plainLoop, responseOf, TEXT_OF } from "./loops.mjs";
import { forEach, geometricMean, raceRow } from "./measure.mjs";
import { OFFICIAL_SDKS } from "./sdks.mjs";
import { longStreams, ordinaryStreams } from "./streams.mjs";

/** The streams on which no reader throws, and all give one text. */
async function agreedOn(streams, readers) {
  const agreed = [];
  for (const events of streams) {
    const texts = new Set();
    for (const read of readers) texts.add(await read(responseOf(events)).catch(() => undefined));
    if (texts.size === 1 && !texts.has(undefined)) agreed.push(events);
  }
  return agreed;
}

async function raceDialect(bodies, dialect) {
  const readers = { llmweave, Loop: (response) => plainLoop(response, dialect) };
  if (OFFICIAL_SDKS[dialect]) readers["Official SDK"] = OFFICIAL_SDKS[dialect];
  const streams = await agreedOn(ordinaryStreams(bodies, dialect), Object.values(readers));
  if (!streams.length) throw new Error(`There is no ${dialect} stream that all peers can read.`);
  const contenders = Object.entries(readers).map(([who, read]) => [
    who,
    forEach(streams, (events) => read(responseOf(events))),
  ]);
  return raceRow("an event", streams.flat().length, Object.fromEntries(contenders));
}

export async function raceStreams(bodies) {
  const rows = {};
  for (const dialect of Object.keys(TEXT_OF)) rows[`\`${dialect}\``] = await raceDialect(bodies, dialect);
  const ratios = Object.values(rows).flatMap((row) => row["Official SDK"] ?? []);
  return { ...rows, "Geometric mean": { "Official SDK": geometricMean(ratios) } };
}

export function raceLongStream() {
  const [{ dialect, bytes }] = longStreams();
  const reads = inReads(bytes);
  return raceRow("each", 1, {
    llmweave: () => llmweave(responseOf(reads)),
    Peer: () => plainLoop(responseOf(reads), dialect),
  });
}

/** JSON.parse gives the provider's own object and checks nothing, so this is a floor, not a rival. */
export function raceWholeBodies(bodies) {
  const whole = bodies.filter(({ extension }) => extension === ".json");
  const decoder = new TextDecoder();
  return raceRow("each", whole.length, {
    llmweave: () => whole.filter(({ bytes }) => parseResponse(bytes)).length,
    Peer: () => whole.filter(({ bytes }) => JSON.parse(decoder.decode(bytes))).length,
  });
}
