/* Seeded changes to a body that mostly leave its JSON valid, so that they reach the dialects. */
#ifndef TESTS_SUPPORT_MUTATION_H
#define TESTS_SUPPORT_MUTATION_H

#include "base/buffer.h"

/* A number below `bound`, which is not 0. Any `state` will do for a seed. */
size_t random_below(uint64_t *state, size_t bound);

void mutate(llmw_buffer *body, uint64_t *state);

/* The same, but lines and members are taken from `donor`. */
void mutate_with(llmw_buffer *body, llmw_string donor, uint64_t *state);

/* Gives AWS frames the CRCs that their bytes call for; leaves other bodies as they are. */
void repair_checksums(llmw_buffer *body);

#endif
