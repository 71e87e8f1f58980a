import { AiMessage, type AiMessageOptions } from "../model/ai-message.js";
import { ChatResponse } from "../model/chat-response.js";
import type { Dialect } from "../model/types.js";
import type { LlmResponse, LlmResponseData } from "./llm-response.js";

/** Tells a `fromError` response that has no marker: ADK's, or one that was stored without. */
export const FAILED_CALL_PREFIX = "LLM call failed for model ";

export function aiMessageOf(response: LlmResponseData, more?: AiMessageOptions): AiMessage {
  const { content, text, thinking, dialect, model } = response;
  if (response.synthetic ?? response.errorMessage?.startsWith(FAILED_CALL_PREFIX)) return new AiMessage({});
  const wrappedDialect = response.customMetadata?.wrappedDialect as Dialect | undefined;
  const toolCalls = response.toolCalls?.flatMap((call) =>
    call.invalid || call.withheld ? [] : { ...call, arguments: call.argsText },
  );
  const members = content?.parts ? { parts: content.parts } : { text, thinking, toolCalls };
  return new AiMessage({ ...members, dialect, wrappedDialect, model, ...more });
}

export function chatResponseOf(response: LlmResponse): ChatResponse {
  const { id, model, tokenUsage, finishKind, providerFinishReason, interrupted } = response;
  return new ChatResponse({
    aiMessage: aiMessageOf(response),
    metadata: {
      id,
      modelName: model,
      tokenUsage,
      finishReason: finishKind,
      providerFinishReason,
      interrupted,
    },
  });
}
