/* Requests and messages in this library's own stored form (docs/formats.md). JavaScript's classes
 * are checked by these functions too. */
#ifndef LLMW_FORMATS_LLMWEAVE_READ_REQUEST_H
#define LLMW_FORMATS_LLMWEAVE_READ_REQUEST_H

#include "request/decoder.h"

/* read_request.c. What has a version may have members of a later release or of the application,
 * and gets a warning for them; so does all that `is_lenient`. Else they are refused. */
void llmw_read_stored_request(llmw_decoder *decoder, llmw_json *request, bool is_lenient);
void llmw_read_stored_parameters(llmw_decoder *decoder, llmw_json *stored, bool is_lenient);
void llmw_read_stored_tool(llmw_decoder *decoder, llmw_json *stored);
void llmw_read_stored_format(llmw_decoder *decoder, llmw_json *stored);

/* read_request_message.c */
void llmw_read_stored_message(llmw_decoder *decoder, llmw_json *stored);
llmw_native llmw_take_stored_native(llmw_decoder *decoder, llmw_json *holder);

/* Takes a member only if it has one of the types: stored data may use the name in its own way. */
llmw_json *llmw_take_if(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types);

/* Warns of the members that are left, but for `except` (words). `message` may be NULL. */
void llmw_warn_of_rest(llmw_decoder *decoder, llmw_json *object, const llmw_message *message,
                       const char *except);

/* Returns whether `stored` has a version. One of a later release is refused. */
bool llmw_take_version(llmw_decoder *decoder, llmw_json *stored);

#endif
