// The traffic that users have: streams of under 500 events, which arrive one event a read.
import { JSONParser } from "@streamparser/json";
import { createParser as createEventParser } from "eventsource-parser";
import { createParser, readStream, toResponse } from "llmweave";
import { inEvents, inReads, llmweave, plainLoop, responseOf } from "./loops.mjs";
import { race } from "./measure.mjs";
import { raceAll } from "./reading.mjs";
import { officialSdk, vercel, vercelRelay } from "./sdks.mjs";
import { sse } from "./streams.mjs";

const LONG_STREAM = 500;
const SHORTEST_RELAYED = 20;
const encoder = new TextEncoder();

function ordinaryStreams(streams, dialect) {
  const own = streams.filter((stream) => stream.dialect === dialect && stream.extension === ".sse");
  return own.map(({ bytes }) => inEvents(bytes)).filter((events) => events.length < LONG_STREAM);
}

export async function raceOrdinary(streams, dialect) {
  const bodies = ordinaryStreams(streams, dialect);
  const against = (read) =>
    raceAll(
      bodies,
      (events) => llmweave(responseOf(events)),
      (events) => read(responseOf(events), dialect),
    );
  const loop = await against(plainLoop);
  return {
    streams: bodies.length,
    loop: loop.ratio,
    sdk: (await against(officialSdk)).ratio,
    vercel: dialect === "gemini" ? undefined : (await against(vercel)).ratio,
  };
}

/** The relay that one writes by hand: it passes each delta on, and keeps and checks nothing. */
function plainRelay(response) {
  const decoder = new TextDecoder();
  const reader = response.body.getReader();
  let frames = "";
  const parser = createEventParser({
    onEvent({ data }) {
      const delta = data !== "[DONE]" && JSON.parse(data).choices?.[0]?.delta;
      if (delta) frames += sse([delta]);
    },
  });
  async function pull(controller) {
    for (frames = ""; !frames; ) {
      const { done, value } = await reader.read();
      if (done) return controller.close();
      parser.feed(decoder.decode(value, { stream: true }));
    }
    controller.enqueue(encoder.encode(frames));
  }
  return new Response(new ReadableStream({ pull }));
}

export async function raceRelays(streams) {
  const bodies = ordinaryStreams(streams, "openai-chat").filter(
    (events) => events.length >= SHORTEST_RELAYED,
  );
  const all = (relay) => async () => {
    for (const events of bodies) {
      const reader = relay(responseOf(events)).body.getReader();
      while (!(await reader.read()).done);
    }
  };
  const times = await race("relays", {
    llmweave: all((response) => toResponse(readStream(response))),
    plain: all(plainRelay),
    vercel: all(vercelRelay),
  });
  return {
    streams: bodies.length,
    "by hand": times.plain / times.llmweave,
    vercel: times.vercel / times.llmweave,
  };
}

/** A tool call that writes a 100 kB file, in 16 KiB reads, whose value so far is read once a read. */
export async function raceLiveArguments() {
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
  const reads = inReads(encoder.encode(sse(events)));
  const times = await race("live arguments", {
    llmweave() {
      const parser = createParser({ partialJson: true });
      let args;
      for (const read of reads) args = parser.push(read).at(-1)?.partialToolCall.args ?? args;
      parser.close();
      return args.file;
    },
    peer() {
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
  return { "@streamparser/json": times.peer / times.llmweave };
}
