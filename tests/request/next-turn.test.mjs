// Every answer that we have, whole and cut, goes back to its own dialect and to each of the others.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  encodeRequest,
  LlmResponse,
  messageFromJSON,
  parseResponse,
  ToolExecutionResultMessage,
  UserMessage,
} from "llmweave";
import { corpusCases, needsCorpus } from "../support/corpus.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { ACCEPTABLE_ID, DIALECTS, readHistory } from "./rules.mjs";

const question = new UserMessage("Question");
const compact = (json) => json.replace(/("(?:[^"\\]+|\\.)*")|\s+/g, "$1");
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const withoutSpace = (text) => text.replace(/\s/g, "");

function send(dialect, answer, results = []) {
  const followUp = results.length || answer.needsContinuation ? [] : [question];
  const request = encodeRequest(
    { modelName: "m", messages: [question, answer, ...results, ...followUp] },
    { dialect },
  );
  return { ...readHistory(dialect, request.body), json: request.body, warnings: request.warnings };
}

/** Thinking at the end of an answer, or as all of it, cannot go back. */
function partsToReturn({ content, dialect }) {
  const end = content.parts.findLastIndex((part) => !part.thought) + 1;
  return /anthropic|bedrock|responses/.test(dialect) || !end ? content.parts.slice(0, end) : content.parts;
}

function checkCalls(dialect, answer, sent) {
  const calls = answer.toolCalls ?? [];
  assert.deepEqual(
    // Where the API has no namespaces, a call has a name made of both.
    sent.calls.map(({ name }, index) =>
      calls[index]?.namespace && name.includes(calls[index].name) ? calls[index].name : name,
    ),
    calls.map(({ name }) => name || "unknown"),
  );
  for (const [index, call] of calls.entries()) {
    const { call: id, args, result } = sent.calls[index];
    if (dialect !== answer.dialect) assert.match(id, ACCEPTABLE_ID[dialect]);
    else if (!call.id.startsWith("call_llmw_")) assert.equal(id, call.id);
    if (call.kind === "custom") continue;
    assert.equal(result.text, `result ${index}`);
    assert.deepEqual(args, call.args ?? {});
    const isText = /openai|cohere/.test(dialect);
    const exact = isText ? inJson(call.argsText) : compact(call.argsText);
    if (Object.keys(args).length) assert.ok(sent.json.includes(exact), "arguments are exact");
  }
}

function checkOwnState(answer, { json, body }) {
  // A server's call that has no result cannot go back once the user has spoken again.
  const isAbandoned = (block) =>
    block.type === "toolUse" &&
    !answer.content.parts.some((part) => part.providerBlock?.type === "toolResult");
  const written = JSON.stringify(body);
  let place = 0;
  for (const { thoughtSignature, providerBlock: block, thought, text, citations } of partsToReturn(answer)) {
    if (thoughtSignature) {
      place = written.indexOf(inJson(thoughtSignature), place);
      assert.ok(place > 0, "signatures go back in order");
    }
    if (block && !block.incomplete && answer.dialect !== "openai-chat")
      assert.equal(json.includes(block.json), !isAbandoned(block), block.type);
    const isSigned = thoughtSignature || !/anthropic|bedrock/.test(answer.dialect);
    if (thought && text && isSigned) assert.ok(written.includes(inJson(text)), "thinking goes back");
    if (/anthropic|responses/.test(answer.dialect))
      for (const citation of citations ?? []) assert.ok(json.includes(citation.json), "citations go back");
  }
}

function checkForeignState(answer, { json, warnings }) {
  for (const { thoughtSignature, providerBlock, thought, text } of answer.content.parts) {
    if (thoughtSignature)
      assert.ok(!json.includes(`"${inJson(thoughtSignature)}"`), "a foreign signature is left out");
    if (thoughtSignature || providerBlock || (thought && text))
      assert.ok(warnings.length, "what is left out is reported");
  }
}

const MISSING_FILE = /\[A part of type \S+ was left out here[^\]]*\]/g;

/** Another API gets Anthropic's summary of the earlier messages as text. */
function wordsOf(part, isForeign) {
  if (isForeign && part.providerBlock?.type === "compaction")
    return JSON.parse(part.providerBlock.json).content;
  return part.thought ? "" : (part.text ?? part.refusal ?? part.transcript);
}

function checkWhole(first) {
  const answer = LlmResponse.fromJSON(JSON.stringify(first));
  const message = messageFromJSON(JSON.stringify(first.toChatResponse().aiMessage));
  const results = (answer.toolCalls ?? []).map(
    ({ id }, index) => new ToolExecutionResultMessage({ id, text: `result ${index}` }),
  );
  const wrapped = answer.customMetadata?.wrappedDialect;
  for (const dialect of DIALECTS) {
    const sent = send(dialect, answer, results);
    const words = answer.content.parts.map((part) => wordsOf(part, dialect !== (wrapped ?? answer.dialect)));
    assert.equal(withoutSpace(sent.said.replace(MISSING_FILE, "")), withoutSpace(words.join("")));
    checkCalls(dialect, answer, sent);
    if (dialect === (wrapped ?? answer.dialect)) {
      checkOwnState(answer, sent);
      if (!answer.needsContinuation) assert.equal(send(dialect, message, results).json, sent.json);
    } else if (dialect !== answer.dialect) checkForeignState(answer, sent);
  }
}

function checkCut(answer) {
  for (const dialect of new Set(
    [answer.dialect, "anthropic", "bedrock"].filter((name) => DIALECTS.includes(name)),
  )) {
    const { calls } = send(dialect, answer);
    assert.equal(calls.length, answer.toolCalls?.filter((call) => !call.invalid).length ?? 0);
    for (const { result, args } of calls) assert.ok(result.isError || !Object.keys(args).length);
  }
}

async function checkAll(t, cases) {
  let count = 0;
  for (const { name, bytes, status, options } of cases) {
    const read = (part) =>
      parseResponse(bytes.subarray(0, bytes.length * part), { status, ...options, thinkTags: false });
    const answer = read(1);
    if (!answer.content?.parts?.length) continue;
    count++;
    try {
      checkWhole(answer);
      for (const part of [0.3, 0.6, 0.9]) checkCut(read(part));
    } catch (error) {
      await t.test(name, () => assert.fail(error));
    }
  }
  assert.ok(count > 10, "there are answers to send");
  t.diagnostic(`${count} answers`);
}

test("the fixtures' answers go back to every dialect", (t) => checkAll(t, fixtures()));
test("the recorded answers go back to every dialect", needsCorpus, (t) => checkAll(t, corpusCases()));
