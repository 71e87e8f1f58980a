/* What may leave the server, of all that a provider says beside its answer. */
#include "relay/writer.h"

enum {
  LONGEST_WORD = 96
};

llmw_string llmw_public_word(llmw_string word) {
  if (word.len > LONGEST_WORD) return LLMW_NO_TEXT;
  for (size_t i = 0; i < word.len; i++) {
    char c = word.data[i];
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!is_letter && !llmw_is_digit(c) && c != '_' && c != '-' && c != '.') return LLMW_NO_TEXT;
  }
  return word.len ? word : LLMW_NO_TEXT;
}

/* ---- Links ---- */

/* A browser skips controls and spaces before a URL, and tabs and line breaks inside it. */
static bool is_script(llmw_string url) {
  char start[sizeof "javascript:"];
  size_t len = 0;
  for (size_t i = 0; i < url.len && len < sizeof start; i++) {
    if ((unsigned char)url.data[i] > ' ') start[len++] = url.data[i];
  }
  return llmw_text_is_like((llmw_string){start, len}, "javascript:*|vbscript:*|data:*|blob:*");
}

llmw_cited llmw_public_citation(const llmw_cited *cited) {
  llmw_cited result = *cited;
  if (is_script(cited->url)) result.url = result.json = LLMW_NO_TEXT;
  return result;
}

static bool names_a_link(llmw_json *key) {
  return llmw_text_contains(llmw_json_text(key), "url|uri|link|source|citations|favicon");
}

/* ---- A provider's values ---- */

static void write_key_of(llmw_buffer *out, llmw_json *member) {
  llmw_write_value(out, NULL, llmw_json_key(member));
  llmw_buffer_add_char(out, ':');
}

/* Copies a value without the scripts among its links and the errors inside it. An object keeps
 * only the members in `keys`. */
static void write_cleaned(llmw_buffer *out, llmw_json *value, bool is_link, const char *keys) {
  if (value->type == LLMW_JSON_ARRAY) {
    llmw_write_open(out, NULL, '[');
    LLMW_EACH_ITEM (item, value) write_cleaned(out, item, is_link, "*");
    llmw_write_close(out, ']');
  } else if (value->type == LLMW_JSON_OBJECT) {
    llmw_write_open(out, NULL, '{');
    LLMW_EACH_MEMBER (member, value) {
      llmw_json *key = llmw_json_key(member);
      bool has_links = names_a_link(key);
      if (!llmw_json_is_word(key, keys) || llmw_json_is_word(key, "error|errors") ||
          (has_links && is_script(llmw_json_text(member))))
        continue;
      write_key_of(out, member);
      write_cleaned(out, member, has_links, "*");
    }
    llmw_write_close(out, '}');
  } else if (is_link && is_script(llmw_json_text(value))) {
    llmw_write_string(out, NULL, LLMW_NO_TEXT); /* Others count on its place in the list. */
  } else {
    llmw_write_value(out, NULL, value);
  }
}

/* ---- customMetadata ---- */

typedef enum verdict {
  LEAVES,
  LEAVES_IF_A_WORD,
  STAYS
} verdict;

typedef struct extra_rule {
  const char *names;
  verdict verdict;
  const char *members; /* Of an object, those that leave. */
} extra_rule;

/* Every name that a reader gives an extra has a row. One that has none does not leave. */
static const extra_rule extra_rules[] = {
    /* About the content. */
    {"logprobs|avgLogprobs|citations|search_results|annotations|urlContextMetadata", LEAVES, "*"},
    /* Usage. */
    {"providerUsage|metrics|timings|total_duration|load_duration|prompt_eval_duration|"
     "eval_duration|service_tier|serviceTier|performanceConfig|tool_usage|context_management",
     LEAVES, "*"},
    /* The model, and ids. */
    {"wrappedDialect|system_fingerprint|provider|container|conversation|environment_id|"
     "continuationToken|continuation_token",
     LEAVES, "*"},
    /* The finish. */
    {"stop_sequence|safetyRatings|content_filter_results|moderation|waitingForInput|"
     "interactionStatus|goAway",
     LEAVES, "*"},
    {"stop_reason|native_finish_reason", LEAVES_IF_A_WORD, ""},
    {"stop_details|status_details", LEAVES, "type|category|reason"},
    {"promptFeedback", LEAVES, "blockReason|safetyRatings"},
    /* Errors, traces, echoes of the request, and a session's secret. */
    {"error|errors|finishMessage|modelStatus|trace|additionalModelResponseFields|context|"
     "prompt_filter_results|content_filters|diagnostics|prompt_cache_diagnostics|"
     "input_transformations|sessionResumptionUpdate",
     STAYS, ""},
};

