/* What the files that rewrite a schema share. */
#ifndef LLMW_SCHEMA_REWRITER_H
#define LLMW_SCHEMA_REWRITER_H

#include "schema/fit.h"
#include "schema/rewrite.h"

enum {
  LLMW_DEEPEST_INLINING = 64
};

typedef struct llmw_rewriter {
  llmw_encoder *encoder;
  llmw_schema_context context;
  unsigned rules;
  bool is_tool;
  bool is_trial;         /* It only asks whether the schema can be closed. */
  bool is_inexpressible; /* The rules cannot say what the schema says. */
  bool is_over_limit;
  llmw_buffer out;
  /* Inlining references could multiply a schema, or the work on it, without end. */
  size_t most_bytes;
  size_t steps_left;
  size_t depth;
  llmw_json *ancestors[LLMW_DEEPEST_INLINING];
} llmw_rewriter;

/* A schema, or one that it includes through $ref, allOf, anyOf or oneOf. */
typedef struct llmw_branch {
  llmw_json *schema;
  size_t parent;       /* The index of the branch that includes it. */
  bool is_variant;     /* It is in its parent's anyOf or oneOf. */
  bool is_alternative; /* It or a branch above it is a variant, so a value need not fit it. */
  bool is_never_object;
  size_t object_variants;

  /* Its part in the latest poll; see llmw_poll_add. */
  size_t poll;
  size_t passed_variants;
  bool has_passed;
} llmw_branch;

#define LLMW_EACH_BRANCH(branch, list)                                                             \
  for (const llmw_branch *branch = LLMW_ITEMS(llmw_branch, list),                                  \
                         *branch##_end = branch ? branch + LLMW_ITEM_COUNT(llmw_branch, list)      \
                                                : NULL;                                            \
       branch != branch##_end; branch++)

/* One schema that is being written. */
typedef struct llmw_schema_node {
  llmw_json *variants;  /* Its anyOf, or what can be written as that; NULL if it is not kept. */
  llmw_buffer branches; /* Of llmw_branch: itself, and those that are merged into it. */
  llmw_buffer refused;  /* An object of the keywords that go into its description. */
  size_t polls;
  bool is_merged;
  bool is_object;
  bool is_object_root;
  bool wraps_reference; /* Its $ref is written as the only variant of an anyOf. */
  bool has_properties;  /* They have been written. */
  bool has_any_property;
} llmw_schema_node;

static inline bool llmw_has_schema_rule(const llmw_rewriter *self, unsigned rules) {
  return self->rules & rules;
}

/* ---- rewrite.c ---- */

/* Counts work. Returns false once the rewriting is to stop. */
bool llmw_schema_spend(llmw_rewriter *self, size_t steps);

/* As llmw_warn_about. The second also notes that the schema cannot be closed. */
void llmw_schema_warn(llmw_rewriter *self, const char *sentence, llmw_string subject);
void llmw_schema_warn_inexpressible(llmw_rewriter *self, const char *sentence, llmw_string subject);

/* ---- keywords.c ---- */

/* `bases` is NULL, or has the branches that a value must fit besides. */
void llmw_write_schema(llmw_rewriter *self, llmw_json *schema, const llmw_buffer *bases);
void llmw_write_schema_key(llmw_rewriter *self, llmw_json *member);

/* ---- plan.c ---- */

void llmw_plan_node(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema,
                    const llmw_buffer *bases);

/* The keyword that makes merging necessary, or NULL. */
llmw_json *llmw_reason_to_merge(const llmw_rewriter *self, llmw_json *schema, bool is_object_root);

/* Whether `schema` may be inlined here: not into itself, and not too deep. */
bool llmw_may_inline(const llmw_rewriter *self, const llmw_json *schema);

/* ---- references.c ---- */

/* Whether the schema's $ref leads through a keyword that is folded, renamed or left out. */
bool llmw_reference_may_dangle(llmw_rewriter *self, llmw_json *schema);

/* Writes the schema's $ref as a schema of its own or, if it may dangle, what it refers to. */
void llmw_write_reference(llmw_rewriter *self, llmw_json *schema);

bool llmw_schema_is_recursive(llmw_rewriter *self);

/* ---- branches.c ---- */

/* Adds `branch` and all that it includes to `list`. Returns false if it could not reach all. */
bool llmw_collect_branches(llmw_rewriter *self, llmw_buffer *list, llmw_branch branch);

/* The keyword's value in the first branch that is no alternative and has it, or NULL. */
llmw_json *llmw_node_keyword(llmw_rewriter *self, const llmw_schema_node *node, const char *name);

/* A poll asks whether every object that fits the node fits one of some branches. Start it, and add
 * each of those, by its index. The answer is yes as soon as an addition returns true. */
void llmw_poll_start(llmw_schema_node *node);
bool llmw_poll_add(llmw_schema_node *node, size_t index);

/* ---- properties.c ---- */

bool llmw_rewrites_required(const llmw_rewriter *self, const llmw_schema_node *node);

/* Writes `properties`, once, and `required` if that is rewritten. */
void llmw_write_properties(llmw_rewriter *self, llmw_schema_node *node);

#endif
