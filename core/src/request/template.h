/* JSON from templates, so that a dialect reads like its provider's reference. A template is JSON
 * with ' for ", in which commas come out right whatever is left out, and:
 *
 *   $name       A member of llmw_values, or else a path in its `json`. Within quotes it is written
 *               as text, elsewhere as JSON. It fails if it is absent, empty or false.
 *   $name?      The same, but it may be empty.
 *   ...$name    The members of an object.
 *   #name       Writes nothing, and fails as $name does.
 *   #name=word  Fails unless the value is that word, which may end in '*'. A space follows it.
 *   a|b         The first of these in which nothing fails.
 *   (a)         Is left out if it fails. What has values only in groups fails if all of them do.
 *   (a)!        Must not fail.
 *
 * So {'id':'$id'('title':'$name')} needs an id, and has a title if there is a name.
 *
 * The renderer trusts its templates; tests/c/templates.c checks their syntax and names. */
#ifndef LLMW_REQUEST_TEMPLATE_H
#define LLMW_REQUEST_TEMPLATE_H

#include "request/encoder.h"

/* The strings of llmw_values, in their order. */
/* clang-format off */
#define LLMW_TEMPLATE_VALUES(X) \
  X(text) X(thinking) X(id) X(name) X(arguments) X(args) X(custom) X(failed) X(signature) \
  X(redacted) X(fields) X(block) X(mime) X(format) X(data) X(uri) X(url) X(label) X(items) \
  X(files) X(system) X(tools) X(schema) X(strict) X(strict_tools) X(choice) X(effort) X(budget) \
  X(limit) X(settings) X(stream)
/* clang-format on */

/* Fragments that several dialects and providers share. */
#define LLMW_EFFORT_OR_NONE "('$effort'|#thinking=disabled 'none')!"
#define LLMW_THINKING_SWITCH "(#thinking=disabled 'disabled'|#thinking 'enabled')!"
#define LLMW_CHAT_EFFORT "('reasoning_effort':" LLMW_EFFORT_OR_NONE ")"
#define LLMW_CHAT_USAGE "(#stream 'stream_options':{'include_usage':true})"
#define LLMW_CACHE_CONTROL "'cache_control':{'type':'ephemeral'}"
#define LLMW_CLAUDE_THINKING "'thinking':{'type':'$thinking'('budget_tokens':$budget)}"

/* Adds to `out`, after a comma if one is due. A template that fails adds nothing. */
void llmw_add_template(llmw_buffer *out, const char *template, const llmw_values *values);

/* Empty if it fails. The text lasts as long as the encoder. */
llmw_string llmw_render(llmw_encoder *encoder, const char *template, const llmw_values *values);

#endif
