/* What a run has beside its turns, and a stored chunk beside its content. */
#include "aggregate/internal.h"
#include "json/write.h"

void llmw_mark_run(llmw_response *response) {
  if (response->metadata.is_run) return;
  llmw_edit(response)->metadata.is_run = true;
  llmw_edit(response)->queue.has_new_metadata = true;
}

void llmw_mark_socket(llmw_response *response) { llmw_edit(response)->is_socket = true; }
bool llmw_is_socket(llmw_response *response) { return response->is_socket; }

void llmw_pass_members(llmw_response *response, llmw_chunk_type type, llmw_json *member,
                       llmw_json *other) {
  size_t len = llmw_json_source(member).len + llmw_json_source(other).len;
  if (!member || !llmw_count_content(response, len)) return;
  struct llmw_response *edited = llmw_edit(response);
  llmw_buffer *out = &edited->passed_members;
  llmw_buffer_add_char(out, '{');
  llmw_write_member(out, member);
  if (other) llmw_write_member(out, other);
  llmw_write_close(out, '}');
  if (!llmw_check_buffer(response, out)) return;
  llmw_emit(&response->first, type, &edited->passed_members_shown, out->len);
}
