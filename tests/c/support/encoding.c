#include "support/encoding.h"

#include <string.h>

#include "base/dialect_list.h"

llmw_buffer request_for(llmw_string input) {
  llmw_buffer request = {0};
  if (llmw_text_is(input, "{\"modelName\"*|{\n  \"modelName\"*")) {
    llmw_buffer_add(&request, input);
    return request;
  }
  reading how = reading_of(input);
  llmw_reader *reader = open_reader(&how);
  llmw_string answer;
  CHECK(reader && read_all(reader, &how, NULL, NULL) == LLMW_DONE);
  CHECK(llmw_reader_snapshot(reader, 0, &answer) == LLMW_OK);
  llmw_buffer_add_literal(&request, "{\"modelName\":\"m\",\"messages\":[");
  llmw_buffer_add_literal(&request, "{\"role\":\"user\",\"text\":\"Hi\"},");
  llmw_buffer_add(&request, answer);
  llmw_buffer_add_literal(&request, ",{\"role\":\"user\",\"text\":\"Go on\"}]}");
  llmw_reader_free(reader);
  return request;
}

void check_encoded(const llmw_request *request) {
  CHECK_JSON(llmw_text_of(request->body));
  CHECK_JSON(llmw_request_tools(request));
  CHECK(request->path[0] == '/');
  for (const char *at = request->path; *at; at++) CHECK(*at > ' ' && *at <= '~' && *at != '#');
  for (llmw_string lines = llmw_text_of(request->headers); lines.len;) {
    CHECK_HAS(take_line(&lines), ": ");
  }
  CHECK(!strchr(request->headers, '\r') && is_utf8(llmw_text_of(request->warnings)));
}

void check_request(llmw_string json) {
  for (int dialect = 0; dialect <= LLMW_DIALECT_END; dialect++) {
    llmw_request request;
    llmw_status status = llmw_request_encode(&request, json, (llmw_dialect)dialect, json.len % 2);
    CHECK(status == (*request.error ? LLMW_ERR_INVALID : LLMW_OK));
    CHECK(is_utf8(llmw_text_of(request.error)));
    if (status == LLMW_OK) check_encoded(&request);
    llmw_request_free(&request);
  }
}
