/** The application's own news, such as progress. `data` is any JSON. */
export interface RunEvent {
  event: string;
  data?: unknown;
}

/** The library's own event: the call `id` of the latest answer waits for approval. */
export const APPROVAL_EVENT = "llmweave.approval";

export interface ApprovalData {
  id: string;
  token: string;
}
