/* OpenAI's annotations, and the numbered sources of Perplexity and xAI. */
#include "formats/openai.h"

void llmw_read_annotation_in(llmw_candidate *candidate, llmw_part *part, llmw_json *annotation,
                             llmw_text_unit unit) {
  llmw_json *nested = llmw_json_get(annotation, "url_citation|file_citation");
  llmw_json *fields = nested ? nested : annotation;
  llmw_json *url = llmw_json_get(fields, "url|document_uri");
  llmw_json *title = llmw_json_get(fields, "title|filename|file_id|file_name|name|source");
  if (!url && !title) {
    llmw_add_extra(candidate, LLMW_EXTRA_CUSTOM, "annotations", annotation);
    return;
  }
  llmw_add_citation(candidate,
                    &(llmw_citation_event){.source = llmw_source_for(candidate, url, title),
                                           .cited_text = llmw_json_get(fields, "content"),
                                           .raw = annotation,
                                           .part = part,
                                           .unit = unit,
                                           .start = llmw_json_count(fields, "start_index|index"),
                                           .end = llmw_json_count(fields, "end_index|index")});
}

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
