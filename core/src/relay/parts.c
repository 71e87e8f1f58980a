/* Hands parts to a format one after another, however a provider has interleaved them. */
#include "relay/writer.h"

enum {
  LOST_IMAGE = 1,
  LOST_AUDIO = 2,
  LOST_FILE = 4
};

static llmw_stretch *stretch_at(llmw_relay_writer *writer, size_t index) {
  return &LLMW_ITEMS(llmw_stretch, writer->answer.stretches)[index];
}

static llmw_string text_of(const llmw_kept_part *part) {
  const llmw_part_info *info = &part->info;
  if (info->kind == LLMW_PART_BLOCK) return info->details[LLMW_DETAIL_JSON];
  bool has_no_arguments = part->is_runnable && !info->is_custom && !info->has_json_args;
  return has_no_arguments ? LLMW_LITERAL("{}") : llmw_buffer_text(&part->text);
}

static llmw_reply_part view_of(const llmw_kept_part *part) {
  const llmw_part_info *info = &part->info;
  llmw_reply_part view = {.kind = info->kind,
                          .candidate = part->candidate->index,
                          .text = text_of(part),
                          .is_thought = info->kind == LLMW_PART_THINKING,
                          .dialect = part->dialect,
                          .name = info->details[LLMW_DETAIL_NAME],
                          .fields = info->details[LLMW_DETAIL_FIELDS],
                          .signature = info->details[LLMW_DETAIL_SIGNATURE],
                          .id = part->client_id.len ? llmw_buffer_text(&part->client_id)
                                                    : info->details[LLMW_DETAIL_ID],
                          .space = info->details[LLMW_DETAIL_NAMESPACE],
                          .call_index = info->call_index,
                          .is_custom = info->is_custom,
                          .has_json_args =
                              info->has_json_args || (part->is_runnable && !info->is_custom),
                          .is_runnable = part->is_runnable};
  llmw_json *members = llmw_document_root(&part->members);
  if (!members) return view;
  llmw_json *request = llmw_json_get(members, "approvalRequest");
  view.is_thought |= llmw_json_flag(members, "thought");
  view.phase = llmw_json_text_at(members, "phase");
  view.approval = (llmw_provider_approval){
      llmw_json_text_at(request, "id"), llmw_json_text_at(request, "name"),
      llmw_json_text_at(request, "arguments"), llmw_json_text_at(request, "serverLabel")};
  return view;
}

size_t llmw_part_count(llmw_reply *reply) {
  return LLMW_ITEM_COUNT(llmw_stretch, llmw_writer_of(reply)->answer.stretches);
}

llmw_reply_part llmw_part_in(llmw_reply *reply, size_t index) {
  llmw_relay_writer *writer = llmw_writer_of(reply);
  const llmw_stretch *stretch = stretch_at(writer, index);
  llmw_reply_part view = view_of(stretch->part);
  view.number = writer->earlier_stretches + index;
  view.text_start = stretch->text_start;
  view.is_cut = stretch->is_cut;
  if (view.kind < LLMW_PROSE_KINDS)
    view.text = (llmw_string){view.text.data + stretch->start, stretch->end - stretch->start};
  return view;
}

/* `stretch` counts from 1. */
static void call_format(llmw_relay_writer *writer, size_t stretch,
                        void (*function)(llmw_reply *, const llmw_reply_part *)) {
  if (!function || !llmw_begin_stream(writer)) return;
  llmw_reply_part view = llmw_part_in(&writer->reply, stretch - 1);
  function(&writer->reply, &view);
}

void llmw_end_prose(llmw_relay_writer *writer, llmw_kept_candidate *candidate, bool is_cut) {
  size_t open = candidate->open;
  if (!open) return;
  candidate->open = 0;
  stretch_at(writer, open - 1)->is_cut = is_cut;
  call_format(writer, open, writer->format->end_part);
}

