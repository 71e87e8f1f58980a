#include "live_values.h"

#include "json/live.h"

typedef struct live_value {
  uint32_t candidate;
  int32_t part;
  llmw_live_json json;
} live_value;

static live_value *value_at(llmw_live_values *live, uint32_t candidate, int32_t part) {
  uint64_t key = ((uint64_t)candidate + 1) << 32 | (uint32_t)part;
  llmw_map_value *place = llmw_map_at(&live->places, key);
  if (!place) return NULL;
  if (!place->number) {
    live_value *added = llmw_buffer_extend(&live->values, sizeof *added);
    if (!added) return NULL;
    *added =
        (live_value){candidate,
                     part,
                     {.max_depth = live->max_depth, .allows_fence = part == LLMW_RECORD_NO_PART}};
    place->number = LLMW_ITEM_COUNT(live_value, live->values);
  }
  return &LLMW_ITEMS(live_value, live->values)[place->number - 1];
}

static void add_token(llmw_batch *batch, const live_value *value, const llmw_token *token) {
  if (token->lone_surrogate) {
    llmw_batch_add(batch, LLMW_RECORD_SURROGATE, value->candidate, value->part, LLMW_NO_TEXT);
    if (!batch->records.failed) *llmw_batch_last_word(batch) = (int32_t)token->lone_surrogate;
  }
  llmw_batch_add(batch, LLMW_RECORD_TOKEN + (int32_t)token->type, value->candidate, value->part,
                 token->text);
}

static void end_turn(llmw_live_values *live, llmw_batch *batch) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(live_value, live->values); i++) {
    live_value *value = &LLMW_ITEMS(live_value, live->values)[i];
    llmw_token token;
    if (llmw_live_json_end(&value->json, &token)) add_token(batch, value, &token);
  }
  llmw_live_values_free(live);
}

bool llmw_live_values_read(llmw_live_values *live, const llmw_chunk *chunk, llmw_batch *batch) {
  if (chunk->type == LLMW_CHUNK_LAST) end_turn(live, batch);
  if (chunk->type != LLMW_CHUNK_TEXT && chunk->type != LLMW_CHUNK_TOOL_ARGUMENTS) return true;
  int32_t part = chunk->type == LLMW_CHUNK_TEXT ? LLMW_RECORD_NO_PART : (int32_t)chunk->part;
  live_value *value = value_at(live, chunk->candidate, part);
  if (!value) return false;
  llmw_string input = chunk->text;
  bool follows_piece = false;
  for (llmw_token token; llmw_live_json_next(&value->json, &input, &token);) {
    /* Each escape is a piece of its own, and one record can hold them all. */
    bool is_piece = token.type == LLMW_TOKEN_STRING_PIECE;
    if (is_piece && follows_piece && !token.lone_surrogate) {
      llmw_batch_extend(batch, token.text);
    } else {
      add_token(batch, value, &token);
    }
    follows_piece = is_piece;
  }
  return true;
}

void llmw_live_values_free(llmw_live_values *live) {
  llmw_buffer_free(&live->values);
  llmw_map_free(&live->places);
}
