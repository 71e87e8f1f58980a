// What a run's generator yields, in the form that the run reads.
import { check } from "../base/values.js";
import { ToolExecutionResultMessage, type ToolExecutionResultOptions } from "../model/messages.js";
import type { LlmResponse } from "../response/llm-response.js";
import type { Flow } from "./flow.js";
import { LlmStream, pacedFlow } from "./stream.js";

function streamOf(response: LlmResponse): LlmStream {
  check(!response.partial, "A run takes a stream or a whole response, not its chunks: write `yield stream`.");
  const hasCalls = response.toolCalls?.length || response.content?.parts?.some((part) => part.functionCall);
  const finishKind = hasCalls ? "TOOL_EXECUTION" : "STOP";
  const hasEnding =
    response.error ||
    response.errorCode ||
    response.interrupted ||
    response.finishReason ||
    response.finishKind;
  const finish = hasEnding ? {} : { finishKind, finishReason: "STOP" };
  const stored = { ...finish, ...response.toJSON(), turnComplete: true };
  return new LlmStream(JSON.stringify(stored), { dialect: "llmweave" });
}

export function resultOf(step: object): ToolExecutionResultMessage {
  if (step instanceof ToolExecutionResultMessage) return step;
  return new ToolExecutionResultMessage(step as ToolExecutionResultOptions);
}

const reserved = /* @__PURE__ */ new WeakMap<LlmStream, Flow>();

/** Makes a run the consumer of a stream that it is about to be given, since a `yield` takes several ticks. */
export function reserve(stream: LlmStream): LlmStream {
  reserved.set(stream, pacedFlow(stream));
  return stream;
}

export function flowOf(turn: LlmStream | LlmResponse): Flow {
  const stream = turn instanceof LlmStream ? turn : streamOf(turn);
  const flow = reserved.get(stream) ?? pacedFlow(stream);
  reserved.delete(stream);
  return flow;
}
