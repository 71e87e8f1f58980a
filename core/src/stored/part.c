#include "stored/part.h"

#include "stored/keys.h"
#include "json/write.h"

static void write_call_identity(llmw_buffer *out, const llmw_part_info *info) {
  llmw_write_text(out, "id", info->details[LLMW_DETAIL_ID]);
  llmw_write_string(out, "name", info->details[LLMW_DETAIL_NAME]);
}

static void write_args(llmw_buffer *out, const llmw_part_info *info, llmw_string arguments) {
  if (info->has_json_args) {
    llmw_write_source(out, "args", arguments);
  } else if (!info->is_custom) {
    llmw_write_source(out, "args", LLMW_LITERAL("{}"));
  }
}

static void write_call(llmw_buffer *out, const llmw_part_info *info, llmw_string arguments) {
  static const char *const keys[] = {[LLMW_STATE_OPEN] = "partialFunctionCall",
                                     [LLMW_STATE_COMPLETE] = "functionCall",
                                     [LLMW_STATE_INVALID] = "invalidFunctionCall"};
  bool is_complete = info->state == LLMW_STATE_COMPLETE;
  llmw_write_open(out, keys[info->state], '{');
  write_call_identity(out, info);
  if (is_complete) {
    /* Gemini's FunctionCall has no place for the exact text, so that stands beside it. */
    write_args(out, info, arguments);
    llmw_write_close(out, '}');
  }
  llmw_write_string(out, "argsText", arguments);
  if (!is_complete) llmw_write_close(out, '}');
  if (info->is_custom) llmw_write_word(out, "callKind", "custom");
}

static void write_block(llmw_buffer *out, const llmw_part_info *info) {
  static const char *const gemini_keys[] = {"executableCode", "codeExecutionResult", "fileData"};
  llmw_string type = info->details[LLMW_DETAIL_NAME];
  llmw_string json = info->details[LLMW_DETAIL_JSON];
  for (size_t i = 0; i < LLMW_COUNT(gemini_keys); i++) {
    if (llmw_text_is(type, gemini_keys[i])) llmw_write_source(out, gemini_keys[i], json);
  }
  llmw_write_open(out, "providerBlock", '{');
  llmw_write_string(out, "type", type);
  llmw_write_string(out, "json", json);
  llmw_write_flag(out, "incomplete", info->state != LLMW_STATE_COMPLETE);
  llmw_write_close(out, '}');
}

void llmw_write_part_content(llmw_buffer *out, const llmw_part_info *info, llmw_string text) {
  switch (info->kind) {
  case LLMW_PART_CALL: write_call(out, info, text); break;
  case LLMW_PART_BLOCK: write_block(out, info); break;
  case LLMW_PART_MEDIA:
    llmw_write_open(out, "inlineData", '{');
    llmw_write_text(out, "mimeType", info->details[LLMW_DETAIL_NAME]);
    llmw_write_string(out, "data", text);
    llmw_write_close(out, '}');
    break;
  case LLMW_PART_THINKING:
    llmw_write_string(out, "text", text);
    llmw_write_flag(out, "thought", true);
    break;
  default: llmw_write_string(out, llmw_prose_keys[info->kind], text);
  }
}

void llmw_write_part_details(llmw_buffer *out, const llmw_part_info *info) {
  const llmw_string *details = info->details;
  llmw_write_text(out, "thoughtSignature", details[LLMW_DETAIL_SIGNATURE]);
  llmw_write_flag(out, "redacted", info->is_redacted);
  if (info->kind == LLMW_PART_THINKING)
    llmw_write_text(out, "providerKey", details[LLMW_DETAIL_NAME]);
  llmw_write_text(out, "namespace", details[LLMW_DETAIL_NAMESPACE]);
  llmw_write_text(out, "providerFields", details[LLMW_DETAIL_FIELDS]);
  llmw_write_inside(out, details[LLMW_DETAIL_MEMBERS]);
}

void llmw_write_tool_call(llmw_buffer *out, const llmw_part_info *info, llmw_string arguments) {
  llmw_write_open(out, NULL, '{');
  write_call_identity(out, info);
  llmw_write_text(out, "namespace", info->details[LLMW_DETAIL_NAMESPACE]);
  llmw_write_word(out, "kind", info->is_custom ? "custom" : "function");
  if (info->state == LLMW_STATE_COMPLETE) write_args(out, info, arguments);
  llmw_write_string(out, "argsText", arguments);
  llmw_write_flag(out, "invalid", info->state == LLMW_STATE_INVALID);
  llmw_write_flag(out, "withheld", llmw_text_is(info->details[LLMW_DETAIL_MEMBERS], LLMW_WITHHELD));
  llmw_write_close(out, '}');
}

