// A JSON answer in 16-byte deltas, whose value so far is read now and then, or at every chunk.
import { JSONParser } from "@streamparser/json";
import { createParser } from "eventsource-parser";
import { readStream } from "llmweave";
import { feedText, inReads, responseOf } from "./loops.mjs";
import { race } from "./measure.mjs";
import { chatStream } from "./streams.mjs";

const DELTA_BYTES = 16;
const DELTAS_A_LOOK = (16 * 1024) / DELTA_BYTES;

const SHAPES = {
  "one string": (bytes) => ({ text: "Lorem ipsum dolor si".repeat(bytes / 20) }),
  "small rows": (bytes) => ({
    rows: Array.from({ length: bytes / 100 }, (_, id) => ({
      id,
      name: `Row ${id}`,
      isActive: id % 2 === 0,
      tags: ["a", "b"],
      note: "x".repeat(26),
    })),
  }),
};

const sizeOf = (value) => (value?.text ?? value?.rows)?.length;

async function llmweave(pieces, deltasALook) {
  const stream = readStream(responseOf(pieces), { partialJson: true });
  let deltas = 0;
  for await (const chunk of stream) if (++deltas % deltasALook === 0) sizeOf(chunk.object);
  return sizeOf((await stream.final()).object);
}

/** Its value so far is changed in place, so looking at it costs nothing. */
async function streamparser(pieces) {
  const json = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
  let latest;
  json.onValue = ({ value, stack }) => {
    latest = stack[1]?.value ?? value;
  };
  const events = createParser({
    onEvent({ data }) {
      const delta = data !== "[DONE]" && JSON.parse(data).choices[0].delta.content;
      if (delta) json.write(delta);
    },
  });
  await feedText(responseOf(pieces), events.feed);
  return sizeOf(latest);
}

async function raceAt(make, bytes) {
  const deltas = JSON.stringify(make(bytes)).match(new RegExp(`.{1,${DELTA_BYTES}}`, "g"));
  const pieces = inReads(new TextEncoder().encode(chatStream(deltas)));
  return race("live JSON", {
    llmweave: () => llmweave(pieces, DELTAS_A_LOOK),
    everyChunk: () => llmweave(pieces, 1),
    peer: () => streamparser(pieces),
  });
}

export async function raceLiveJson() {
  const rows = {};
  for (const [shape, make] of Object.entries(SHAPES)) {
    const small = await raceAt(make, 100_000);
    const large = await raceAt(make, 1_000_000);
    rows[shape] = {
      "1 MB, ms": large.llmweave,
      "1 MB / 100 kB": large.llmweave / small.llmweave,
      "peer, 100 kB": small.peer / small.llmweave,
      "peer, 1 MB": large.peer / large.llmweave,
      "every chunk: 100 kB, ms": small.everyChunk,
      "1 MB": large.everyChunk,
    };
  }
  return rows;
}