static const extra_rule *rule_for(llmw_json *extra) {
  for (size_t i = 0; i < LLMW_COUNT(extra_rules); i++) {
    if (llmw_json_is_word(llmw_json_key(extra), extra_rules[i].names)) return &extra_rules[i];
  }
  return NULL;
}

/* An application's metadata comes through the stored form: in an answer that no provider gave, or
 * under a name that no reader gives. */
static bool is_applications(const llmw_relay_writer *writer, const extra_rule *rule) {
  return writer->is_stored && (!rule || !writer->reply.dialect);
}

static bool leaves(const llmw_relay_writer *writer, llmw_json *extra) {
  const extra_rule *rule = rule_for(extra);
  if (is_applications(writer, rule)) return true;
  if (!rule || rule->verdict == STAYS) return false;
  if (rule->verdict == LEAVES) return *rule->members == '*' || extra->type == LLMW_JSON_OBJECT;
  return extra->type == LLMW_JSON_NUMBER || llmw_public_word(llmw_json_text(extra)).len;
}

static void write_extra(llmw_relay_writer *writer, llmw_json *extra) {
  const extra_rule *rule = rule_for(extra);
  if (!rule || is_applications(writer, rule)) {
    llmw_write_value(&writer->reply.out, NULL, extra);
  } else {
    write_cleaned(&writer->reply.out, extra, names_a_link(llmw_json_key(extra)), rule->members);
  }
}

static void write_custom_metadata(llmw_relay_writer *writer, llmw_json *metadata) {
  llmw_buffer *out = &writer->reply.out;
  bool has_any = false;
  LLMW_EACH_MEMBER (extra, metadata) {
    if (!leaves(writer, extra)) continue;
    if (!has_any) llmw_write_open(out, "customMetadata", '{');
    has_any = true;
    write_key_of(out, extra);
    write_extra(writer, extra);
  }
  if (has_any) llmw_write_close(out, '}');
}

/* ---- A candidate's extras ---- */

static bool write_grounding(llmw_buffer *out, llmw_json *extras, const char *keys) {
  llmw_json *grounding = llmw_json_get(extras, "groundingMetadata");
  if (!grounding) return false;
  llmw_write_key(out, "groundingMetadata");
  write_cleaned(out, grounding, false, keys);
  return true;
}

void llmw_write_public_extras(llmw_reply *reply, llmw_json *extras) {
  static const char *const copied[] = {"rateLimits", "cost", "cacheMetadata", "synthetic",
                                       "object"};
  llmw_buffer *out = &reply->out;
  llmw_write_text(out, "requestId", llmw_public_word(llmw_json_text_at(extras, "requestId")));
  for (size_t i = 0; i < LLMW_COUNT(copied); i++)
    llmw_write_value(out, copied[i], llmw_json_member(extras, llmw_text_of(copied[i])));
  write_grounding(out, extras, "*");
  write_custom_metadata(llmw_writer_of(reply), llmw_json_get(extras, "customMetadata"));
}

llmw_json *llmw_extras_of(llmw_relay_writer *writer, uint32_t index) {
  llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, index);
  if (!candidate || !candidate->extras.len) return NULL;
  llmw_document *parsed = &candidate->parsed_extras;
  if (llmw_document_root(parsed)) return llmw_document_root(parsed);
  parsed->is_stored_form = true;
  return llmw_parse_for(&writer->reply, parsed, llmw_buffer_text(&candidate->extras));
}

bool llmw_write_extra(llmw_reply *reply, const char *key, uint32_t candidate, const char *name) {
  llmw_relay_writer *writer = llmw_writer_of(reply);
  llmw_json *metadata = llmw_json_get(llmw_extras_of(writer, candidate), "customMetadata");
  llmw_json *extra = llmw_json_get(metadata, name);
  if (!extra || !leaves(writer, extra)) return false;
  llmw_write_key(&reply->out, key);
  write_extra(writer, extra);
  return true;
}

bool llmw_write_grounding_metadata(llmw_reply *reply, uint32_t candidate, const char *keys) {
  return write_grounding(&reply->out, llmw_extras_of(llmw_writer_of(reply), candidate), keys);
}
