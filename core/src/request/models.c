/* What each family of models takes. Rows hold from a version on, so one that is newer than this
 * table is treated like the newest that it knows. So is a name with no version. */
#include <string.h>

#include "request/encoder.h"

#define VERSION(major, minor) ((major)*100 + (minor))
#define CLAUDE_APIS "anthropic|bedrock"
#define GEMINI_APIS "gemini|gemini-interactions"
#define OPENAI_APIS "openai-chat|openai-responses"
#define O_SERIES "o1|o1-*|o3|o3-*|o4-*"
#define NOT_GPT "-oss|gpt-35|gpt-j|gpt-neo|gpt-2|gpt-audio"

enum {
  NEWEST = VERSION(99, 99)
};

/* A row holds if the model's name contains one of `family`, one of `variant` if there is that, and
 * none of `unless`; and if the version after `family` is from `from` up to, but without, `until`.
 * A row with versions has one word as its family. */
typedef struct model_row {
  const char *dialects;
  const char *family;
  const char *variant;
  const char *unless;
  const char *names; /* Words, for a family whose name is too short to search for. */
  int from;
  int until; /* 0 for no end. */
  uint32_t lacks;
  uint32_t has; /* Of its dialect's rare capabilities. */
  uint32_t rules;
  int32_t most_output;
} model_row;

