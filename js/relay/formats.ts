import { misuse } from "../base/values.js";
import { FORMATS, type Format } from "../model/formats.js";

/** What a client speaks: one of four APIs, or one of three formats for a page. */
export type RelayFormat = Format;

export function checkFormat(format: unknown): asserts format is RelayFormat {
  if (!FORMATS.includes(format as RelayFormat))
    throw misuse(`Unknown format "${String(format)}"; use one of ${FORMATS.join(", ")}.`);
}

/** A page's format is always a stream with status 200, and has no path of its own. */
export function isForPage(format: RelayFormat): boolean {
  return format === "llmweave" || format === "ai-sdk-ui" || format === "ag-ui";
}
