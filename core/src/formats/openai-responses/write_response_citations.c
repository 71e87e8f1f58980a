/* Citations as a Responses message's annotations, which count its own code points. */
#include "base/offset_index.h"
#include "formats/openai-responses/write_response.h"

typedef struct cited_message {
  llmw_string text;
  int64_t start; /* In the answer's text, as citations count. */
  llmw_offset_index offsets;
} cited_message;

/* A citation with no span stands at the end. */
static int64_t index_in(cited_message *message, int64_t units) {
  uint64_t offset = units < message->start ? 0 : (uint64_t)(units - message->start);
  return (int64_t)llmw_offset_index_find(&message->offsets, message->text, LLMW_UNIT_UTF16,
                                         units < 0 ? message->text.len : offset)
      .in[LLMW_UNIT_CODE_POINTS];
}

/* Writes nothing for a source that has no URL, unless it is one of this API's own files. */
static void write_annotation(llmw_reply *reply, llmw_buffer *out, cited_message *message,
                             const llmw_cited *cited) {
  if (cited->url.len) {
    llmw_write_open(out, NULL, '{');
    llmw_write_word(out, "type", "url_citation");
    llmw_write_string(out, "url", cited->url);
    llmw_write_string(out, "title", cited->title);
    llmw_write_count(out, "start_index", index_in(message, cited->start));
    llmw_write_count(out, "end_index", index_in(message, cited->start < 0 ? -1 : cited->end));
    llmw_write_close(out, '}');
  } else if (reply->dialect == LLMW_DIALECT_OPENAI_RESPONSES) {
    llmw_document document = {0};
    llmw_write_value(out, NULL, llmw_parse_for(reply, &document, cited->json));
    llmw_document_free(&document);
  }
}

static void add_annotation(llmw_reply *reply, const llmw_buffer *annotation) {
  llmw_output_items *items = reply->state;
  size_t index = items->cited.annotation_count++;
  llmw_write_source(&items->annotations, NULL, llmw_buffer_text(annotation));
  if (items->is_whole) return;
  llmw_buffer *out = llmw_begin_responses_event(reply, "response.output_text.annotation.added");
  llmw_write_source(out, "item_id", llmw_buffer_text(&items->cited.id));
  llmw_write_count(out, "output_index", (int64_t)items->cited.index);
  llmw_write_count(out, "content_index", 0);
  llmw_write_count(out, "annotation_index", (int64_t)index);
  llmw_write_source(out, "annotation", llmw_buffer_text(annotation));
  llmw_end_frame(reply);
}

static void annotate(llmw_reply *reply, llmw_string text, bool is_last) {
  llmw_output_items *items = reply->state;
  cited_message message = {text, llmw_part_in(reply, items->cited.first_part).text_start};
  int64_t end = message.start + (int64_t)llmw_utf8_measure(text, LLMW_UNIT_UTF16);
  llmw_buffer annotation = {0};
  for (; items->next_citation < llmw_citation_count(reply); items->next_citation++) {
    llmw_cited cited = llmw_citation_in(reply, items->next_citation).cited;
    if (!is_last && (cited.part > (int64_t)items->cited.last_part || cited.start > end)) break;
    annotation.len = 0;
    write_annotation(reply, &annotation, &message, &cited);
    if (annotation.len) add_annotation(reply, &annotation);
  }
  llmw_check_memory(reply, &annotation);
  llmw_check_memory(reply, &items->annotations);
  llmw_check_memory(reply, &message.offsets.marks);
  llmw_buffer_free(&annotation);
  llmw_buffer_free(&message.offsets.marks);
}

void llmw_annotate_message(llmw_reply *reply) {
  llmw_output_items *items = reply->state;
  llmw_buffer_set(&items->cited.id, llmw_buffer_text(&items->id));
  llmw_check_memory(reply, &items->cited.id);
  items->cited.index = items->done_count;
  items->cited.first_part = items->first_part;
  items->cited.last_part = items->last_part;
  items->cited.annotation_count = 0;
  annotate(reply, llmw_buffer_text(&items->text), false);
}

void llmw_annotate_late(llmw_reply *reply) {
  llmw_output_items *items = reply->state;
  size_t place = items->cited.annotations_end;
  if (!place || items->done.failed || items->next_citation == llmw_citation_count(reply)) return;
  llmw_buffer text = {0};
  for (size_t i = items->cited.first_part; i <= items->cited.last_part; i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind < LLMW_PROSE_KINDS) llmw_buffer_add(&text, part.text);
  }
  /* The output is written again, with the new annotations in their place. */
  llmw_buffer old = items->done;
  llmw_buffer_set(&items->annotations, (llmw_string){old.data, place});
  annotate(reply, llmw_buffer_text(&text), true);
  llmw_buffer_add(&items->annotations, llmw_text_from(llmw_buffer_text(&old), place));
  items->done = items->annotations;
  items->annotations = (llmw_buffer){0};
  llmw_check_memory(reply, &items->done);
  llmw_check_memory(reply, &text);
  llmw_buffer_free(&text);
  llmw_buffer_free(&old);
}
