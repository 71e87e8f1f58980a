import { setMember } from "../base/members.js";
import type { LlmResponse } from "../response/llm-response.js";
import { LiveValue, type Moment } from "./live-value.js";

/** As a part's index: all of a candidate's text. See bindings/records.h. */
const ANSWER = -1;

const moment = /* @__PURE__ */ Symbol();

/** One getter serves every chunk, so that they all keep one fast shape. */
function lazyMember(key: string): PropertyDescriptor & ThisType<{ [moment]: Moment }> {
  return {
    get() {
      return this[moment].value;
    },
    set(value) {
      setMember(this, key, value);
    },
    enumerable: true,
    configurable: true,
  };
}

const lazyMembers = /* @__PURE__ */ (() => ({ object: lazyMember("object"), args: lazyMember("args") }))();

function showLazily(target: object, key: keyof typeof lazyMembers, now: Moment): void {
  Object.defineProperty(target, moment, { value: now });
  Object.defineProperty(target, key, lazyMembers[key]);
}

/** The live JSON values of one turn: each candidate's answer, and each tool call's arguments. */
export class LiveTurn {
  readonly #candidates: Map<number, LiveValue>[] = [];

  valueAt(candidate: number, part = ANSWER): LiveValue {
    this.#candidates[candidate] ??= new Map();
    const values = this.#candidates[candidate];
    let value = values.get(part);
    if (!value) {
      value = new LiveValue();
      values.set(part, value);
    }
    return value;
  }

  /** Gives a partial chunk the values so far. */
  show(chunk: LlmResponse): void {
    const { candidateIndex = 0, partialToolCall, partIndex } = chunk;
    const answer = this.#candidates[candidateIndex]?.get(ANSWER);
    if (answer) showLazily(chunk, "object", answer.now);
    if (partialToolCall) showLazily(partialToolCall, "args", this.valueAt(candidateIndex, partIndex).now);
  }

  /** Gives a last chunk or an aggregate its `object`, unless the text has turned out not to be JSON. */
  conclude(response: LlmResponse): void {
    for (const candidate of [response, ...(response.candidates ?? [])]) {
      const answer = this.valueAt(candidate.candidateIndex ?? 0);
      if (!answer.fault && answer.now.value !== undefined) candidate.object = answer.now.value;
    }
  }
}