/* Speech comes as many pieces of audio, with its transcript in between. */
static bool is_transcribed(llmw_relay_writer *writer, const llmw_kept_part *part) {
  size_t open = part->candidate->open;
  return open && part->info.kind == LLMW_PART_MEDIA &&
         llmw_text_is(part->info.details[LLMW_DETAIL_NAME], "audio/*") &&
         stretch_at(writer, open - 1)->part->info.kind == LLMW_PART_TRANSCRIPT;
}

static bool add_stretch(llmw_relay_writer *writer, llmw_kept_part *part) {
  llmw_buffer *stretches = &writer->answer.stretches;
  if (!is_transcribed(writer, part)) llmw_end_prose(writer, part->candidate, false);
  llmw_stretch added = {.part = part,
                        .start = part->text.len,
                        .end = part->text.len,
                        .text_start = part->candidate->text_units};
  llmw_buffer_add_bytes(stretches, &added, sizeof added);
  llmw_check_memory(&writer->reply, stretches);
  if (stretches->failed) return false;
  part->latest_stretch = LLMW_ITEM_COUNT(llmw_stretch, *stretches);
  return true;
}

static void add_prose(llmw_relay_writer *writer, llmw_kept_part *part, llmw_string text) {
  llmw_kept_candidate *candidate = part->candidate;
  if (!candidate->open || candidate->open != part->latest_stretch) {
    if (!add_stretch(writer, part)) return;
    candidate->open = part->latest_stretch;
    call_format(writer, candidate->open, writer->format->begin_part);
  }
  llmw_buffer_add(&part->text, text);
  llmw_check_memory(&writer->reply, &part->text);
  stretch_at(writer, candidate->open - 1)->end = part->text.len;
  if (part->info.kind == LLMW_PART_TEXT)
    candidate->text_units += (int64_t)llmw_utf8_measure(text, LLMW_UNIT_UTF16);
  if (!text.len || !writer->format->delta || !llmw_begin_stream(writer)) return;
  llmw_reply_part view = llmw_part_in(&writer->reply, candidate->open - 1);
  writer->format->delta(&writer->reply, &view, text);
}

static void hand_over_prose(llmw_relay_writer *writer, llmw_kept_part *part, llmw_string text) {
  llmw_kept_candidate *candidate = part->candidate;
  /* An empty block of text spoils a client's next request, but thinking may be all signature. */
  if (!text.len && (part->latest_stretch || part->info.kind != LLMW_PART_THINKING)) return;
  if (part->info.kind == LLMW_PART_TEXT && candidate->needs_blank_line) {
    candidate->needs_blank_line = false;
    add_prose(writer, part, LLMW_LITERAL("\n\n"));
    candidate->turn_units = candidate->text_units;
  }
  add_prose(writer, part, text);
}

static void hold_call(llmw_relay_writer *writer, llmw_kept_part *part,
                      const llmw_passed_event *news) {
  const llmw_response_event *event = &news->event;
  if (news->is_first) llmw_end_prose(writer, part->candidate, false);
  if (event->type == LLMW_CHUNK_PART_UPDATE) return;
  if (event->type != LLMW_CHUNK_TOOL_ARGUMENTS) part->text.len = 0;
  llmw_buffer_add(&part->text, event->text);
  llmw_check_memory(&writer->reply, &part->text);
  if (event->type != LLMW_CHUNK_TOOL_ARGUMENTS || !writer->format->call_fragment) return;
  llmw_reply_part view = view_of(part);
  writer->format->call_fragment(&writer->reply, &view, event->text);
}

void llmw_hand_over_whole(llmw_relay_writer *writer, llmw_kept_part *part) {
  if (add_stretch(writer, part))
    call_format(writer, part->latest_stretch, writer->format->whole_part);
}

static void hand_over_media(llmw_relay_writer *writer, llmw_kept_part *part, llmw_string data) {
  llmw_reply_part view = view_of(part);
  view.text = data;
  if (!writer->format->takes_media || writer->format->takes_media(&writer->reply, &view)) {
    llmw_keep_text(writer, &part->text, data);
    llmw_hand_over_whole(writer, part);
    return;
  }
  part->is_left_out = true;
  if (!view.is_thought) {
    part->candidate->lost_media |= llmw_text_is(view.name, "image/*")   ? LOST_IMAGE
                                   : llmw_text_is(view.name, "audio/*") ? LOST_AUDIO
                                                                        : LOST_FILE;
  }
}

