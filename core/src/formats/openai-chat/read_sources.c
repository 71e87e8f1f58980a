/* The numbered sources of Perplexity and xAI. */
#include "formats/openai-chat/read_response.h"

/* Cites source `before` + n at each "[n]" in the answer. */
static void cite_markers(llmw_candidate *candidate, size_t before, size_t count) {
  llmw_string text = llmw_answer_text(candidate);
  const char *end = text.data + text.len;
  for (const char *at = text.data; (at = llmw_scan_for(at, end, '[', '[')) < end;) {
    const char *start = at++;
    int64_t number = llmw_text_number(llmw_text_between(at, end), 1);
    while (at < end && llmw_is_digit(*at)) at++;
    if (number < 1 || (uint64_t)number > count || at == end || *at != ']') continue;
    llmw_add_citation(candidate, &(llmw_citation_event){.source = before + (size_t)number,
                                                        .start = start - text.data,
                                                        .end = at + 1 - text.data});
  }
}

/* The lists come again with every event and can grow, so only the last ones count. */
void llmw_cite_numbered_sources(llmw_response *response) {
  llmw_candidate *candidate = llmw_first_candidate(response);
  llmw_document citations = {0};
  llmw_document results = {0};
  llmw_json *entry = llmw_json_first(
      llmw_parse_content(response, &citations, llmw_extra_json(candidate, "citations")),
      LLMW_JSON_ARRAY);
  llmw_json *result = llmw_json_first(
      llmw_parse_content(response, &results, llmw_extra_json(candidate, "search_results")),
      LLMW_JSON_ARRAY);
  size_t last = 0;
  size_t count = 0;
  for (; entry || result; entry = llmw_json_next(entry), result = llmw_json_next(result), count++) {
    llmw_json *result_url = llmw_json_get(result, "url");
    llmw_json *url = llmw_json_is(entry, LLMW_JSON_STRING) ? entry : llmw_json_get(entry, "url");
    bool is_same =
        result && (!url || llmw_text_equal(llmw_json_text(url), llmw_json_text(result_url)));
    llmw_json *raw = is_same ? result : entry;
    last = llmw_list_source(candidate, url ? url : result_url, llmw_json_get(raw, "title"), raw);
  }
  if (last) cite_markers(candidate, last - count, count);
  llmw_document_free(&citations);
  llmw_document_free(&results);
}