static const model_row models[] = {
    /* https://platform.claude.com/docs/en/models/sonnet-5-5/migration-guide, the guides beside it,
     * and the catalogue of @ai-sdk/anthropic 4.0. */
    {CLAUDE_APIS, "claude", .until = VERSION(4, 6), .lacks = LLMW_CAN_EFFORT_LEVEL},
    {CLAUDE_APIS, "claude", .from = VERSION(4, 1), .rules = LLMW_RULE_ONE_SAMPLER},
    {CLAUDE_APIS, "claude",
     .rules = LLMW_RULE_NO_SAMPLING_IN_THINKING | LLMW_RULE_NO_FORCE_WITH_BUDGET |
              LLMW_RULE_TEMPERATURE_UP_TO_1},
    {CLAUDE_APIS, "claude", .from = VERSION(4, 6), .rules = LLMW_RULE_NO_PREFILL},
    {CLAUDE_APIS, "claude", .until = VERSION(4, 7), .lacks = LLMW_CAN_EFFORT_XHIGH},
    {CLAUDE_APIS, "claude", .from = VERSION(4, 7), .lacks = LLMW_CAN_BUDGET,
     .rules = LLMW_RULE_NO_SAMPLING | LLMW_RULE_EFFORT_FOR_BUDGET},
    {"anthropic", "claude", .from = VERSION(4, 8), .has = LLMW_CAN_LATE_SYSTEM},
    {CLAUDE_APIS, "claude", .from = VERSION(5, 0), .rules = LLMW_RULE_THINKS_BY_DEFAULT},
    {CLAUDE_APIS, "claude", .unless = "haiku", .from = VERSION(5, 5),
     .lacks = LLMW_CAN_EFFORT_NONE | LLMW_CAN_FORCE},
    {CLAUDE_APIS, "claude", "fable|mythos", .lacks = LLMW_CAN_EFFORT_NONE},
    {CLAUDE_APIS, "claude", "fable|mythos", .from = VERSION(5, 1), .lacks = LLMW_CAN_FORCE},
    {CLAUDE_APIS, "claude", .until = VERSION(3, 5), .most_output = 4096},
    {CLAUDE_APIS, "claude", .from = VERSION(3, 5), .until = VERSION(3, 7), .most_output = 8192},
    {CLAUDE_APIS, "claude", .from = VERSION(4, 0), .most_output = 64000},
    {CLAUDE_APIS, "claude", "opus", .from = VERSION(4, 0), .until = VERSION(4, 5),
     .most_output = 32000},
    {CLAUDE_APIS, "claude", .from = VERSION(4, 6), .most_output = 128000},

    /* https://ai.google.dev/gemini-api/docs/thinking and the catalogue of @ai-sdk/google 4.0. */
    {"gemini", "gemini", .until = VERSION(3, 0), .lacks = LLMW_CAN_EFFORT_LEVEL},
    {GEMINI_APIS, "gemini", "-pro", .lacks = LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MINIMAL,
     .rules = LLMW_RULE_THINKS_BY_DEFAULT},
    {GEMINI_APIS, "gemini", .from = VERSION(3, 0), .lacks = LLMW_CAN_EFFORT_NONE},
    {GEMINI_APIS, "gemini", .unless = "-lite", .from = VERSION(3, 7),
     .lacks = LLMW_CAN_EFFORT_MINIMAL},
    {"gemini|openai-chat", "gemini", .from = VERSION(3, 0), .rules = LLMW_RULE_SIGNED_CALLS},
    {GEMINI_APIS, "gemini", .most_output = 65536},
    {GEMINI_APIS, "gemini", "-argon|-carbon", .most_output = 32768},

    /* The types of openai 7.79, and the catalogue of @ai-sdk/openai 4.0. Azure writes 3.5 as 35. */
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT, .until = VERSION(5, 0), .lacks = LLMW_CAN_ANY_EFFORT},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT "|-chat", .from = VERSION(5, 0), .lacks = LLMW_CAN_STOP,
     .has = LLMW_CAN_CUSTOM_TOOLS, .rules = LLMW_RULE_NO_SAMPLING_IN_THINKING,
     .most_output = 128000},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT, .from = VERSION(5, 0), .until = VERSION(5, 1),
     .lacks = LLMW_CAN_EFFORT_NONE, .rules = LLMW_RULE_THINKS_BY_DEFAULT},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT, .from = VERSION(5, 1),
     .lacks = LLMW_CAN_EFFORT_MINIMAL},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT "|-max", .until = VERSION(5, 2),
     .lacks = LLMW_CAN_EFFORT_XHIGH},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT, .from = VERSION(5, 4), .has = LLMW_CAN_NAMESPACES},
    {"openai-chat", "gpt-", .unless = NOT_GPT "|-pro", .from = VERSION(5, 4),
     .rules = LLMW_RULE_NO_TOOLS_IN_THINKING},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT, .from = VERSION(5, 5),
     .rules = LLMW_RULE_THINKS_BY_DEFAULT},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT, .until = VERSION(5, 6), .lacks = LLMW_CAN_EFFORT_MAX},
    {OPENAI_APIS, "gpt-", .unless = NOT_GPT "|-terra|-luna", .from = VERSION(6, 1),
     .lacks = LLMW_CAN_EFFORT_NONE},
    {OPENAI_APIS, "gpt-", "-astra|-cyber|-5-codex|5.2-codex",
     .lacks = LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MINIMAL, .rules = LLMW_RULE_THINKS_BY_DEFAULT},
    {OPENAI_APIS, "gpt-", "-pro",
     .lacks = LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_EFFORT_LOW,
     .rules = LLMW_RULE_THINKS_BY_DEFAULT},
    {OPENAI_APIS, "gpt-5-pro", .lacks = LLMW_CAN_EFFORT_MEDIUM},
    {OPENAI_APIS, "gpt-4o", .most_output = 16384},
    {OPENAI_APIS, "gpt-4.1", .most_output = 32768},
    {OPENAI_APIS, "o", .names = O_SERIES, .lacks = LLMW_CAN_ANY_EFFORT & ~LLMW_CAN_EFFORT,
     .rules = LLMW_RULE_NO_SAMPLING},
    {OPENAI_APIS, "o", .unless = "o3-mini", .names = "o3|o3-*|o4-*", .lacks = LLMW_CAN_STOP},

    /* An id has its vendor before a dot. The fields for thinking are Claude's own, and a result's
     * status and cache points are for Claude and Nova: @aws-sdk/client-bedrock-runtime. */
    {"bedrock", ".", .unless = "claude", .lacks = LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_NONE},
    {"bedrock", ".", .unless = "claude|nova", .lacks = LLMW_CAN_FLAG_ERRORS | LLMW_CAN_MARK_CACHE},
    {"bedrock", "meta.|mistral.|cohere.|ai21.|writer.|deepseek.|qwen.",
     .rules = LLMW_RULE_NO_SIGNATURES},
    {"bedrock", "meta.|mistral.", .rules = LLMW_RULE_ANSWER_AFTER_RESULTS},

    /* The tokeniser of Mistral's models checks ids, on whichever server it runs. */
    {"*", "stral|xtral", .rules = LLMW_RULE_PLAIN_FOREIGN_IDS},
};