void llmw_write_citation(llmw_buffer *out, const llmw_cited *cited, llmw_passages *passages) {
  llmw_write_open(out, NULL, '{');
  llmw_write_text(out, "url", cited->url);
  llmw_write_text(out, "title", cited->title);
  llmw_write_passage(out, "citedText", cited->cited_text, passages);
  llmw_write_count(out, "start", cited->start);
  llmw_write_count(out, "end", cited->end);
  llmw_write_count(out, "partIndex", cited->part);
  llmw_write_passage(out, "json", cited->json, passages);
  llmw_write_close(out, '}');
}

/* ---- As chunks ---- */

static void write_sole_part(llmw_buffer *out, const llmw_response_event *event, bool has_details) {
  llmw_buffer_add(out, LLMW_LITERAL(",\"content\":{\"role\":\"model\",\"parts\":[{"));
  llmw_write_part_content(out, event->info, event->text);
  if (has_details) llmw_write_part_details(out, event->info);
  llmw_buffer_add(out, LLMW_LITERAL("}]}"));
}

static void write_update(llmw_buffer *out, const llmw_part_info *info) {
  size_t before = out->len;
  llmw_write_open(out, "partUpdate", '{');
  size_t empty = out->len;
  if (info->kind == LLMW_PART_BLOCK) write_block(out, info);
  llmw_write_part_details(out, info);
  llmw_write_flag(out, "invalid", info->state == LLMW_STATE_INVALID);
  if (out->len == empty && !out->failed) {
    out->len = before;
  } else {
    llmw_write_close(out, '}');
  }
}

static void write_fragment(llmw_buffer *out, const llmw_part_info *info, llmw_string fragment) {
  llmw_write_open(out, "partialToolCall", '{');
  llmw_write_count(out, "index", info->call_index);
  llmw_write_string(out, "id", info->details[LLMW_DETAIL_ID]);
  llmw_write_string(out, "name", info->details[LLMW_DETAIL_NAME]);
  llmw_write_string(out, "partialArguments", fragment);
  if (info->is_custom) llmw_write_word(out, "kind", "custom");
  llmw_write_text(out, "namespace", info->details[LLMW_DETAIL_NAMESPACE]);
  llmw_write_close(out, '}');
}

void llmw_write_part_event(llmw_buffer *out, const llmw_response_event *event, bool is_first,
                           bool has_new_details) {
  const llmw_part_info *info = event->info;
  llmw_write_count(out, "candidateIndex", event->candidate);
  llmw_write_count(out, "partIndex", event->part);
  switch (event->type) {
  case LLMW_CHUNK_TOOL_ARGUMENTS:
    write_fragment(out, info, event->text);
    if (has_new_details) write_update(out, info);
    break;
  case LLMW_CHUNK_TOOL_CALL:
  case LLMW_CHUNK_INVALID_TOOL_CALL:
    llmw_write_open(out, "toolCalls", '[');
    llmw_write_tool_call(out, info, event->text);
    llmw_write_close(out, ']');
    write_sole_part(out, event, true);
    break;
  case LLMW_CHUNK_PART: write_sole_part(out, event, true); break;
  case LLMW_CHUNK_PART_UPDATE: write_update(out, info); break;
  default:
    llmw_write_string(out, llmw_prose_keys[info->kind], event->text);
    write_sole_part(out, event, is_first);
    if (has_new_details && !is_first) write_update(out, info);
  }
}

static void write_citations(llmw_buffer *out, const llmw_cited *cited) {
  llmw_write_open(out, "citations", '[');
  llmw_write_citation(out, cited, NULL);
  llmw_write_close(out, ']');
}

void llmw_write_citation_event(llmw_buffer *out, const llmw_response_event *event) {
  llmw_write_count(out, "candidateIndex", event->candidate);
  write_citations(out, event->citation);
  if (event->part == LLMW_NO_PART) return;
  llmw_write_count(out, "partIndex", event->part);
  llmw_write_open(out, "partUpdate", '{');
  write_citations(out, event->citation);
  llmw_write_close(out, '}');
}
