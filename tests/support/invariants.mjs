// What must hold for every body, whatever it says.
import assert from "node:assert/strict";
import { aggregate, LlmResponse, parseResponse, readStream } from "llmweave";
import { joined, parseAll, split, stored } from "./reading.mjs";

const PROSE = ["text", "thinking", "refusal", "transcript"];

function checkTurn(chunks, response) {
  const last = chunks.at(-1);
  assert.equal(last.turnComplete, true);
  for (const member of [...PROSE, "content", "toolCalls"]) assert.equal(last[member], undefined, member);
  for (const member of ["finishKind", "finishReason", "errorCode", "interrupted", "tokenUsage"]) {
    assert.deepEqual(last[member], response[member], `the last chunk's ${member}`);
  }
  for (const [index, candidate] of (response.candidates ?? [response]).entries()) {
    const own = chunks.filter((chunk) => (chunk.candidateIndex ?? 0) === (candidate.candidateIndex ?? index));
    const parts = own.flatMap((chunk) => chunk.content?.parts ?? []);
    const ids = (candidate.toolCalls ?? []).map((call) => call.id).sort();
    const idsOf = (calls) => calls.flatMap((call) => call?.id ?? []).sort();
    for (const member of PROSE) assert.equal(joined(own, member), candidate[member] ?? "", member);
    assert.equal(joined(parts.filter((part) => !part.thought)), candidate.text ?? "");
    assert.equal(new Set(ids.filter(Boolean)).size, ids.length, "call ids are distinct");
    assert.deepEqual(idsOf(own.flatMap((chunk) => chunk.toolCalls ?? [])), ids);
    assert.deepEqual(idsOf(parts.map((part) => part.functionCall ?? part.invalidFunctionCall)), ids);
  }
  assert.deepEqual(stored(LlmResponse.fromJSON(JSON.stringify(response))), stored(response));
  assert.deepEqual(stored(aggregate(chunks.map(stored))), stored(response));
}

/** On a socket, counts and the user's words may come between turns. They begin no turn of their own. */
const isBetweenTurns = (chunks) => chunks.every((chunk) => chunk.partial && chunk.partIndex === undefined);

/** Compares `snapshot()` with `aggregate` at every `stride`-th chunk. Returns each turn's aggregate. */
export async function checkChunks(source, options, stride = 1) {
  const stream = readStream(source, { ...options, throwOnError: false });
  const turns = [];
  let chunks = [];
  for await (const chunk of stream) {
    chunks.push(chunk);
    if (chunk.partial && chunks.length % stride) continue;
    const snapshot = stream.snapshot();
    if (turns.length && !snapshot.partial && isBetweenTurns(chunks)) continue;
    assert.equal(Boolean(snapshot.partial), Boolean(chunk.partial));
    assert.deepEqual(stored(snapshot), stored(aggregate(chunks)));
    if (chunk.partial) continue;
    checkTurn(chunks, snapshot);
    turns.push(snapshot);
    chunks = [];
  }
  assert.ok(turns.length && isBetweenTurns(chunks), "every turn has a last chunk");
  assert.deepEqual(stored(await stream.final()), stored(turns.at(-1)));
  return turns;
}

/** However the bytes are cut, the chunks and the result are the same. */
export function checkSplits(bytes, options, sizes) {
  const whole = parseAll([bytes], options);
  assert.deepEqual(stored(parseResponse(bytes, options)), stored(whole.final));
  for (const size of sizes) assert.deepEqual(stored(parseAll(split(bytes, size), options)), stored(whole));
}

/** The wire's words that may finish an answer. They are found without the library's help. */
const FINISH = new RegExp(
  [
    /"(finish_?reason|stop_?reason|blockReason)": ?"\w/,
    /"done": ?true|"turnComplete"|\[DONE\]|message_stop|[eE]xception|\berror"?: ?[^ n]/,
    /interaction\.complete/,
    /response\.(completed|incomplete|failed|done)|event: ?error|"type": ?"error"/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "i",
);

/** A stream that is cut before its finish is `truncated`, and keeps the start of the answer. */
export function checkCuts(bytes, options, stride = 1) {
  const text = bytes.toString("latin1");
  const isWrapped = text.includes('{"bytes":"');
  const finishAt = isWrapped ? text.indexOf('{"bytes":"', text.length / 2) : text.search(FINISH);
  const full = aggregateOfFirstTurn(bytes, options);
  let keptBefore = 0;
  for (let length = 0; length < (finishAt < 0 ? text.trimEnd().length : finishAt); length += stride) {
    const cut = parseResponse(bytes.subarray(0, length), options);
    if (options.status === 101 && !cut.error && !cut.content) continue;
    assert.equal(cut.error?.kind, "truncated", `cut at ${length}: ${cut.error?.message}`);
    for (const member of PROSE) {
      const kept = (cut[member] ?? "").replace(/\ufffd$/, "");
      // What may be the start of a tag is text once nothing can follow it.
      if (!options.thinkTags) assert.ok((full[member] ?? "").startsWith(kept), `${member} at ${length}`);
    }
    const count = cut.toolCalls?.length ?? 0;
    assert.ok(count >= keptBefore, `a call is lost at ${length}`);
    keptBefore = count;
  }
}

function aggregateOfFirstTurn(bytes, options) {
  const { chunks } = parseAll([bytes], options);
  return aggregate(chunks.slice(0, chunks.findIndex((chunk) => !chunk.partial) + 1));
}
