// How long each peer takes over each body, as a multiple of llmweave's time.
import { parseResponse } from "llmweave";
import { inEvents, inReads, llmweave, plainLines, plainLoop, responseOf, TEXT_OF } from "./loops.mjs";
import { geometricMean, race } from "./measure.mjs";
import { hasOfficialSdk, officialSdk, vercel } from "./sdks.mjs";

export const HEADLINE_DIALECTS = ["openai-chat", "openai-responses", "anthropic"];

const reading = (read, pieces, dialect) => () => read(responseOf(pieces), dialect);

export async function raceLongStream({ name, dialect, bytes }) {
  const reads = inReads(bytes);
  const events = inEvents(bytes);
  const inLargeReads = await race(name, {
    llmweave: reading(llmweave, reads),
    loop: reading(plainLoop, reads, dialect),
    sdk: reading(officialSdk, reads, dialect),
    vercel: reading(vercel, reads, dialect),
  });
  const eventByEvent = await race(name, {
    llmweave: reading(llmweave, events),
    loop: reading(plainLoop, events, dialect),
  });
  return {
    µs: Math.round(inLargeReads.llmweave * 1000),
    loop: inLargeReads.loop / inLargeReads.llmweave,
    "loop, by event": eventByEvent.loop / eventByEvent.llmweave,
    sdk: inLargeReads.sdk / inLargeReads.llmweave,
    vercel: inLargeReads.vercel / inLargeReads.llmweave,
  };
}

/** One run reads every body on which the peer gives the same text as llmweave. */
export async function raceAll(bodies, ours, theirs) {
  const agreed = [];
  for (const body of bodies) {
    const text = await (async () => theirs(body))().catch(() => undefined);
    if (text === (await ours(body))) agreed.push(body);
  }
  if (!agreed.length) return { compared: 0 };
  const all = (read) => async () => {
    for (const body of agreed) await read(body);
  };
  const times = await race("all", { llmweave: all(ours), peer: all(theirs) });
  return { compared: agreed.length, ratio: times.peer / times.llmweave };
}

export async function raceDialect(dialect, streams) {
  const bodies = streams.map(({ bytes }) => inReads(bytes));
  const ours = (pieces) => llmweave(responseOf(pieces));
  const against = (read) => raceAll(bodies, ours, (pieces) => read(responseOf(pieces), dialect));
  const loop =
    dialect in TEXT_OF ? await against(streams[0].extension === ".sse" ? plainLoop : plainLines) : {};
  const sdk = hasOfficialSdk(dialect) ? await against(officialSdk) : {};
  return {
    streams: streams.length,
    loop: loop.ratio,
    "same text as loop": loop.compared,
    sdk: sdk.ratio,
    "same text as sdk": sdk.compared,
  };
}

/** JSON.parse gives the provider's own object and checks nothing, so this is a floor, not a rival. */
export async function raceWholeBodies(bodies) {
  const decoder = new TextDecoder();
  const times = await race("whole bodies", {
    llmweave: () => bodies.filter(({ bytes }) => parseResponse(bytes)).length,
    peer: () => bodies.filter(({ bytes }) => JSON.parse(decoder.decode(bytes))).length,
  });
  return {
    bodies: bodies.length,
    "µs each": Math.round((times.llmweave * 1000) / bodies.length),
    "JSON.parse": times.peer / times.llmweave,
  };
}

export function meansOf(rows, columns) {
  return Object.fromEntries(columns.map((column) => [column, geometricMean(rows.map((row) => row[column]))]));
}
