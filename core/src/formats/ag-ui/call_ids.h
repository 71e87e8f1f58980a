/* The client takes a call whose id it has seen in the thread for that same call, and some providers
 * repeat ids. So a repeated id goes to the client with this mark and its count after it. */
#ifndef LLMW_FORMATS_AG_UI_CALL_IDS_H
#define LLMW_FORMATS_AG_UI_CALL_IDS_H

#define LLMW_AG_UI_REPEAT_MARK "~repeat"

#endif
