import { plain, publicMessage } from "./support.mjs";

const WITHHELD = [
  "error",
  "errors",
  "finishMessage",
  "modelStatus",
  "trace",
  "additionalModelResponseFields",
  "context",
  "prompt_filter_results",
  "content_filters",
  "diagnostics",
  "prompt_cache_diagnostics",
  "input_transformations",
  "sessionResumptionUpdate",
];

const IN_PART = {
  stop_details: ["type", "category", "reason"],
  status_details: ["type", "category", "reason"],
  promptFeedback: ["blockReason", "safetyRatings"],
};

function publicMetadata(metadata) {
  const kept = Object.entries(metadata).filter(
    ([name, value]) => !WITHHELD.includes(name) && !(IN_PART[name] && typeof value === "string"),
  );
  const cut = (name, value) =>
    IN_PART[name]
      ? Object.fromEntries(Object.entries(value).filter(([key]) => IN_PART[name].includes(key)))
      : value;
  return Object.fromEntries(kept.map(([name, value]) => [name, cut(name, value)]));
}

/** The server's response, less what stays on the server. */
export function publicView(response) {
  const view = plain(response);
  const message = view.error
    ? publicMessage(view.error)
    : "The model gave no content; see the finish reason.";
  for (const holder of [view, ...(view.candidates ?? [])]) {
    if (holder.errorMessage) holder.errorMessage = message;
    if (holder.error) holder.error.message = message;
    delete holder.error?.raw;
    if (holder.error?.providerCode?.includes(" ")) delete holder.error.providerCode;
    holder.customMetadata = publicMetadata(holder.customMetadata ?? {});
    if (!Object.keys(holder.customMetadata).length) delete holder.customMetadata;
  }
  return view;
}
