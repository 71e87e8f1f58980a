import { readStream, streamRun, ToolExecutionResultMessage } from "llmweave";
import { chat, claude, sse } from "../support/wire.mjs";

export const resultFor = (id, text = "Sunny") => new ToolExecutionResultMessage({ id, toolName: "f", text });

/** Bodies of one turn each. */
export const says = (...texts) =>
  chat.texts(...texts) + sse(chat.delta({}, "stop"), chat.usage(10, 2), "[DONE]");
export const calls = (...ids) =>
  chat.texts("Wait.") +
  sse(
    ...ids.map((id, index) => chat.call(index, id, "f", '{"n":1}')),
    chat.delta({}, "tool_calls"),
    chat.usage(3, 4),
    "[DONE]",
  );
export const claudeBegins = (text) =>
  sse(claude.start, claude.open(0, { type: "text", text: "" }), claude.text(0, text));
export const refusal = (status, message = "No.") => Response.json({ error: { message } }, { status });

/** A run of these steps. A body is read as a turn, and an error is thrown. */
export function runOf(steps, options) {
  return streamRun(async function* () {
    for (const step of steps) {
      if (step instanceof Error) throw step;
      const isBody = typeof step === "string" || step instanceof Response || step instanceof ReadableStream;
      yield isBody ? readStream(step) : step;
    }
  }, options);
}

export const STATUS = { event: "status", data: { running: "f" } };
export const TOOL_RUN = [calls("a"), STATUS, resultFor("a"), says("It is ", "sunny.")];

/** Each message in a few words, such as "assistant: It is (stopped)". */
export const outline = (messages) =>
  messages.map(
    ({ role, text = "", metadata }) => `${role}: ${text}${metadata?.ending ? ` (${metadata.ending})` : ""}`,
  );

export const TOOL_RUN_OUTLINE = ["assistant: Wait.", "tool: Sunny", "assistant: It is sunny."];

export const framesOf = async (response) => (await response.text()).split(/(?<=\n\n)/);

export const aborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

/** Plain data without what differs between two readings: timing, and the random part of an id. */
export const comparable = (value) =>
  JSON.parse(JSON.stringify(value), (key, member) => {
    if (key === "timing" || (key === "metadata" && !Object.keys(member).length)) return undefined;
    return key === "id" && typeof member === "string" ? member.replace(/^[0-9a-f]{22}/, "") : member;
  });
