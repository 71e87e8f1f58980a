#include "errors/times.h"

enum {
  YEAR,
  MONTH,
  DAY,
  HOUR,
  DATE_FIELDS = HOUR + 3
};

static int64_t unix_ms(const int32_t *fields) {
  /* Years start in March here, so that a leap day is the last of its year. */
  int32_t year = fields[YEAR] - (fields[MONTH] < 3);
  int32_t month = (fields[MONTH] + 9) % 12;
  const int32_t days_before_1970 = 719469;
  int64_t time = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 +
                 fields[DAY] - days_before_1970;
  for (int i = HOUR; i < DATE_FIELDS; i++) time = time * (i == HOUR ? 24 : 60) + fields[i];
  return fields[YEAR] < 1970 ? -1 : time * 1000;
}

int64_t llmw_read_date(llmw_string text) {
  int32_t fields[DATE_FIELDS];
  int count = 0;
  bool starts_with_day = false;
  for (size_t at = 0; at < text.len && count < DATE_FIELDS; at++) {
    if (at && (llmw_is_digit(text.data[at - 1]) || (count == MONTH && text.data[at] == ' ')))
      continue;
    int64_t number = llmw_text_number(llmw_text_from(text, at), 1);
    if (number < 0 && count == MONTH && text.len - at > 3) {
      size_t name_at = llmw_text_find(LLMW_LITERAL("JanFebMarAprMayJunJulAugSepOctNovDec"),
                                      (llmw_string){text.data + at, 3});
      if (name_at == LLMW_NOT_FOUND) return -1;
      number = (int64_t)name_at / 3 + 1;
      starts_with_day = true;
    }
    if (number > 9999) return -1;
    if (number >= 0) fields[count++] = (int32_t)number;
  }
  if (count < DATE_FIELDS) return -1;
  if (starts_with_day) {
    int32_t day = fields[YEAR];
    fields[YEAR] = fields[DAY];
    fields[DAY] = day;
  }
  return unix_ms(fields);
}

int64_t llmw_read_duration(llmw_string text, int64_t bare_unit_ms) {
  static const struct {
    const char *words;
    int32_t ms;
  } units[] = {{"ms|milli*", 1},
               {"s|sec*", 1000},
               {"m|min*", 60 * 1000},
               {"h|hr*|hour*", 60 * 60 * 1000},
               {"d|day*", 24 * 60 * 60 * 1000}};
  const char *end = text.data + text.len;
  const char *at = text.data;
  int64_t total = -1;
  for (size_t terms = 0; terms < LLMW_COUNT(units) && at < end && llmw_is_digit(*at); terms++) {
    llmw_string number = llmw_text_between(at, end);
    while (at < end && (llmw_is_digit(*at) || *at == '.' || *at == ' ')) at++;
    const char *word = at;
    while (at < end && llmw_is_letter(*at)) at++;
    int64_t unit_ms = bare_unit_ms;
    for (size_t i = 0; i < LLMW_COUNT(units); i++) {
      if (llmw_text_is_like(llmw_text_between(word, at), units[i].words)) unit_ms = units[i].ms;
    }
    if (!unit_ms) break;
    total += (total < 0) + llmw_text_number(number, unit_ms);
    at = llmw_scan_space(at + (at < end && *at == ','), end);
  }
  return total < LLMW_LARGEST_NUMBER ? total : LLMW_LARGEST_NUMBER;
}
