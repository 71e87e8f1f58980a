// AG-UI's own client, which checks each event and their order, against a handler.
import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { runnableCalls, toResponse } from "../../dist/index.js";
import {
  assertAnswersComeBack,
  calling,
  DONE,
  FOUND,
  MCP_CALL,
  MCP_REQUEST,
  PAGES,
  responseOf,
  resultsIn,
  SEARCH,
  saying,
  serverOf,
  streamOf,
  thinking,
  turn,
} from "../gateway/page-support.mjs";
import { callEvent, hasOneTurn, manualSource, publicMessage } from "../relay/support.mjs";
import { UNRUNNABLE } from "../relay/unrunnable.mjs";
import { runOf } from "../run/support.mjs";
import { fixtures } from "../support/fixtures.mjs";
import { gemini, responses, sse } from "../support/wire.mjs";

const format = "ag-ui";
const say = (agent, content) => agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
const ofRole = (agent, wanted) => agent.messages.filter(({ role }) => role === wanted);
const joined = (agent, role) =>
  ofRole(agent, role)
    .map(({ content = "" }) => content)
    .join("");
const callsOf = (agent) => agent.messages.flatMap(({ toolCalls = [] }) => toolCalls);
const answering = (agent, entry) => ({
  resume: agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, ...entry })),
});
const deciding = (agent, approved) => answering(agent, { status: "resolved", payload: { approved } });

function agentOf({ fetch }) {
  const agent = new HttpAgent({ url: "http://127.0.0.1/chat", threadId: "thread", fetch });
  say(agent, "Hi");
  return agent;
}

const agentReading = (stream) => agentOf({ fetch: async () => toResponse(stream, { format }) });

/** Gives the events. The client only warns of a member that it does not know, or of an id that it cannot find. */
async function run(agent, parameters) {
  const events = [];
  const warn = test.mock.method(console, "warn", () => {});
  await agent
    .runAgent(parameters, { onEvent: ({ event }) => void events.push(event) })
    .finally(() => warn.mock.restore());
  assert.deepEqual(
    warn.mock.calls.map((call) => call.arguments),
    [],
  );
  return events;
}

function paying() {
  const paid = [];
  return { paid, pay: { name: "pay", needsApproval: true, execute: (args) => `Paid ${paid.push(args)}.` } };
}

test("the client reads every fixture", async () => {
  for (const item of fixtures()) {
    const agent = agentReading(streamOf(item));
    const events = await run(agent);
    if (!hasOneTurn(item)) continue;
    const final = await streamOf({ ...item, options: { ...item.options, throwOnError: false } }).final();
    assert.deepEqual(
      {
        text: joined(agent, "assistant"),
        thinking: joined(agent, "reasoning"),
        calls: callsOf(agent).flatMap((call) =>
          call.metadata?.llmweave.providerExecuted ? [] : call.function.name,
        ),
        files: ofRole(agent, "activity").flatMap(({ content }) => content.data ?? []),
        error: [events.at(-1).code, events.at(-1).message],
        tokens: events.at(-1).usage?.[0].outputTokens,
      },
      {
        text: (final.text ?? "") + (final.refusal ?? "") + (final.transcript ?? ""),
        thinking: final.thinking ?? "",
        calls: runnableCalls(final).map(({ name }) => name),
        files: (final.content?.parts ?? []).flatMap(({ inlineData }) => inlineData?.data ?? []),
        error: [final.error?.kind, final.error && publicMessage(final.error)],
        tokens: final.tokenUsage?.outputTokenCount,
      },
      item.name,
    );
  }
});

test("every fixture comes back from the client as its provider gave it", () =>
  assertAnswersComeBack(format, async (response) => {
    const agent = agentOf({ fetch: async () => response });
    await run(agent);
    return agent.messages;
  }));

test("the client is shown no call that may not run", async () => {
  for (const [name, bytes] of Object.entries(UNRUNNABLE)) {
    const agent = agentReading(streamOf({ bytes }));
    await run(agent);
    assert.deepEqual(callsOf(agent), [], name);
  }
});

test("a run that the server stops is cancelled", async () => {
  const source = manualSource();
  const stream = streamOf({ bytes: source.body });
  source.send(callEvent(0, "a", "f", "{}"));
  const agent = agentReading(stream);
  agent.subscribe({ onRunStartedEvent: () => void stream.cancel() });
  assert.deepEqual([(await run(agent)).at(-1).outcome, callsOf(agent)], [{ type: "cancelled" }, []]);
});

test("a run has the request's ids, and the tools that the client declares", async () => {
  const server = serverOf(format, [turn(calling("a", "zoom", { by: 2 }))]);
  const agent = agentOf(server);
  const parameters = { type: "object", properties: { by: { type: "number" } } };
  const events = await run(agent, {
    runId: "run",
    tools: [{ name: "zoom", description: "Zooms.", parameters }],
  });
  for (const { threadId, runId } of [events[0], events.at(-1)])
    assert.deepEqual([threadId, runId], ["thread", "run"]);
  assert.deepEqual(server.sent[0].tools, [{ name: "zoom", description: "Zooms.", input_schema: parameters }]);
  assert.deepEqual(callsOf(agent)[0].function, { name: "zoom", arguments: '{"by":2}' });
});

