/* Calls and results in a Responses request. Each built-in tool that the application runs has items
 * of its own. */
#include "formats/openai-responses/write_request.h"

#define FUNCTION "function_call"
#define CUSTOM "custom_tool_call"

static llmw_string output_type(llmw_encoder *encoder, llmw_string call_type) {
  if (llmw_text_is(call_type, "tool_search_call")) return LLMW_LITERAL("tool_search_output");
  llmw_buffer type = {0};
  llmw_buffer_add(&type, call_type);
  llmw_buffer_add_literal(&type, "_output");
  return llmw_keep(encoder, &type);
}

/* A computer call's output must be a screenshot, so a failure goes back as a function's. */
static llmw_string call_type(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_string type = llmw_json_text_at(llmw_parse_scratch(encoder, piece->fields), "type");
  if (piece->call.has_failed && llmw_text_is(type, "computer_call")) {
    piece->call.is_custom = false;
    piece->fields = LLMW_NO_TEXT;
  }
  if (!piece->call.is_custom) return LLMW_LITERAL(FUNCTION);
  if (!llmw_text_contains(type, "_call") || llmw_text_contains(type, "_output"))
    return LLMW_LITERAL(CUSTOM);
  llmw_buffer kept = {0};
  llmw_buffer_add(&kept, type);
  return llmw_keep(encoder, &kept);
}

/* A built-in tool's result may be its whole output item. Any page that a tool read could claim to
 * be one too, so it must name its call, and be of the type that answers it. */
static llmw_string whole_item(llmw_encoder *encoder, const llmw_piece *result) {
  bool has_call = result->call.args.len;
  if (has_call && !result->call.is_custom) return LLMW_NO_TEXT;
  llmw_string text = llmw_unquote(&encoder->arena, result->text);
  llmw_json *item = llmw_parse_scratch(encoder, text);
  llmw_string type = llmw_json_text_at(item, "type");
  bool is_answer = has_call ? llmw_text_equal(type, output_type(encoder, result->name))
                            : llmw_text_contains(type, "_call_output|tool_search_output");
  return is_answer && !llmw_json_get(item, "role") &&
                 llmw_text_equal(llmw_json_text_at(item, "call_id|id"), result->call.id)
             ? llmw_object_text(encoder, text)
             : LLMW_NO_TEXT;
}

static const llmw_sent_file *last_file(const llmw_piece *result) {
  const llmw_sent_file *file = NULL;
  LLMW_EACH_PIECE (piece, result->content) {
    if (piece->file.mime_type.len) file = &piece->file;
  }
  return file;
}

void llmw_adapt_responses_call(llmw_encoder *encoder, llmw_piece *piece) {
  piece->name = call_type(encoder, piece);
  if (piece->kind == LLMW_PIECE_CALL) return;
  piece->block = whole_item(encoder, piece);
  if (piece->text.len && !piece->block.len && llmw_text_is(piece->name, "tool_search_call"))
    llmw_warn(encoder, "A tool search found nothing, as its result is no tool_search_output item.");
  const llmw_sent_file *file = last_file(piece);
  if (file &&
      (piece->block.len ||
       llmw_text_is(piece->name, "local_shell_call|shell_call|apply_patch_call|tool_search_call")))
    llmw_warn_about(encoder, "A % part was left out: @ cannot take it.", file->mime_type);
}

void llmw_write_responses_call(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  const llmw_sent_call *call = &piece->call;
  llmw_write_string(out, "type", piece->name);
  if (!llmw_text_is(piece->name, FUNCTION "|" CUSTOM)) {
    llmw_write_fields(encoder, out, piece->fields, "type|role|call_id");
    llmw_write_string(out, "call_id", call->id);
    return;
  }
  llmw_write_fields(encoder, out, piece->fields,
                    call->space.len ? "type|role|call_id|name|input|arguments|namespace"
                                    : "type|role|call_id|name|input|arguments");
  llmw_write_string(out, "call_id", call->id);
  llmw_write_string(out, "name", call->name);
  llmw_write_text(out, "namespace", call->space);
  if (call->is_custom) {
    llmw_write_string(out, "input", call->input);
  } else {
    llmw_write_string(out, "arguments", call->arguments);
  }
}

static void write_screenshot(llmw_buffer *out, const llmw_piece *result) {
  const llmw_sent_file *file = last_file(result);
  llmw_write_open(out, "output", '{');
  llmw_write_word(out, "type", "computer_screenshot");
  if (!file) {
    llmw_write_quoted(out, "image_url", result->text);
  } else if (file->id.len) {
    llmw_write_string(out, "file_id", file->id);
  } else {
    llmw_write_file_url(out, "image_url", file);
  }
  llmw_write_close(out, '}');
}

static void write_shell_output(llmw_buffer *out, const llmw_piece *result) {
  bool has_failed = result->call.has_failed;
  llmw_write_open(out, "output", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_quoted(out, "stdout", has_failed ? LLMW_QUOTED("") : result->text);
  llmw_write_quoted(out, "stderr", has_failed ? result->text : LLMW_QUOTED(""));
  llmw_write_open(out, "outcome", '{');
  llmw_write_word(out, "type", "exit");
  llmw_write_count(out, "exit_code", has_failed);
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
  llmw_write_close(out, ']');
}

static void write_output(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *result) {
  if (llmw_text_is(result->name, "computer_call")) {
    write_screenshot(out, result);
  } else if (llmw_text_is(result->name, "shell_call")) {
    write_shell_output(out, result);
  } else if (llmw_text_is(result->name, "local_shell_call")) {
    llmw_write_string(out, "id", result->call.id);
    llmw_write_quoted(out, "output", result->text);
  } else if (llmw_text_is(result->name, "apply_patch_call")) {
    llmw_write_word(out, "status", result->call.has_failed ? "failed" : "completed");
    llmw_write_quoted(out, "output", result->text);
  } else if (llmw_text_is(result->name, "tool_search_call")) {
    llmw_write_word(out, "execution", "client");
    llmw_write_list(out, "tools", LLMW_NO_TEXT);
  } else if (result->content.first) {
    llmw_write_pieces(encoder, out, "output", result->content, llmw_write_responses_part);
  } else {
    llmw_write_quoted(out, "output", result->text);
  }
}

void llmw_write_responses_result(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  if (piece->block.len) {
    llmw_write_fields(encoder, out, piece->block, NULL);
    return;
  }
  llmw_write_string(out, "call_id", piece->call.id);
  llmw_write_string(out, "type", output_type(encoder, piece->name));
  write_output(encoder, out, piece);
  llmw_write_value(out, "caller",
                   llmw_json_get(llmw_parse_scratch(encoder, piece->fields), "caller"));
}
