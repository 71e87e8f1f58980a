/* The envelope in which a client of another format keeps signatures, with what they are bound to
 * (docs/formats.md). request/open_envelope.c opens it. */
#include "base/base64.h"
#include "base/names.h"
#include "relay/writer.h"

/* Of a run's earlier turns the client has no calls, since they were answered. */
static bool is_earlier(const llmw_kept_part *part) {
  return part->position < part->candidate->turn_start;
}

/* A page cannot give back what it is shown of a block, so its envelope holds the whole block. */
static bool is_listed(const llmw_kept_part *part, bool is_for_page) {
  llmw_part_kind kind = part->info.kind;
  if (part->is_note || llmw_member_of_part(part, "discarded")) return false;
  if (is_earlier(part) && (kind == LLMW_PART_THINKING || kind == LLMW_PART_CALL)) return false;
  if (kind == LLMW_PART_CALL) return part->is_runnable || is_for_page;
  /* Speech has very many pieces, and few clients give it back. */
  if (kind == LLMW_PART_MEDIA && !is_for_page &&
      llmw_text_is(part->info.details[LLMW_DETAIL_NAME], "audio/*"))
    return false;
  return kind < LLMW_PROSE_KINDS || part->latest_stretch;
}

static bool is_signed_media(const llmw_kept_part *part, const llmw_response_format *format) {
  return part->info.kind == LLMW_PART_MEDIA && part->dialect &&
         part->dialect == format->signs_media;
}

static bool is_before_prose(const llmw_kept_part *part) {
  size_t next = part->position + 1;
  return next < LLMW_KEPT_PART_COUNT(part->candidate) &&
         LLMW_KEPT_PARTS(part->candidate)[next]->info.kind < LLMW_PROSE_KINDS;
}

static bool needs_envelope(const llmw_kept_part *part, const llmw_response_format *format) {
  const llmw_string *details = part->info.details;
  bool is_for_page = format->is_for_page;
  if (part->is_note) return true; /* What an envelope does not list is dropped. */
  if (!is_listed(part, is_for_page) || is_earlier(part)) return false;
  /* Even with no signature: a call's id and kind go back unchanged only to their own dialect. */
  if (is_for_page && part->info.kind >= LLMW_PROSE_KINDS) return true;
  if (part->info.kind == LLMW_PART_BLOCK || is_signed_media(part, format)) return false;
  /* Some clients keep images apart from the text. */
  if (part->info.kind == LLMW_PART_MEDIA && is_before_prose(part)) return true;
  /* Kimi needs its own ids back, such as functions.f:0, and other APIs refuse them. */
  if (part->info.kind == LLMW_PART_CALL && llmw_text_contains(details[LLMW_DETAIL_ID], ".|:"))
    return true;
  return part->info.kind == LLMW_PART_THINKING || details[LLMW_DETAIL_SIGNATURE].len ||
         details[LLMW_DETAIL_FIELDS].len;
}

static void write_part(llmw_buffer *json, const llmw_kept_part *part,
                       const llmw_response_format *format) {
  bool is_for_page = format->is_for_page;
  const llmw_part_info *info = &part->info;
  llmw_string signature = info->details[LLMW_DETAIL_SIGNATURE];
  bool is_thinking = info->kind == LLMW_PART_THINKING;
  llmw_write_open(json, NULL, '{');
  llmw_write_flag(json, "thought",
                  is_thinking || (is_for_page && llmw_member_of_part(part, "thought")));
  if (info->kind == LLMW_PART_MEDIA && format->seals_files) {
    llmw_write_open(json, "inlineData", '{');
    llmw_write_string(json, "mimeType", info->details[LLMW_DETAIL_NAME]);
    llmw_write_string(json, "data", llmw_buffer_text(&part->text));
    llmw_write_close(json, '}');
  } else if (info->kind == LLMW_PART_MEDIA) {
    llmw_write_flag(json, "file", true);
  } else if (info->kind == LLMW_PART_BLOCK && is_for_page) {
    llmw_write_open(json, "providerBlock", '{');
    llmw_write_string(json, "type", info->details[LLMW_DETAIL_NAME]);
    llmw_write_string(json, "json", info->details[LLMW_DETAIL_JSON]);
    llmw_write_close(json, '}');
  } else if (info->kind == LLMW_PART_BLOCK) {
    llmw_write_flag(json, "block", true);
  } else if (info->kind == LLMW_PART_CALL) {
    llmw_write_open(json, "call", '{');
    llmw_write_string(json, "id", info->details[LLMW_DETAIL_ID]);
    llmw_write_string(json, "name", info->details[LLMW_DETAIL_NAME]);
    llmw_write_text(json, "namespace", info->details[LLMW_DETAIL_NAMESPACE]);
    llmw_write_close(json, '}');
  } else if (is_thinking &&
             (signature.len || format->seals_all_thinking || part->candidate->turn_start)) {
    /* A length would be counted off an earlier turn's thinking, which the client also has. */
    llmw_write_string(json, "text", llmw_buffer_text(&part->text));
  } else {
    llmw_write_count(json, "length", (int64_t)part->text.len);
  }
  if ((info->kind != LLMW_PART_BLOCK || is_for_page) && !is_earlier(part) &&
      !is_signed_media(part, format)) {
    llmw_write_text(json, "thoughtSignature", signature);
    llmw_write_flag(json, "redacted", info->is_redacted);
    if (is_thinking) llmw_write_text(json, "providerKey", info->details[LLMW_DETAIL_NAME]);
    llmw_write_text(json, "providerFields", info->details[LLMW_DETAIL_FIELDS]);
  }
  llmw_write_close(json, '}');
}

