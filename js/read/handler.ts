import { check, isObject } from "../base/values.js";
import { requestsIn, type ToolExecutionRequest } from "../model/ai-message.js";
import type { ChatResponse } from "../model/chat-response.js";
import type { LlmError } from "../model/error.js";
import type { PartialToolCall } from "../model/types.js";
import type { LlmResponse } from "../response/llm-response.js";
import { runnableCalls, runsCallsInTurn } from "../response/runnable-calls.js";
import type { LlmStream } from "./stream.js";

/** Stops a stream from inside a callback. */
export interface StreamingHandle {
  cancel(): void;
  readonly isCancelled: boolean;
}

/** What a handler's callbacks are given beside each piece. */
export interface StreamingContext {
  readonly streamingHandle: StreamingHandle;
}

/** A call that may run, with its place among the turn's calls. */
export interface CompleteToolCall {
  /** Counts the answer's tool calls from 0. */
  index: number;
  toolExecutionRequest: ToolExecutionRequest;
}

/**
 * Callbacks run one at a time, and a returned promise is awaited. Exactly one of the last two ends
 * the stream; after a cancel no other runs.
 */
export interface StreamingChatResponseHandler {
  onPartialResponse?(text: string, context: StreamingContext): unknown;
  onPartialThinking?(thinking: { text: string }, context: StreamingContext): unknown;
  onPartialToolCall?(call: PartialToolCall, context: StreamingContext): unknown;
  /** Each call that may run, once, when its turn has ended; on Gemini Live, at once. */
  onCompleteToolCall?(call: CompleteToolCall): unknown;
  /** The aggregate, also after a cancel. */
  onCompleteResponse?(response: ChatResponse): unknown;
  /** A provider's or network error, or what a callback above `onCompleteResponse` threw. */
  onError?(error: Error & Partial<LlmError>): unknown;
}

/** A later event can withdraw a call, so each waits for its turn's end unless the server cannot. */
function completeCalls(chunk: LlmResponse, stream: LlmStream): CompleteToolCall[] {
  if (runsCallsInTurn(chunk) ? !chunk.toolCalls : chunk.partial) return [];
  const turn = stream.snapshot();
  const due = new Set(runnableCalls(chunk.partial ? chunk : turn).map(({ id }) => id));
  const indexes = new Map(turn.toolCalls?.map(({ id }, index) => [id, index]));
  return requestsIn(turn.content?.parts ?? [])
    .filter(({ id }) => due.has(id))
    .map((request) => ({ index: indexes.get(request.id) ?? 0, toolExecutionRequest: request }));
}

async function deliver(
  stream: LlmStream,
  chunks: AsyncIterable<LlmResponse>,
  handler: StreamingChatResponseHandler,
  context: StreamingContext,
) {
  const isLive = () => !context.streamingHandle.isCancelled;
  for await (const chunk of chunks) {
    if (chunk.candidateIndex) continue;
    const { text, thinking, partialToolCall } = chunk;
    if (thinking && isLive()) await handler.onPartialThinking?.({ text: thinking }, context);
    if (text && isLive()) await handler.onPartialResponse?.(text, context);
    if (partialToolCall && isLive()) await handler.onPartialToolCall?.(partialToolCall, context);
    for (const call of handler.onCompleteToolCall ? completeCalls(chunk, stream) : []) {
      if (isLive()) await handler.onCompleteToolCall?.(call);
    }
    if (chunk.error) throw chunk.error; // With many turns, a later turn would hide it.
  }
}

/** `claimChunks` is called only for a sound handler, so that misuse leaves the stream readable. */
export async function runHandler(
  handler: StreamingChatResponseHandler,
  stream: LlmStream,
  claimChunks: () => AsyncIterable<LlmResponse>,
  isCancelled: () => boolean,
): Promise<void> {
  check(isObject(handler as unknown), "handle takes an object of callbacks, such as { onPartialResponse }.");
  const chunks = claimChunks();
  const streamingHandle = {
    cancel: () => stream.cancel(),
    get isCancelled() {
      return isCancelled();
    },
  };
  let response: LlmResponse;
  try {
    await deliver(stream, chunks, handler, { streamingHandle });
    response = await stream.final();
    if (response.error) throw response.error;
  } catch (error) {
    if (!handler.onError) throw error;
    await handler.onError(error as Error);
    return;
  }
  await handler.onCompleteResponse?.(response.toChatResponse());
}
