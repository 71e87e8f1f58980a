import { randomId } from "../base/random-id.js";
import { isObject } from "../base/values.js";
import type { LiveSnapshot } from "../decode/live-value.js";
import type { AiMessage } from "../model/ai-message.js";
import type { ToolExecutionResultMessage } from "../model/messages.js";
import { TokenUsage } from "../model/token-usage.js";
import type { LlmResponse } from "../response/llm-response.js";
import { runnableCalls } from "../response/runnable-calls.js";
import { Answer, endingOf, isAnswer } from "./answer.js";
import { APPROVAL_EVENT, type RunEvent } from "./run-event.js";
import type { StreamTiming } from "./timing.js";

/** A message that a run adds to the history: an answer, or a tool's result. */
export type RunMessage = AiMessage | ToolExecutionResultMessage;

/** A socket can speak for hours, so past this much base64 its further audio is not kept. */
const MOST_AUDIO = 2 ** 25;

/** The latest answer that has ended, which the rest of the run can still add to. */
interface Latest {
  readonly answer: Answer;
  readonly turnIndex: number;
  readonly response: LlmResponse;
  readonly results: ToolExecutionResultMessage[];
}

/** A stream's turns, tool results and events, as messages. */
export class History {
  usage: TokenUsage | undefined;
  /** False for a run that is read again, whose pace says nothing about the model. */
  isTimed = true;
  #streamId: string | undefined;
  /** Those that can no longer change. */
  readonly #settled: RunMessage[] = [];
  #latest: Latest | undefined;
  #arriving = new Answer();
  #turnCount = 0;
  #audioLength = 0;

  /** Begins the id of each answer. It is random, unless the stream is a relay that names itself. */
  get streamId(): string {
    this.#streamId ??= randomId();
    return this.#streamId;
  }

  /** Has no effect once the stream has an id. */
  setStreamId(streamId: string): void {
    this.#streamId ??= streamId;
  }

  addTurn(response: LlmResponse, timing: StreamTiming | undefined): void {
    const turnIndex = this.#turnCount++;
    this.#addUsage(response);
    if (!isAnswer(response)) {
      this.#endUnansweredCalls(endingOf(response));
      return;
    }
    this.#settleLatest();
    this.#latest = { answer: this.#arriving, turnIndex, response, results: [] };
    if (this.isTimed) this.#arriving.timing = timing;
    this.#arriving = new Answer();
  }

  addResult(result: ToolExecutionResultMessage): void {
    (this.#latest?.results ?? this.#settled).push(result);
  }

  /** An event stays with the answer before it, or with the first. */
  addEvent({ event, data }: RunEvent): void {
    const answer = this.#latest?.answer ?? this.#arriving;
    if (event !== APPROVAL_EVENT) answer.events.push({ event, data });
    else if (isObject(data) && typeof data.id === "string" && typeof data.token === "string") {
      answer.approvalTokens ??= new Map();
      answer.approvalTokens.set(data.id, data.token);
    }
  }

  setArgsSoFar(partIndex: number, args: LiveSnapshot): void {
    this.#arriving.argsSoFar ??= new Map();
    this.#arriving.argsSoFar.set(partIndex, args);
  }

  messages(arriving: LlmResponse | undefined): RunMessage[] {
    const latest = this.#latest;
    return this.#settled.concat(
      latest ? latest.answer.messageOf(this.#idOf(latest.turnIndex), latest.response) : [],
      latest?.results ?? [],
      arriving && isAnswer(arriving) ? this.#arriving.messageOf(this.#idOf(this.#turnCount), arriving) : [],
    );
  }

  #idOf(turnIndex: number): string {
    return `${this.streamId}-${turnIndex}`;
  }

  #addUsage({ tokenUsage, content, error, interrupted }: LlmResponse): void {
    this.usage = TokenUsage.sum(this.usage, tokenUsage);
    // Many providers count only at the end, so a turn that is cut has no count to mark.
    if (content && !tokenUsage && (error || interrupted))
      this.usage = this.usage?.add(new TokenUsage({ incomplete: true }));
  }

  /** A call whose run was stopped, or failed, may have begun. It must not look as if it waited. */
  #endUnansweredCalls(ending: Answer["runEnding"]): void {
    if (!ending || !this.#latest) return;
    const { answer, response, results } = this.#latest;
    const answered = new Set(results.map(({ id }) => id));
    if (runnableCalls(response).some(({ id }) => !answered.has(id))) answer.runEnding = ending;
  }

  #settleLatest(): void {
    if (!this.#latest) return;
    const { answer, turnIndex, response, results } = this.#latest;
    const parts = response.content?.parts?.filter(({ inlineData }) => {
      if (!inlineData?.mimeType?.startsWith("audio/")) return true;
      this.#audioLength += inlineData.data?.length ?? 0;
      return this.#audioLength <= MOST_AUDIO;
    });
    if (parts?.length || endingOf(response))
      this.#settled.push(answer.messageOf(this.#idOf(turnIndex), response, parts));
    for (const result of results) this.#settled.push(result);
  }
}
