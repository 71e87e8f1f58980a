import { isSameList } from "../base/values.js";
import type { AiMessage } from "../model/ai-message.js";
import { frozenParts } from "../model/ai-message.js";
import type { ToolExecutionResultMessage } from "../model/messages.js";
import { TokenUsage } from "../model/token-usage.js";
import { aiMessageOf } from "../response/chat-view.js";
import type { LlmResponse } from "../response/llm-response.js";

export type RunMessage = AiMessage | ToolExecutionResultMessage;

/** A socket can speak for hours, so past this much base64 its further audio is not kept. */
const MOST_AUDIO = 2 ** 25;

/** Why an answer is not whole. */
function endingOf({ error, interrupted, finishKind }: LlmResponse): string | undefined {
  if (error) return "error";
  if (interrupted) return "stopped";
  return finishKind === "LENGTH" ? "length" : finishKind === "CONTENT_FILTER" ? "filtered" : undefined;
}

/** What can change in an answer as it arrives. */
function factsOf({ parts, model, wrappedDialect, metadata }: AiMessage): unknown[] {
  return [...parts, model, wrappedDialect, metadata];
}

/** A stream's turns and tool results. A turn becomes a message when one is first asked for. */
export class History {
  usage: TokenUsage | undefined;
  readonly #messages: RunMessage[] = [];
  #latestTurn: LlmResponse | undefined;
  #latestAnswer: AiMessage | undefined;
  #audioLength = 0;

  addTurn(response: LlmResponse): void {
    this.#convertTurn(true);
    this.#latestTurn = response;
    this.usage = TokenUsage.sum(this.usage, response.tokenUsage);
    // Many providers count only at the end, so a turn that is cut has no count to mark.
    if (response.content && !response.tokenUsage && (response.error || response.interrupted))
      this.usage = this.usage?.add(new TokenUsage({ incomplete: true }));
  }

  addResult(result: ToolExecutionResultMessage): void {
    this.#convertTurn(false);
    this.#messages.push(result);
  }

  messages(arriving: LlmResponse | undefined): RunMessage[] {
    this.#convertTurn(false);
    return this.#messages.concat(arriving ? this.#answerIn(arriving) : []);
  }

  /** One message or none. It keeps its identity until it changes. */
  #answerIn(response: LlmResponse, parts = response.content?.parts): AiMessage[] {
    const ending = endingOf(response);
    // A filter or a limit that left nothing has no other place in a chat.
    if (response.synthetic || !(parts?.length || (ending && response.finishKind))) return [];
    const citations = response.citations?.filter(({ partIndex }) => partIndex === undefined);
    const answer = aiMessageOf(response, {
      parts: frozenParts(parts ?? []),
      metadata: citations?.length ? { ending, citations } : ending ? { ending } : undefined,
    });
    if (!this.#latestAnswer || !isSameList(factsOf(answer), factsOf(this.#latestAnswer)))
      this.#latestAnswer = answer;
    return [this.#latestAnswer];
  }

  #convertTurn(limitsAudio: boolean): void {
    const turn = this.#latestTurn;
    if (!turn) return;
    const parts = turn.content?.parts?.filter(({ inlineData }) => {
      if (!limitsAudio || !inlineData?.mimeType?.startsWith("audio/")) return true;
      this.#audioLength += inlineData.data?.length ?? 0;
      return this.#audioLength <= MOST_AUDIO;
    });
    this.#messages.push(...this.#answerIn(turn, parts));
    this.#latestTurn = undefined;
  }
}
