#include "errors/times.h"

enum {
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  DATE_FIELDS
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

/* From 1, for a word that is a month's name; else 0. */
static int32_t month_named(llmw_string word) {
  llmw_string names = LLMW_LITERAL("JanFebMarAprMayJunJulAugSepOctNovDec");
  size_t at = word.len == 3 ? llmw_text_find(names, word) : LLMW_NOT_FOUND;
  return at != LLMW_NOT_FOUND && at % 3 == 0 ? (int32_t)at / 3 + 1 : 0;
}

/* RFC 3339, and the three forms of RFC 9110, 5.6.7:
 * "Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994". */
int64_t llmw_read_date(llmw_string text) {
  static const uint8_t year_first[] = {YEAR, MONTH, DAY, HOUR, MINUTE, SECOND};
  static const uint8_t day_first[] = {DAY, MONTH, YEAR, HOUR, MINUTE, SECOND};
  static const uint8_t month_first[] = {MONTH, DAY, HOUR, MINUTE, SECOND, YEAR};
  const uint8_t *order = year_first;
  int32_t values[DATE_FIELDS];
  int count = 0;
  const char *end = text.data + text.len;
  for (const char *at = text.data; at < end && count < DATE_FIELDS;) {
    const char *start = at++;
    if (llmw_is_digit(*start)) {
      while (at < end && llmw_is_digit(*at)) at++;
      if (at - start > 4) return -1;
      values[count++] = (int32_t)llmw_text_number(llmw_text_between(start, at), 1);
    } else if (llmw_is_letter(*start) && count < 2) {
      while (at < end && llmw_is_letter(*at)) at++;
      values[count] = month_named(llmw_text_between(start, at));
      if (values[count]) order = count++ ? day_first : month_first;
    }
  }
  if (count < DATE_FIELDS) return -1;
  int32_t fields[DATE_FIELDS];
  for (int i = 0; i < DATE_FIELDS; i++) fields[order[i]] = values[i];
  if (order == day_first && fields[YEAR] < 100) fields[YEAR] += fields[YEAR] < 70 ? 2000 : 1900;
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
