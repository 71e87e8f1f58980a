#!/usr/bin/env node
import { once } from "node:events";
import { fstatSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { parseArgs } from "node:util";
import { type Dialect, type LlmResponse, type LlmStream, readStream } from "../index.js";
import { DIALECTS } from "../model/types.js";
import { Capture } from "./capture.js";
import { describeError, summarise } from "./report.js";
import { serve } from "./serve/server.js";
import { readTagOptions } from "./tag-options.js";
import { escapeAsOneLine, escapeControls } from "./terminal.js";

const HELP = `Usage: llmweave [options] [FILE]
       curl -N ... | llmweave [options]
       llmweave serve --help

Prints an LLM API's answer as it arrives, then its tool calls, finish and usage.
It reads standard input if FILE is absent or "-", and understands curl -i.
If the input holds several responses, it prints each.

  --json             print each final response as JSON
  --chunks           print each chunk as a line of JSON
  --dialect NAME     instead of detecting it: ${DIALECTS.slice(0, 2).join(", ")},
                     ${DIALECTS.slice(2, 7).join(", ")},
                     ${DIALECTS.slice(7).join(", ")}
  --status CODE      the HTTP status that came with the body
  --think-tags       treat text in <think> tags, and the like, as thinking
  --think-tags=open  the same, for an answer that starts inside its thinking
  --tool-tags        treat markup for a tool call, in the text, as a call
  --tool-tags=FILE   the same, only for the tool specifications in a JSON file
  -h, --help         print this

Exit status: 0 for an answer, 1 for an error in a response, 2 for wrong use.
`;

const enum Exit {
  failedResponse = 1,
  wrongUse = 2,
}

async function print(text: string): Promise<void> {
  if (text && !process.stdout.write(text)) await once(process.stdout, "drain");
}

function complain(message: string, status: Exit): void {
  process.stderr.write(`llmweave: ${escapeAsOneLine(message)}\n`);
  process.exitCode = status;
}

function noteError(ending: LlmResponse): void {
  if (ending.error) complain(describeError(ending), Exit.failedResponse);
}

async function printChunks(stream: LlmStream): Promise<void> {
  for await (const chunk of stream) {
    await print(`${escapeControls(JSON.stringify(chunk))}\n`);
    noteError(chunk);
  }
}

async function printResponse(stream: LlmStream): Promise<void> {
  for await (const turn of stream.turns()) noteError(turn);
  await print(`${escapeControls(JSON.stringify(await stream.final(), null, 2))}\n`);
}

async function printAnswer(stream: LlmStream): Promise<void> {
  let isLineOpen = false;
  let heldReturn = "";
  for await (const chunk of stream) {
    const delta = chunk.candidateIndex ? undefined : (chunk.text ?? chunk.refusal ?? chunk.transcript);
    if (delta) {
      // A carriage return is harmless before a line feed, which may be in the next chunk.
      const text = heldReturn + delta;
      heldReturn = text.endsWith("\r") ? "\r" : "";
      isLineOpen = !text.endsWith("\n");
      await print(escapeControls(text.replace(/\r(?=\n|$)/g, "")));
    }
    if (chunk.partial) continue;
    await print(`${isLineOpen ? "\n" : ""}${summarise(stream.snapshot())}`);
    isLineOpen = false;
    noteError(chunk);
  }
}

async function read(all: string[]): Promise<void> {
  const { args, tags } = await readTagOptions(all);
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      json: { type: "boolean" },
      chunks: { type: "boolean" },
      dialect: { type: "string" },
      status: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  const [file, ...extra] = positionals;
  if (values.help) return print(HELP);
  if (!file && process.stdin.isTTY) throw new Error("Name a file, or pipe a response in. See --help.");
  if (extra.length) throw new Error("Name one file at a time.");
  if (values.json && values.chunks) throw new Error("Choose one of --json and --chunks.");
  if (values.status !== undefined && !/^[1-5]\d\d$/.test(values.status)) {
    throw new Error(`--status takes an HTTP status such as 429; got "${values.status}".`);
  }
  if (values.dialect !== undefined && !DIALECTS.includes(values.dialect as Dialect)) {
    throw new Error(`Unknown dialect "${values.dialect}"; use one of ${DIALECTS.join(", ")}.`);
  }

  const input = file && file !== "-" ? (await open(file)).createReadStream() : process.stdin;
  const capture = new Capture(input, (file && file !== "-" ? statSync(file) : fstatSync(0)).isFile());
  let ending: LlmResponse | undefined;
  do {
    const { body, status, headers } = await capture.nextResponse();
    const stream = readStream(body, {
      dialect: values.dialect as Dialect | undefined,
      status: values.status ? Number(values.status) : status,
      headers,
      ...tags,
      throwOnError: false,
    });
    if (values.chunks) await printChunks(stream);
    else if (values.json) await printResponse(stream);
    else await printAnswer(stream);
    ending = await stream.final();
    const advice = capture.adviceOn(ending);
    if (advice) complain(advice, Exit.failedResponse);
  } while (await capture.hasResponseAfter(ending));
  input.destroy();
}

// Whoever closed the pipe, as `head` does, has all that they wanted.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") complain(error.message, Exit.wrongUse);
  process.exit();
});

const args = process.argv.slice(2);
const command = args[0] === "serve" ? serve(args.slice(1)) : read(args);
command.catch((error: Error) => complain(error.message, Exit.wrongUse));
