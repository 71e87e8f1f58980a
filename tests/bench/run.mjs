// npm run bench -- [FOLDER] [--only WORD] [--runs 3] [--all]. See docs/performance.md.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { firstCallMs, raceInChromium, runNative } from "./elsewhere.mjs";
import { raceLiveArguments, raceLiveJson } from "./live-json.mjs";
import { raceLongStream, raceStreams, raceWholeBodies } from "./reading.mjs";
import { raceRelays } from "./relays.mjs";
import { raceRequests } from "./requests.mjs";
import { measureScaling, measureSnapshots } from "./scaling.mjs";
import { measureServers } from "./sockets.mjs";
import { bodiesIn, generatedBodies, longStreams } from "./streams.mjs";
import { tableOf } from "./table.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    runs: { type: "string", default: "3" },
    all: { type: "boolean" },
    "as-json": { type: "boolean" },
  },
});
const bodies = positionals[0] ? bodiesIn(positionals[0]) : generatedBodies();

const TABLES = {
  "Reading streams": () => raceStreams(bodies),
  "Other reading": async () => ({
    "Whole bodies, against `JSON.parse`": await raceWholeBodies(bodies),
    "1,000 events in 16 KiB reads, against the loop": await raceLongStream(),
    "A call's 100 kB of arguments, live, against `@streamparser/json`": await raceLiveArguments(),
    "The first call in a process": { "µs each": firstCallMs() * 1000 },
  }),
  Relays: () => raceRelays(bodies),
  Requests: raceRequests,
  "Over sockets": measureServers,
  ...(values.all && {
    "Live JSON": raceLiveJson,
    Scaling: async () => ({ ...(await measureScaling()), ...(await measureSnapshots()) }),
    "Long streams in a page": () => raceInChromium(longStreams()),
  }),
};
const titles = Object.keys(TABLES).filter((title) => title.toLowerCase().includes(values.only.toLowerCase()));

async function measure() {
  const tables = {};
  for (const title of titles) tables[title] = await TABLES[title]();
  console.log(JSON.stringify(tables));
}

/** What the compiler has made of the code differs between processes, so each run has its own. */
function measureInNewProcess(_, index) {
  console.error(`Run ${index + 1} of ${values.runs}`);
  const args = [fileURLToPath(import.meta.url), ...process.argv.slice(2), "--as-json"];
  const output = execFileSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(output.trim().split("\n").at(-1));
}

function report() {
  if (!titles.length) throw new Error(`--only takes a word of: ${Object.keys(TABLES).join(", ")}.`);
  if (!/^[1-9]\d*$/.test(values.runs)) throw new Error("--runs takes a whole number from 1.");
  const runs = Array.from({ length: Number(values.runs) }, measureInNewProcess);
  console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0].model}.`);
  console.log("A peer's column is its time over llmweave's. Each figure is a median, with its range.");
  for (const title of titles) console.log(`\n## ${title}\n\n${tableOf(runs.map((run) => run[title]))}`);
  if (values.all) console.log(`\n## Native\n\n${runNative(longStreams())}`);
}

await (values["as-json"] ? measure() : report());
