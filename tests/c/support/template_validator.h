/* Finds the mistakes that the renderer of request/template.h would take for absent values. */
#ifndef TESTS_SUPPORT_TEMPLATE_VALIDATOR_H
#define TESTS_SUPPORT_TEMPLATE_VALIDATOR_H

/* What is wrong with `template`, or NULL. `paths` (words) are those that its `json` can have. */
const char *template_error(const char *template, const char *paths);

#endif
