/* The stage that finds the thinking and tool calls which open models write into their text. */
#ifndef LLMW_MARKUP_MARKUP_H
#define LLMW_MARKUP_MARKUP_H

#include "aggregate/stage.h"

extern const llmw_stage llmw_markup;

#endif
