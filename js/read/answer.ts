import { isSameList, membersSet } from "../base/values.js";
import type { LiveSnapshot } from "../decode/live-value.js";
import { type AiMessage, frozenParts } from "../model/ai-message.js";
import type { AnswerMetadata } from "../model/labels.js";
import type { Part } from "../model/types.js";
import { aiMessageOf } from "../response/chat-view.js";
import type { LlmResponse } from "../response/llm-response.js";
import type { RunEvent } from "./run-event.js";
import type { StreamTiming } from "./timing.js";

/** Why a turn is not whole. */
export function endingOf({ error, interrupted, finishKind }: LlmResponse): AnswerMetadata["ending"] {
  if (error) return "error";
  if (interrupted) return "stopped";
  if (finishKind === "LENGTH") return "length";
  return finishKind === "CONTENT_FILTER" ? "filtered" : undefined;
}

/** A filter or a limit that left nothing has no other place in a chat, so that is an answer too. */
export function isAnswer(response: LlmResponse): boolean {
  const { synthetic, content, finishKind } = response;
  return !synthetic && Boolean(content?.parts?.length || (finishKind && endingOf(response)));
}

/** One turn of a stream, with what the stream adds to it, on its way to a message. */
export class Answer {
  /** Set once the turn has ended. */
  timing: StreamTiming | undefined;
  /** How the run ended, if that left one of this turn's calls without a result. */
  runEnding: AnswerMetadata["ending"];
  readonly events: RunEvent[] = [];
  /** By the id of a call. Most answers need none of these maps, so each is made when it is first set. */
  approvalTokens: Map<string, string> | undefined;
  /** By the index of a call's part. */
  argsSoFar: Map<number, LiveSnapshot> | undefined;
  #extendedParts: WeakMap<Part, Part> | undefined;
  #message: AiMessage | undefined;
  #facts: unknown[] = [];

  /** It keeps its identity until it changes. */
  messageOf(id: string, response: LlmResponse, given = response.content?.parts ?? []): AiMessage {
    const { model, partial, tokenUsage, customMetadata } = response;
    const parts = frozenParts(given.map((part, index) => this.#extended(part, index)));
    const ending = endingOf(response) ?? this.runEnding;
    const citations = response.citations?.filter(({ partIndex }) => partIndex === undefined) ?? [];
    const { timing, events } = this;
    const facts = [...parts, model, customMetadata?.wrappedDialect, ending, partial];
    facts.push(citations.length, events.length);
    if (this.#message && isSameList(facts, this.#facts)) return this.#message;

    const metadata = membersSet({
      ending,
      citations: citations.length ? citations : null,
      usage: partial ? null : tokenUsage,
      timing,
      events: events.length ? events : null,
    });
    this.#facts = facts;
    this.#message = aiMessageOf(response, {
      id,
      parts,
      metadata: Object.keys(metadata).length ? metadata : null,
    });
    return this.#message;
  }

  /** A call's part with its token, or with its arguments so far. */
  #extended(part: Part, index: number): Part {
    const { functionCall, partialFunctionCall } = part;
    const approvalToken = functionCall?.id && this.approvalTokens?.get(functionCall.id);
    const args = partialFunctionCall && this.argsSoFar?.get(index)?.value;
    if (!approvalToken && args === undefined) return part;
    const more = approvalToken
      ? { approvalToken }
      : { partialFunctionCall: { ...partialFunctionCall, args } };
    this.#extendedParts ??= new WeakMap();
    const extended = this.#extendedParts.get(part) ?? ({ ...part, ...more } as Part);
    this.#extendedParts.set(part, extended);
    return extended;
  }
}
