// Figures from outside this process: a cold start, Chromium, and the native library.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { launchChromium } from "../support/chromium.mjs";
import { geometricMean, median } from "./measure.mjs";

const FIRST_CALL = `
  const { parseResponse } = await import("llmweave");
  const start = performance.now();
  parseResponse('{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}');
  console.log(performance.now() - start);`;

const run = (command, ...args) => execFileSync(command, args, { encoding: "utf8" });

export function firstCallMs() {
  const times = Array.from({ length: 5 }, () =>
    Number(run(process.execPath, "--input-type=module", "-e", FIRST_CALL)),
  );
  return median(times);
}

async function raceInPage([dialect, text]) {
  const { race, inReads, inEvents, responseOf, llmweave, plainLoop } = globalThis.bench;
  const ratios = [];
  for (const cut of [inReads, inEvents]) {
    const pieces = cut(new TextEncoder().encode(text));
    const times = await race(dialect, {
      llmweave: () => llmweave(responseOf(pieces)),
      loop: () => plainLoop(responseOf(pieces), dialect),
    });
    ratios.push(times.loop / times.llmweave);
  }
  return ratios;
}

export async function raceInChromium(streams) {
  const contents = 'export * from "./loops.mjs"; export * from "./measure.mjs";';
  const bundle = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    globalName: "bench",
    write: false,
  });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle.outputFiles[0].text });
    const firstCall = await page.evaluate(async () => {
      const response = new Response('{"choices":[{"message":{"content":"Hi"}}]}');
      const start = performance.now();
      await globalThis.bench.llmweave(response);
      return performance.now() - start;
    });
    const ratios = [];
    for (const { dialect, bytes } of streams)
      ratios.push(await page.evaluate(raceInPage, [dialect, new TextDecoder().decode(bytes)]));
    const mean = (index) => geometricMean(ratios.map((pair) => pair[index]));
    return {
      [`Chromium ${browser.version()}`]: {
        loop: mean(0),
        "loop, by event": mean(1),
        "first call, ms": firstCall,
      },
    };
  } finally {
    await browser.close();
  }
}

export function runNative(streams) {
  run("cmake", "-S", ".", "-B", "build/bench", "-DCMAKE_BUILD_TYPE=Release");
  run("cmake", "--build", "build/bench", "--parallel", "2", "--target", "bench_native");
  const folder = mkdtempSync(join(tmpdir(), "llmweave-bench-"));
  try {
    const files = streams.map(({ dialect, name, bytes }) => {
      writeFileSync(join(folder, `${dialect}.${name}`), bytes);
      return `${dialect}.${name}`;
    });
    return execFileSync(join(process.cwd(), "build/bench/bench_native"), files, {
      cwd: folder,
      encoding: "utf8",
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
