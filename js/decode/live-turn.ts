import { NO_PART } from "./chunk-record.js";
import { type LiveSnapshot, LiveValue } from "./live-value.js";

/** The live JSON values of one turn: each candidate's answer, and each tool call's arguments. */
export class LiveTurn {
  readonly #candidates: Map<number, LiveValue>[] = [];

  valueAt(candidate: number, part = NO_PART): LiveValue {
    this.#candidates[candidate] ??= new Map();
    const values = this.#candidates[candidate];
    let value = values.get(part);
    if (!value) {
      value = new LiveValue();
      values.set(part, value);
    }
    return value;
  }

  /** Undefined until the candidate has text. */
  answerOf(candidate: number): LiveSnapshot | undefined {
    return this.#candidates[candidate]?.get(NO_PART)?.snapshot;
  }
}
