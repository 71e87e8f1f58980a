import { LlmError } from "./error.js";

const readErrors = /* @__PURE__ */ new WeakSet<Error>();

/** Notes that a reader made the error, or that it was reopened, so its text may be a provider's. */
export function markAsRead<Read extends Error>(error: Read): Read {
  readErrors.add(error);
  return error;
}

/** Whether the application made the error, so that its message is meant for the client. */
export function isApplicationsOwn(error: unknown): error is LlmError {
  return error instanceof LlmError && !error.raw && !readErrors.has(error);
}
