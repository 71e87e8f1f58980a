// Ten times as much of each thing should take about ten times as long.
import { readStream } from "llmweave";
import { inReads, llmweave, responseOf } from "./loops.mjs";
import { race } from "./measure.mjs";
import { chatStream, sse } from "./streams.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const chat = (deltas) => `${sse(deltas.map((delta) => ({ choices: [{ delta }] })))}data: [DONE]\n\n`;

const SUBJECTS = {
  deltas: [20_000, (count) => chatStream(times(count, () => " word"))],
  "tool calls": [
    2000,
    (count) =>
      chat(
        times(count, (index) => ({
          tool_calls: [{ index, id: `call_${index}`, function: { name: "f", arguments: "{}" } }],
        })),
      ),
  ],
  parts: [
    2000,
    (count) => chat(times(count, (index) => ({ [index % 2 ? "content" : "reasoning_content"]: "word" }))),
  ],
  citations: [
    2000,
    (count) =>
      chat(
        times(count, (index) => ({
          content: "é.",
          annotations: [
            { url: `https://example.com/${index}`, start_index: index * 2, end_index: index * 2 + 1 },
          ],
        })),
      ),
  ],
  "image bytes": [
    3_000_000,
    (count) =>
      sse([
        {
          candidates: [
            {
              content: { parts: [{ inlineData: { mimeType: "image/png", data: "A".repeat(count) } }] },
              finishReason: "STOP",
            },
          ],
        },
      ]),
  ],
};

export async function measureScaling() {
  const rows = {};
  for (const [subject, [count, make]] of Object.entries(SUBJECTS)) {
    const time = async (size) => {
      const pieces = inReads(new TextEncoder().encode(make(size)));
      return (await race(subject, { llmweave: () => llmweave(responseOf(pieces)) })).llmweave;
    };
    const [few, many] = [await time(count), await time(count * 10)];
    rows[subject] = { count: count * 10, ms: many, "against a tenth": many / few };
  }
  return rows;
}

export async function measureSnapshots() {
  const time = async (count) => {
    const pieces = inReads(new TextEncoder().encode(chatStream(times(count, () => " word"))));
    async function watch() {
      const stream = readStream(responseOf(pieces));
      let length = 0;
      for await (const _ of stream) length = stream.snapshot().text.length;
      return length;
    }
    return (await race("snapshots", { llmweave: watch })).llmweave;
  };
  const [few, many] = [await time(2000), await time(20_000)];
  return { "deltas, with `snapshot()` at each": { count: 20_000, ms: many, "against a tenth": many / few } };
}