void llmw_tell_of_lost_media(llmw_relay_writer *writer, llmw_kept_candidate *candidate) {
  static const char *const names[] = {"an image", "audio", "a file"};
  if (!candidate->lost_media) return;
  llmw_passed_event passed = {.event = {.candidate = candidate->index,
                                        .part = candidate->next_index,
                                        .info = &(llmw_part_info){.kind = LLMW_PART_THINKING}}};
  llmw_kept_part *note = llmw_keep_part(writer, &passed);
  if (!note) return;
  llmw_buffer text = {0};
  for (size_t i = 0; i < LLMW_COUNT(names); i++) {
    if (!(candidate->lost_media >> i & 1)) continue;
    llmw_buffer_add_literal(&text, "\n[The model made ");
    llmw_buffer_add_literal(&text, names[i]);
    llmw_buffer_add_literal(&text, ", which this API cannot carry.]");
  }
  note->is_note = true;
  add_prose(writer, note, llmw_buffer_text(&text));
  llmw_end_prose(writer, candidate, false);
  llmw_check_memory(&writer->reply, &text);
  llmw_buffer_free(&text);
}

void llmw_hand_over(llmw_relay_writer *writer, llmw_kept_part *part,
                    const llmw_passed_event *news) {
  const llmw_part_info *info = &part->info;
  bool changes_envelope =
      info->kind <= LLMW_PART_CALL && (news->has_new_details || news->event.text.len);
  if (changes_envelope && part->position < part->candidate->examined)
    part->candidate->must_reseal = true;
  if (info->kind < LLMW_PROSE_KINDS) {
    hand_over_prose(writer, part, news->event.text);
  } else if (info->kind == LLMW_PART_CALL) {
    hold_call(writer, part, news);
  } else if (info->state == LLMW_STATE_COMPLETE && !part->latest_stretch) {
    if (info->kind == LLMW_PART_MEDIA) {
      hand_over_media(writer, part, news->event.text);
    } else {
      llmw_hand_over_whole(writer, part);
    }
  }
}

/* ---- Citations ---- */

size_t llmw_citation_count(llmw_reply *reply) {
  return LLMW_ITEM_COUNT(llmw_reply_citation, llmw_writer_of(reply)->answer.citations);
}

llmw_reply_citation llmw_citation_in(llmw_reply *reply, size_t index) {
  return LLMW_ITEMS(llmw_reply_citation, llmw_writer_of(reply)->answer.citations)[index];
}

void llmw_hand_over_citation(llmw_relay_writer *writer, const llmw_response_event *event) {
  llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, event->candidate);
  const llmw_kept_part *part = llmw_find_kept_part(writer, event->candidate, event->part);
  if (!candidate) return;
  llmw_reply_citation kept = {event->candidate, *event->citation};
  llmw_cited *cited = &kept.cited;
  cited->url = llmw_keep_passage(writer, cited->url);
  cited->title = llmw_keep_passage(writer, cited->title);
  cited->cited_text = llmw_keep_passage(writer, cited->cited_text);
  cited->json = llmw_keep_passage(writer, cited->json);
  cited->part = part && part->latest_stretch
                    ? (int64_t)(writer->earlier_stretches + part->latest_stretch - 1)
                    : LLMW_NO_PART;
  if (cited->start >= 0) {
    cited->start += candidate->turn_units;
    cited->end += candidate->turn_units;
  }
  llmw_buffer_add_bytes(&writer->answer.citations, &kept, sizeof kept);
  llmw_check_memory(&writer->reply, &writer->answer.citations);
  if (writer->format->citation && llmw_begin_stream(writer))
    writer->format->citation(&writer->reply, &kept);
}