test("a run's events set the client's state, or are custom events", async () => {
  const agent = agentReading(
    runOf([
      { event: "STATE_SNAPSHOT", data: { steps: [] } },
      { event: "STATE_DELTA", data: [{ op: "add", path: "/steps/-", value: "read" }] },
      { event: "progress", data: 1 },
      DONE,
    ]),
  );
  const events = await run(agent);
  assert.deepEqual(
    [agent.state, events[3]],
    [{ steps: ["read"] }, { type: "CUSTOM", name: "progress", value: 1 }],
  );
});

test("a provider that repeats a call's id gets each call approved and answered apart", async () => {
  const { paid, pay } = paying();
  const server = serverOf(
    format,
    [...[1, 2].map((n) => turn(calling("a", "pay", { n }))), DONE, DONE],
    [pay],
  );
  const agent = agentOf(server);
  await run(agent);
  await run(agent, deciding(agent, true));
  assert.equal(agent.pendingInterrupts[0].toolCallId, callsOf(agent)[1].id);
  await run(agent, deciding(agent, true));
  say(agent, "More");
  await run(agent);
  assert.deepEqual(paid, [{ n: 1 }, { n: 2 }]);
  assert.deepEqual(server.sent[3].messages.slice(0, 5), server.sent[2].messages);
});

test("a cancelled interrupt is a denial, also if the user has written again", async () => {
  const { paid, pay } = paying();
  const server = serverOf(format, [turn(calling("a", "pay")), DONE, DONE], [pay]);
  const agent = agentOf(server);
  await run(agent);
  say(agent, "Forget it.");
  await run(agent, answering(agent, { status: "cancelled" }));
  say(agent, "More");
  await run(agent);
  assert.deepEqual([paid, resultsIn(server.sent[1])], [[], [["The user declined this call.", true]]]);
  assert.deepEqual(server.sent[2].messages.slice(0, 3), server.sent[1].messages);
});

test("after a run that failed, the same answer to its interrupt goes on from the result", async () => {
  const { paid, pay } = paying();
  const server = serverOf(
    format,
    [turn(calling("a", "pay")), new Response("", { status: 529 }), DONE],
    [pay],
  );
  const agent = agentOf(server);
  await run(agent);
  const decision = deciding(agent, true);
  assert.equal((await run(agent, decision)).at(-1).code, "overloaded");
  await run(agent, decision);
  assert.deepEqual([paid.length, resultsIn(server.sent[2])], [1, [["Paid 1.", false]]]);
});

test("a turn whose signed call was invalid, and so not shown, is still one that Gemini takes", async () => {
  const calls = [
    { functionCall: { id: "a", name: "made_up", args: {} }, thoughtSignature: "QQ==" },
    { functionCall: { id: "b", name: "ask", args: {} } },
  ];
  const replies = [calls, [{ text: "Done." }]].map((parts) => sse(gemini(parts, "STOP")));
  const server = serverOf(format, replies, [{ name: "ask" }], "gemini");
  const agent = agentOf(server);
  await run(agent);
  agent.addMessage({ id: "result", role: "tool", toolCallId: "b", content: "Yes." });
  await run(agent);
  assert.deepEqual(
    server.sent[1].contents[1].parts.map((part) => [part.functionCall.name, part.thoughtSignature]),
    [["ask", "skip_thought_signature_validator"]],
  );
});

test("a provider's search is an activity, and goes back between its signed thinking", async () => {
  const blocks = [
    thinking("One.", "S1"),
    saying("Wait."),
    SEARCH,
    FOUND,
    thinking("Two.", "S2"),
    calling("a", "f"),
  ];
  const server = serverOf(format, [turn(...blocks), DONE, DONE], [{ name: "f", execute: () => "A" }]);
  const agent = agentOf(server);
  await run(agent);
  assert.deepEqual(ofRole(agent, "activity")[0].content, {
    name: "web_search",
    input: { query: "ash" },
    output: PAGES,
  });
  say(agent, "More");
  await run(agent);
  assert.deepEqual(server.sent[2].messages.slice(0, 3), server.sent[1].messages);
});

for (const approved of [true, false]) {
  test(`a provider's own request for approval is answered with ${approved}`, async () => {
    const done = responses.message("Done.");
    const replies = [
      responseOf(MCP_REQUEST),
      responseOf(...(approved ? [MCP_CALL] : []), done),
      responseOf(done),
    ];
    const server = serverOf(format, replies, [], "openai-responses");
    const agent = agentOf(server);
    await run(agent);
    assert.deepEqual(
      [agent.pendingInterrupts[0].toolCallId, callsOf(agent)[0].function.name],
      ["mcpr_1", "search"],
    );
    await run(agent, deciding(agent, approved));
    say(agent, "More");
    await run(agent);
    const response = { type: "mcp_approval_response", approval_request_id: "mcpr_1", approve: approved };
    for (const { input } of server.sent.slice(1))
      assert.deepEqual(input.slice(1, 3), [MCP_REQUEST, response]);
  });
}
