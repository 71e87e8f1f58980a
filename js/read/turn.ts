import { LlmError, type LlmErrorOptions } from "../model/error.js";
import type { LlmResponse } from "../response/llm-response.js";

/** A turn that has ended. Its last chunk and its aggregate share one error. */
export interface Turn {
  readonly last: LlmResponse;
  readonly response: LlmResponse;
}

/** For the failures that only JavaScript can see. */
export function failTurn({ last, response }: Turn, message: string, options: LlmErrorOptions): void {
  const error = new LlmError(message, options);
  error.response = response;
  const members = { error, errorCode: error.kind.toUpperCase(), errorMessage: message };
  Object.assign(last, members);
  Object.assign(response, members);
}
