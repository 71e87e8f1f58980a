import { errorMembers } from "../decode/decoder.js";
import type { LlmError } from "../model/error.js";
import type { LlmResponse } from "../response/llm-response.js";

/** A turn that has ended. Its last chunk and its aggregate share one error. */
export interface Turn {
  readonly last: LlmResponse;
  readonly response: LlmResponse;
}

export function setError({ last, response }: Turn, error: LlmError): void {
  error.response = response;
  last.error = response.error = error;
}

/** For a fault in a turn that the core has taken for whole. */
export function failTurn(turn: Turn, error: LlmError): void {
  setError(turn, error);
  Object.assign(turn.last, errorMembers(error));
  Object.assign(turn.response, errorMembers(error));
}
