/* Turns messages into a history that an API will accept, whoever wrote it and wherever it was cut.
 */
#include "base/names.h"
#include "request/parts.h"
#include "stored/keys.h"

const char *const llmw_role_names[] = {"system", "user", "assistant", "tool"};

llmw_role llmw_role_of(llmw_json *message) {
  llmw_json *name = llmw_json_get(message, "role");
  if (!name && llmw_json_has(message, "llmweave")) return LLMW_ROLE_ASSISTANT; /* A response. */
  llmw_role role = LLMW_ROLE_SYSTEM;
  while (role < LLMW_ROLES && !llmw_json_is_word(name, llmw_role_names[role])) role++;
  return role;
}

static llmw_origin origin_of(const llmw_encoder *encoder, llmw_json *message) {
  llmw_dialect outer = llmw_dialect_named(llmw_json_text_at(message, "dialect"));
  llmw_dialect inner = llmw_dialect_named(
      llmw_json_text_at(message, "wrappedDialect|customMetadata.wrappedDialect|dialect"));
  bool is_native = inner == encoder->target;
  return (llmw_origin){is_native,
                       is_native || (outer == encoder->target && inner == LLMW_DIALECT_ANTHROPIC)};
}

/* A message with text and no list of parts is its own only part. */
static llmw_json *first_part(llmw_json *message) {
  llmw_json *parts = llmw_json_get(message, "parts|content.parts");
  if (!parts && llmw_json_get(message, "text")) {
    message->is_last = true; /* No part follows it; the caller has saved the next message. */
    return message;
  }
  return llmw_json_first(parts, LLMW_JSON_ARRAY);
}

/* The results between `message`, whose index is `index`, and the next answer. */
static llmw_tool_round tool_round_from(llmw_json *message, size_t index) {
  llmw_tool_round round = {0};
  for (; message && llmw_role_of(message) != LLMW_ROLE_ASSISTANT;
       message = llmw_json_next(message)) {
    llmw_tool_message result = {message, index++};
    if (llmw_role_of(message) == LLMW_ROLE_TOOL)
      llmw_buffer_add_bytes(&round.tool_messages, &result, sizeof result);
  }
  return round;
}

static void add_answer(llmw_encoder *encoder, llmw_json *message) {
  llmw_origin origin = origin_of(encoder, message);
  llmw_tool_round round = tool_round_from(llmw_json_next(message), encoder->message + 1);
  LLMW_EACH_ITEM (part, llmw_json_get(message, "parts|content.parts")) {
    llmw_warn_unknown(
        encoder, part,
        "text|thought*|refusal|transcript|functionCall|invalidFunctionCall|partialFunctionCall|"
        "argsText|callKind|inlineData|fileData|executableCode|codeExecutionResult|provider*|"
        "citations|redacted|discarded|phase|approvalRequest");
  }
  llmw_json *part = first_part(message);
  encoder->passages = llmw_json_get(message, "passages");
  if (llmw_is_synthetic(message)) part = NULL;
  for (; part; part = llmw_json_next(part)) {
    if (llmw_json_flag(part, "discarded")) {
      llmw_warn(encoder, "A part that the provider discarded was left out.");
    } else if (!llmw_add_call(encoder, &round, part, origin)) {
      part = llmw_add_answer_part(encoder, part, origin);
    }
  }
  llmw_end_message(encoder, message);
  llmw_add_results(encoder, &round);
}

static void add_message(llmw_encoder *encoder, llmw_json *message, llmw_role role) {
  if (role == LLMW_ROLE_ASSISTANT) {
    add_answer(encoder, message);
    return;
  }
  if (role == LLMW_ROLE_SYSTEM) {
    llmw_add_piece(encoder, LLMW_PIECE_SYSTEM,
                   &(llmw_values){.text = llmw_json_text_at(message, "text")});
  } else if (!llmw_json_get(message, "parts|content.parts")) {
    llmw_add_prompt(encoder, llmw_json_text_at(message, "text"));
  } else {
    LLMW_EACH_ITEM (part, llmw_json_get(message, "parts|content.parts")) {
      if (llmw_add_user_part(encoder, part)) continue;
      llmw_reject(encoder, "A user's part needs text, inlineData or fileData, with its mimeType.",
                  LLMW_NO_TEXT);
    }
  }
  llmw_end_message(encoder, message);
}

void llmw_read_history(llmw_encoder *encoder) {
  llmw_json *message =
      llmw_json_first(llmw_json_get(encoder->request, "messages"), LLMW_JSON_ARRAY);
  llmw_tool_round before_any_answer = tool_round_from(message, 0);
  llmw_add_results(encoder, &before_any_answer);
  encoder->message = 0;
  for (llmw_json *next = NULL; message; message = next, encoder->message++) {
    next = llmw_json_next(message);
    llmw_role role = llmw_role_of(message);
    if (role == LLMW_ROLE_TOOL) continue; /* The answer before it has taken it. */
    size_t before = encoder->pieces.len;
    add_message(encoder, message, role);
    if (encoder->pieces.len == before)
      llmw_warn(encoder, "The message was left out: it has nothing to send.");
  }
  llmw_drop_dangling_pieces(encoder);
  encoder->message = LLMW_NOT_FOUND;
}
