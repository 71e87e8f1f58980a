#ifndef LLMW_FORMATS_OPENAI_RESPONSES_WRITE_RESPONSE_H
#define LLMW_FORMATS_OPENAI_RESPONSES_WRITE_RESPONSE_H

#include "relay/values.h"

/* The answer's output items so far. Members and items are JSON, with commas between. */
typedef struct llmw_output_items {
  bool is_whole;     /* They are for a whole body, so they have no events. */
  llmw_buffer done;  /* The items that have ended. */
  size_t done_count; /* So also the index of the open one. */
  llmw_map used_ids;
  llmw_buffer id; /* The latest item's, as a JSON string. */

  /* A message or a reasoning item stays open, since the next part may go on with it. */
  const struct llmw_prose_row *open;
  size_t first_part;
  size_t last_part;
  llmw_buffer entries; /* Those that have ended. */
  size_t entry_count;
  bool has_entry; /* One of its `content` or `summary` is open, which has the next two. */
  llmw_buffer text;
  llmw_buffer annotations;

  /* The latest message with text, which a citation can still be for once it has ended. */
  struct {
    llmw_buffer id;
    size_t index;
    size_t first_part;
    size_t last_part;
    size_t annotation_count;
    size_t annotations_end; /* In `done`; 0 until it has ended. */
  } cited;
  size_t next_citation;
  bool has_reasoning;
} llmw_output_items;

/* ---- write_response.c ---- */

/* As llmw_begin_frame, with the members that every event has. */
llmw_buffer *llmw_begin_responses_event(llmw_reply *reply, const char *type);

/* ---- write_response_items.c ---- */

/* The same, for an event about the latest item. */
llmw_buffer *llmw_begin_item_event(llmw_reply *reply, const char *type);

/* The part's other members, if this API wrote it; else NULL. */
llmw_json *llmw_own_fields(llmw_reply *reply, llmw_document *document, const llmw_reply_part *part);

/* Chooses the next item's id: that in `fields`, which may be NULL, or one that has `prefix`. */
void llmw_name_item(llmw_reply *reply, llmw_json *fields, const char *prefix);

/* Opens an item's object in `item`, with the latest id. */
void llmw_open_output_item(llmw_reply *reply, llmw_buffer *item, const char *type);

/* Each writes its event and frees `item`. The second also adds it to the output. */
void llmw_announce_item(llmw_reply *reply, llmw_buffer *item);
void llmw_complete_item(llmw_reply *reply, llmw_buffer *item);

/* An image, or a block of this API's. Any other has no place, and calls wait for the end. */
void llmw_add_whole_item(llmw_reply *reply, const llmw_reply_part *part);

/* The last envelope, and then the calls. */
void llmw_add_last_items(llmw_reply *reply);

/* ---- write_response_prose.c ---- */

void llmw_begin_prose_item(llmw_reply *reply, const llmw_reply_part *part);
void llmw_add_to_prose_item(llmw_reply *reply, const llmw_reply_part *part, llmw_string text);
void llmw_end_prose_item(llmw_reply *reply);

/* The open item as it stands, if there is one. */
void llmw_write_open_item(llmw_reply *reply, llmw_buffer *out, const char *status);

/* ---- write_response_citations.c ---- */

/* Fills `annotations` for the open message, which is about to end. */
void llmw_annotate_message(llmw_reply *reply);

/* Gives the latest message the citations that came after its end. */
void llmw_annotate_late(llmw_reply *reply);

#endif
