/* The one call that knows both a reader and a writer. */
#include "reader/reader.h"
#include "relay/writer.h"

llmw_status llmw_relay_writer_add_from(llmw_relay_writer *writer, llmw_reader *reader,
                                       const llmw_chunk *chunk, llmw_string *frames) {
  if (reader->has_chunk && chunk->type <= LLMW_CHUNK_TOOL_ARGUMENTS && !chunk->has_details &&
      writer->is_in_turn) {
    llmw_part *part = llmw_pulled_entry(reader->response)->part;
    return llmw_relay_writer_add_delta(writer, chunk, llmw_is_custom_call(part), NULL, frames);
  }
  llmw_string json;
  llmw_status status = llmw_reader_chunk_json(reader, &json);
  *frames = LLMW_NO_TEXT;
  return status == LLMW_OK ? llmw_relay_writer_add(writer, json, frames) : status;
}
