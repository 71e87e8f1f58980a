// A JSON answer in 16-byte deltas, whose value so far is read now and then, or at every chunk.
import { JSONParser } from "@streamparser/json";
import { createParser as createEventParser } from "eventsource-parser";
import { createParser, readStream } from "llmweave";
import { feedText, inReads, responseOf } from "./loops.mjs";
import { race, raceRow } from "./measure.mjs";
import { chatStream, sse } from "./streams.mjs";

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
  const events = createEventParser({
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

/** A tool call that writes a 100 kB file, in 16 KiB reads, whose value so far is read once a read. */
export function raceLiveArguments() {
  const file = 'const name = "naïve";\n'.repeat(4500);
  const events = JSON.stringify({ file })
    .match(/.{1,16}/gs)
    .map((text, index) => {
      const call = {
        index: 0,
        id: index ? undefined : "a",
        function: { name: index ? undefined : "write", arguments: text },
      };
      return {
        id: "c",
        object: "chat.completion.chunk",
        model: "m",
        choices: [{ index: 0, delta: { tool_calls: [call] } }],
      };
    });
  const reads = inReads(new TextEncoder().encode(sse(events)));
  return raceRow("each", 1, {
    llmweave() {
      const parser = createParser({ partialJson: true });
      let args;
      for (const read of reads) args = parser.push(read).at(-1)?.partialToolCall.args ?? args;
      parser.close();
      return args.file;
    },
    Peer() {
      const json = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
      let args;
      json.onValue = ({ value }) => {
        args = value;
      };
      const parser = createEventParser({
        onEvent: ({ data }) => json.write(JSON.parse(data).choices[0].delta.tool_calls[0].function.arguments),
      });
      const decoder = new TextDecoder();
      for (const read of reads) parser.feed(decoder.decode(read, { stream: true }));
      return args.file;
    },
  });
}
