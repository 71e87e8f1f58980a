/* Which tag of the table comes next. */
#include <string.h>

#include "markup/scanner.h"

llmw_json *llmw_offered_tool(const llmw_settings *settings, llmw_string name) {
  llmw_json *declared = llmw_declared_tool(&settings->declared_tools, LLMW_NO_TEXT, name);
  if (declared) name = llmw_json_text_at(declared, "name");
  LLMW_EACH_ITEM (tool, settings->tools) {
    if (llmw_text_equal(name, llmw_json_text_at(tool, "name"))) return tool;
  }
  return NULL;
}

llmw_found llmw_find_tag(const llmw_scanner *self, const llmw_tag *tags, uint32_t place,
                         llmw_string text, llmw_text_end end) {
  llmw_json *tools = self->settings->tools;
  if (text.len >= LLMW_LONGEST_TAG) {
    text.len = LLMW_LONGEST_TAG;
    end = LLMW_PART_ENDS;
  }
  llmw_tag_match start = {.at = text.data, .end = text.data + text.len, .tools = tools};
  start.is_last = end == LLMW_ANSWER_ENDS;
  if (self->mode & place & LLMW_STRICT_MODES) start.at = llmw_scan_space(start.at, start.end);
  for (const llmw_tag *tag = tags; tag->pattern; tag++) {
    if (!(tag->modes & place)) continue;
    llmw_tag_match match = start;
    llmw_fit fit = llmw_match_tag(&match, tag->pattern);
    if (!fit || (tools && match.name.len && !llmw_offered_tool(self->settings, match.name)))
      continue;
    llmw_string name = match.name.len ? match.name : match.key;
    if (fit == LLMW_FITS)
      return (llmw_found){tag, (size_t)((match.rest ? match.rest : match.at) - text.data), name};
    if (!end) return (llmw_found){.len = LLMW_WAIT};
    /* It has its name, so it is a call that was cut short. */
    if (end == LLMW_IS_CUT && match.name.len) return (llmw_found){tag, text.len, name};
  }
  return (llmw_found){0};
}

bool llmw_begins_no_tag(llmw_scanner *self, uint32_t place, llmw_string text) {
  uint32_t start;
  if (text.len < sizeof start) return false;
  text.len = sizeof start;
  memcpy(&start, text.data, sizeof start);
  uint64_t key = (uint64_t)place << 32 | start;
  uint64_t *known = &self->dead_ends[key % LLMW_DEAD_ENDS];
  if (*known != key && !llmw_find_tag(self, llmw_tags, place, text, LLMW_GOES_ON).len) *known = key;
  return *known == key;
}
