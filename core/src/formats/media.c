#include "formats/media.h"

typedef struct magic {
  const char *starts; /* In base64. */
  const char *type;
} magic;

static llmw_part *begin_by_magic(llmw_candidate *candidate, llmw_json *base64, const magic *table) {
  if (!base64) return NULL;
  while (!llmw_json_is_word(base64, table->starts)) table++;
  return llmw_begin_media(candidate, llmw_text_of(table->type), base64);
}

llmw_part *llmw_begin_image(llmw_candidate *candidate, llmw_json *base64) {
  static const magic images[] = {{"/9j/*", "image/jpeg"},
                                 {"UklGR*", "image/webp"},
                                 {"R0lGOD*", "image/gif"},
                                 {"*", "image/png"}};
  return begin_by_magic(candidate, base64, images);
}

llmw_part *llmw_begin_audio(llmw_candidate *candidate, llmw_json *base64) {
  static const magic sounds[] = {{"UklGR*", "audio/wav"},
                                 {"SUQz*|//u*|//N*|//P*", "audio/mpeg"},
                                 {"ZkxhQ*", "audio/flac"},
                                 {"T2dnU*", "audio/ogg"},
                                 {"*", "audio/pcm"}};
  return begin_by_magic(candidate, base64, sounds);
}

llmw_part *llmw_begin_data_url(llmw_candidate *candidate, llmw_json *url) {
  if (!llmw_json_is_word(url, "data:*")) return NULL;
  llmw_string rest = llmw_text_from(llmw_json_text(url), LLMW_LITERAL("data:").len);
  llmw_string mark = LLMW_LITERAL(";base64,");
  size_t at = llmw_text_find(rest, mark);
  if (at == LLMW_NOT_FOUND) return NULL;
  llmw_json base64 = llmw_json_string(llmw_text_from(rest, at + mark.len));
  return llmw_begin_media(candidate, (llmw_string){rest.data, at}, &base64);
}
