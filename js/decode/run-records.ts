import { ToolExecutionResultMessage } from "../model/messages.js";
import { type ChunkRecord, ChunkType } from "./chunk-record.js";

export function toolResultOf({ text }: ChunkRecord): ToolExecutionResultMessage {
  // A C program's messages need no version.
  return ToolExecutionResultMessage.fromJSON({ llmweave: 1, ...JSON.parse(text).toolResult });
}

/** The core passes on a run's tool results and events unread. */
export function isMalformed(record: ChunkRecord): boolean {
  try {
    if (record.type === ChunkType.toolResult) toolResultOf(record);
    return record.type === ChunkType.event && typeof JSON.parse(record.text).event !== "string";
  } catch {
    return true;
  }
}