static llmw_string wrapped_dialect(llmw_relay_writer *writer) {
  if (writer->reply.dialect != LLMW_DIALECT_BEDROCK) return LLMW_NO_TEXT;
  return llmw_json_text_at(llmw_extras_of(writer, 0), "customMetadata.wrappedDialect");
}

static bool may_be_claude(llmw_dialect dialect) {
  return dialect == LLMW_DIALECT_ANTHROPIC || dialect == LLMW_DIALECT_BEDROCK;
}

/* Claude refuses an answer that does not begin with its thinking, so in a run the last turn's goes
 * before the earlier turns' text. Returns the end of those parts. */
static size_t write_opening_thinking(llmw_relay_writer *writer, llmw_buffer *json,
                                     const llmw_kept_candidate *candidate, size_t end) {
  size_t i = candidate->turn_start;
  for (; !candidate->sealed && may_be_claude(writer->reply.dialect) && i < end; i++) {
    const llmw_kept_part *part = LLMW_KEPT_PARTS(candidate)[i];
    if (part->info.kind != LLMW_PART_THINKING) break;
    if (is_listed(part, writer->format->is_for_page)) write_part(json, part, writer->format);
  }
  return i;
}

/* Lists the parts from `sealed` up to, but without, `end`. */
static void write_envelope(llmw_relay_writer *writer, llmw_buffer *envelope,
                           llmw_kept_candidate *candidate, size_t end, bool is_restart) {
  llmw_reply *reply = &writer->reply;
  llmw_buffer json = {0};
  llmw_write_open(&json, NULL, '{');
  llmw_write_count(&json, "llmweave", 1);
  llmw_write_word(&json, "dialect", llmw_dialect_name(reply->dialect));
  llmw_write_text(&json, "wrappedDialect", wrapped_dialect(writer));
  llmw_write_buffer(&json, "model", &writer->texts[LLMW_KEPT_LATEST_MODEL]);
  llmw_write_flag(&json, "restart", is_restart);
  /* No two of a turn are then alike, so a client's repeat of one can be told. */
  if (candidate->sealed) llmw_write_count(&json, "from", (int64_t)candidate->sealed);
  llmw_write_open(&json, "parts", '[');
  size_t opening_end = write_opening_thinking(writer, &json, candidate, end);
  for (; candidate->sealed < end; candidate->sealed++) {
    const llmw_kept_part *part = LLMW_KEPT_PARTS(candidate)[candidate->sealed];
    if (!is_earlier(part) && part->position < opening_end) continue;
    if (is_listed(part, writer->format->is_for_page)) write_part(&json, part, writer->format);
  }
  llmw_buffer_add_literal(&json, "]}");
  llmw_base64_encode(envelope, llmw_buffer_text(&json));
  llmw_check_memory(reply, &json);
  llmw_check_memory(reply, envelope);
  llmw_buffer_free(&json);
}

/* A call that is held may never be released, and a block may never be finished. */
static bool is_settled(const llmw_kept_part *part) {
  if (part->info.kind < LLMW_PROSE_KINDS || is_earlier(part) || part->latest_stretch) return true;
  return part->is_left_out || part->position < part->candidate->settled;
}

/* Looks at each part once, however often a format asks. */
static void seal_up_to(llmw_relay_writer *writer, llmw_buffer *envelope,
                       llmw_kept_candidate *candidate, size_t end) {
  bool is_needed = false;
  for (; candidate->examined < end; candidate->examined++) {
    const llmw_kept_part *part = LLMW_KEPT_PARTS(candidate)[candidate->examined];
    if (!is_settled(part)) break;
    is_needed |= needs_envelope(part, writer->format);
  }
  if (is_needed && writer->reply.dialect)
    write_envelope(writer, envelope, candidate, candidate->examined, false);
}

llmw_string llmw_seal(llmw_reply *reply, const llmw_reply_part *part) {
  llmw_relay_writer *writer = llmw_writer_of(reply);
  llmw_stretch *stretch =
      &LLMW_ITEMS(llmw_stretch, writer->answer.stretches)[part->number - writer->earlier_stretches];
  llmw_kept_candidate *candidate = stretch->part->candidate;
  candidate->must_reseal |= candidate->turn_start && may_be_claude(reply->dialect);
  if (!stretch->is_sealed && !candidate->must_reseal)
    seal_up_to(writer, &stretch->envelope, candidate, stretch->part->position + 1);
  stretch->is_sealed = true;
  return llmw_buffer_text(&stretch->envelope);
}

llmw_string llmw_seal_rest(llmw_reply *reply, uint32_t index) {
  llmw_relay_writer *writer = llmw_writer_of(reply);
  llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, index);
  if (!candidate) return LLMW_NO_TEXT;
  llmw_buffer *envelope = &candidate->last_envelope;
  size_t count = LLMW_KEPT_PART_COUNT(candidate);
  if (envelope->len) return llmw_buffer_text(envelope);
  if (!candidate->must_reseal) {
    seal_up_to(writer, envelope, candidate, count);
  } else if (reply->dialect) {
    bool is_needed = candidate->sealed > 0;
    for (size_t i = 0; i < count; i++)
      is_needed |= needs_envelope(LLMW_KEPT_PARTS(candidate)[i], writer->format);
    candidate->sealed = 0;
    if (is_needed) write_envelope(writer, envelope, candidate, count, true);
  }
  return llmw_buffer_text(envelope);
}

void llmw_check_seals(llmw_relay_writer *writer, llmw_kept_candidate *candidate) {
  if (candidate->sealed && wrapped_dialect(writer).len) candidate->must_reseal = true;
}
