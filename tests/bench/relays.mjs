// From a provider's body to a client's, one event a read.
import { createRequire } from "node:module";
import { createParser } from "eventsource-parser";
import { readStream, toResponse } from "llmweave";
import { drain, responseOf } from "./loops.mjs";
import { forEach, raceRow } from "./measure.mjs";
import { aiSdkRelay } from "./sdks.mjs";
import { ordinaryStreams } from "./streams.mjs";

const { TransformStreamSession } = createRequire(import.meta.url)("@braintrust/lingua-wasm");
const SHORTEST_RELAYED = 20;
const encoder = new TextEncoder();

/** `translate` gives the frames for an event's data, and `finish` those for the body's end. */
function relayWith(response, translate, finish) {
  const decoder = new TextDecoder();
  const reader = response.body.getReader();
  let frames = "";
  const parser = createParser({
    onEvent({ data }) {
      if (data !== "[DONE]") frames += translate(data);
    },
  });
  async function pull(controller) {
    for (frames = ""; !frames; ) {
      const { done, value } = await reader.read();
      if (done && finish) controller.enqueue(encoder.encode(finish()));
      if (done) return controller.close();
      parser.feed(decoder.decode(value, { stream: true }));
    }
    controller.enqueue(encoder.encode(frames));
  }
  return new Response(new ReadableStream({ pull }));
}

/** The relay that one writes by hand: it passes each delta on, and keeps and checks nothing. */
const byHand = (response) =>
  relayWith(response, (data) => {
    const delta = JSON.parse(data).choices?.[0]?.delta;
    return delta ? `data: ${JSON.stringify(delta)}\n\n` : "";
  });

const linguaTo = (target) => (response) => {
  const session = new TransformStreamSession(target);
  function finish() {
    const frames = session.finishSse().join("");
    session.free();
    return frames;
  }
  return relayWith(response, (data) => session.pushSse(data).join(""), finish);
};

async function raceRelay(bodies, dialect, format, peers) {
  const streams = [];
  for (const events of ordinaryStreams(bodies, dialect)) {
    const outcomes = [];
    for (const relay of Object.values(peers))
      outcomes.push(await drain(relay(responseOf(events))).catch(() => "failed"));
    if (events.length >= SHORTEST_RELAYED && !outcomes.includes("failed")) streams.push(events);
  }
  if (!streams.length) throw new Error(`There is no ${dialect} stream that all peers can relay.`);
  const relays = { llmweave: (response) => toResponse(readStream(response), { format }), ...peers };
  const contenders = Object.entries(relays).map(([who, relay]) => [
    who,
    forEach(streams, (events) => drain(relay(responseOf(events)))),
  ]);
  return raceRow("an event", streams.flat().length, Object.fromEntries(contenders));
}

export async function raceRelays(bodies) {
  return {
    "Chat to a page": await raceRelay(bodies, "openai-chat", "llmweave", {
      "By hand": byHand,
      "AI SDK": aiSdkRelay,
    }),
    "Chat to Anthropic": await raceRelay(bodies, "openai-chat", "anthropic", {
      lingua: linguaTo("anthropic"),
    }),
    "Anthropic to Chat": await raceRelay(bodies, "anthropic", "openai-chat", { lingua: linguaTo("openai") }),
  };
}