static size_t digits_at(llmw_string text) {
  size_t count = 0;
  while (count < text.len && llmw_is_digit(text.data[count])) count++;
  return count;
}

/* As in claude-3-5-haiku, claude-opus-4-20250514, gpt-5.1 or gemini-2.5-pro; else NEWEST. */
static int version_in(llmw_string name, const char *family) {
  size_t len = strlen(family);
  while (name.len >= len && !llmw_text_is_like((llmw_string){name.data, len}, family))
    name = llmw_text_from(name, 1);
  while (name.len && !digits_at(name)) name = llmw_text_from(name, 1);
  len = digits_at(name);
  if (!len || len > 2) return NEWEST;
  int major = (int)llmw_text_number(name, 1);
  name = llmw_text_from(name, len);
  if (!llmw_text_is(name, "-*|.*")) return VERSION(major, 0);
  name = llmw_text_from(name, 1);
  len = digits_at(name);
  return VERSION(major, len && len <= 2 ? (int)llmw_text_number(name, 1) : 0);
}

static bool holds(const model_row *row, llmw_string dialect, llmw_string name) {
  if (!llmw_text_is(dialect, row->dialects) || !llmw_text_contains(name, row->family) ||
      (row->variant && !llmw_text_contains(name, row->variant)) ||
      (row->names && !llmw_text_is(name, row->names)) ||
      (row->unless && llmw_text_contains(name, row->unless)))
    return false;
  if (!row->from && !row->until) return true;
  int version = version_in(name, row->family);
  return version >= row->from && (!row->until || version < row->until);
}

/* No name is so long, and a client may send any. */
static llmw_string start_of(llmw_string name) {
  const size_t longest = 256;
  return (llmw_string){name.data, name.len < longest ? name.len : longest};
}

void llmw_select_model(llmw_encoder *encoder) {
  llmw_string dialect = llmw_text_of(llmw_dialect_name(encoder->to.dialect));
  uint32_t lacks = encoder->endpoint.lacks;
  encoder->most_output = -1;
  for (const model_row *row = models; row < models + LLMW_COUNT(models); row++) {
    if (!holds(row, dialect, start_of(encoder->chat->model))) continue;
    lacks |= row->lacks;
    encoder->capabilities |= row->has & encoder->dialect->rare_capabilities;
    encoder->rules |= row->rules;
    if (row->most_output) encoder->most_output = row->most_output;
  }
  encoder->capabilities &= ~lacks;
}

static size_t vendor_of(llmw_string name) {
  static const char *const vendors[] = {
      "claude", "gemini", "gpt-|codex|openai/", "deepseek", "kimi", "glm-", "minimax", "grok",
      "qwen",   "nova-",  "stral|xtral",        "llama"};
  if (llmw_text_is(name, O_SERIES)) name = LLMW_LITERAL("gpt-");
  for (size_t i = 0; i < LLMW_COUNT(vendors); i++) {
    if (llmw_text_contains(start_of(name), vendors[i])) return i + 1;
  }
  return 0;
}

bool llmw_is_other_vendor(llmw_string model, llmw_string other) {
  if (!model.len || llmw_text_equal(model, other)) return false;
  size_t vendor = vendor_of(model);
  size_t other_vendor = vendor_of(other);
  return vendor && other_vendor && vendor != other_vendor;
}
