// npm run bench -- [FOLDER] [--all] [--chart FILE]. See docs/performance.md.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { drawChart } from "./chart.mjs";
import { firstCallMs, raceInChromium, runNative } from "./elsewhere.mjs";
import { raceLiveJson } from "./live-json.mjs";
import { raceLiveArguments, raceOrdinary, raceRelays } from "./ordinary.mjs";
import { HEADLINE_DIALECTS, meansOf, raceDialect, raceLongStream, raceWholeBodies } from "./reading.mjs";
import { measureScaling, measureSnapshots } from "./scaling.mjs";
import { bodiesIn, generatedBodies } from "./streams.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { all: { type: "boolean" }, chart: { type: "string" } },
});

function show(title, rows) {
  const rounded = JSON.stringify(rows, (_, value) =>
    typeof value === "number" ? Number(value.toFixed(value < 10 ? 2 : 0)) : value,
  );
  console.log(`\n${title}`);
  console.table(JSON.parse(rounded));
}

const bodies = positionals[0] ? bodiesIn(positionals[0]) : generatedBodies();
const streams = bodies.filter(({ extension }) => extension !== ".json");
const long = streams.filter(
  ({ name, dialect }) => name.includes("-long") && HEADLINE_DIALECTS.includes(dialect),
);
if (!long.length)
  throw new Error(`No DIALECT/*-long* stream is in ${positionals[0]} for ${HEADLINE_DIALECTS.join(", ")}.`);
console.log(`Node ${process.version}, ${cpus()[0].model}. A peer's column is its time over llmweave's.`);

const ordinaryRows = {};
for (const dialect of [...HEADLINE_DIALECTS, "gemini"]) {
  if (streams.some((stream) => stream.dialect === dialect))
    ordinaryRows[dialect] = await raceOrdinary(streams, dialect);
}
const ordinary = meansOf(
  HEADLINE_DIALECTS.map((dialect) => ordinaryRows[dialect]),
  ["loop", "sdk", "vercel"],
);
show("Ordinary streams, one event a read", { ...ordinaryRows, "mean of the first three": ordinary });
show("Relaying them", { "openai-chat": await raceRelays(streams) });
show("Live arguments", { "a 100 kB file": await raceLiveArguments() });

const longRows = {};
for (const stream of long) longRows[`${stream.dialect}/${stream.name}`] = await raceLongStream(stream);
const means = meansOf(Object.values(longRows), ["loop", "loop, by event", "sdk", "vercel"]);
show("Long streams, in 16 KiB reads", { ...longRows, "geometric mean": means });
if (values.chart) {
  const ratios = {
    "eventsource-parser + JSON.parse, text only": ordinary.loop,
    "openai, @anthropic-ai/sdk": ordinary.sdk,
    "Vercel AI SDK, streamText": ordinary.vercel,
  };
  writeFileSync(values.chart, drawChart(ratios));
}

const dialectRows = {};
for (const dialect of new Set(streams.map((stream) => stream.dialect))) {
  dialectRows[dialect] = await raceDialect(
    dialect,
    streams.filter((stream) => stream.dialect === dialect),
  );
}
show("All streams, one after another", dialectRows);
const whole = bodies.filter(({ extension }) => extension === ".json");
if (whole.length) show("Whole bodies", { all: await raceWholeBodies(whole) });
console.log(`\nFirst call in a new process: ${firstCallMs().toFixed(1)} ms`);
show("Live JSON, against @streamparser/json", await raceLiveJson());

if (values.all) {
  show("Scaling", await measureScaling());
  show("snapshot() at every chunk", await measureSnapshots());
  show("Long streams in a page", await raceInChromium(long));
  console.log(`\nNative\n${runNative(long)}`);
}
