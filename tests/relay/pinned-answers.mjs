// Answers that between them have every format write every field that it knows.
import { LlmError, LlmResponse, readStream, ToolExecutionResultMessage } from "llmweave";
import { calls, refusal, resultFor, runOf, says, TOOL_RUN } from "../run/support.mjs";
import { fixture, fixtures } from "../support/fixtures.mjs";

const read = ({ bytes, status, headers, options }) => readStream(bytes, { status, headers, ...options });
const result = (id, members) => new ToolExecutionResultMessage({ id, toolName: "f", ...members });
const image = { inlineData: { mimeType: "image/png", data: "QUJD" } };

const RUNS = {
  "tool results and events": () => TOOL_RUN,
  "results of every kind": () => [
    calls("a", "b", "c", "d"),
    result("a", { output: { degrees: 4 } }),
    result("b", { text: "It broke.", isError: true }),
    result("c", { text: "A map.", parts: [image] }),
    result("d", { approved: false }),
    says("Done."),
  ],
  "a call that is left waiting": () => [calls("a", "b"), resultFor("a")],
  "a call that needs approval": () => [
    calls("a"),
    { event: "llmweave.approval", data: { id: "a", token: "TOKEN" } },
  ],
  "signed thinking in two turns": () => [
    read(fixture("anthropic/thinking-and-tools.sse")),
    read(fixture("anthropic/thinking-and-tools.sse")),
  ],
  "the application's own answer": () => [new LlmResponse({ text: "Hi", customMetadata: { cached: true } })],
  "the application's own error": () => [says("Hi"), new LlmError("Sign in.", { kind: "authentication" })],
  "an exception": () => [new Error("postgres://db")],
  "a provider that fails in a later turn": () => [calls("a"), resultFor("a"), refusal(429)],
};

/** By name, functions that each give a new stream. */
export const ANSWERS = [
  ...fixtures().map((item) => [item.name, () => read(item)]),
  ...Object.entries(RUNS).map(([name, steps]) => [`a run: ${name}`, () => runOf(steps())]),
];
