#include "formats/annotations.h"

void llmw_read_annotation(llmw_candidate *candidate, llmw_part *part, llmw_json *annotation,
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
