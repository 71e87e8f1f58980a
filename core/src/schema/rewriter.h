/* What the files that rewrite a schema share. */
#ifndef LLMW_SCHEMA_REWRITER_H
#define LLMW_SCHEMA_REWRITER_H

#include "schema/fit.h"
#include "schema/rewrite.h"

/* Merging inlines references, which could otherwise multiply a schema without end. */
enum {
  LLMW_DEEPEST_MERGE = 64,
  LLMW_MOST_BRANCHES = 500, /* Of one node. */
  LLMW_MOST_MERGED_BRANCHES = 10000
};

typedef struct llmw_rewriter {
  llmw_encoder *encoder;
  llmw_schema_context context;
  unsigned rules;
  llmw_buffer out;
  size_t merged_branches;
  size_t depth;
  llmw_json *ancestors[LLMW_DEEPEST_MERGE];
} llmw_rewriter;

/* A schema, or one that it includes through $ref, allOf, anyOf or oneOf. */
typedef struct llmw_branch {
  llmw_json *schema;
  uint16_t parent;     /* The index of the branch that includes it. */
  bool is_variant;     /* It is in its parent's anyOf or oneOf. */
  bool is_alternative; /* It or a branch above it is a variant, so a value need not fit it. */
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
  bool is_merged;
  bool is_object;
  bool is_object_root;
  bool has_properties; /* They have been written. */
} llmw_schema_node;

/* ---- schema.c ---- */

/* Writes a schema, a list of them or a boolean one. `bases` is NULL, or has the branches that a
 * value must fit besides. */
void llmw_write_schema(llmw_rewriter *self, llmw_json *schema, const llmw_buffer *bases);
void llmw_write_schema_key(llmw_rewriter *self, llmw_json *member);

/* ---- schema_plan.c ---- */

/* Fills in `node`, and returns the schema to write: `schema`, or what it refers to. */
llmw_json *llmw_plan_node(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema,
                          const llmw_buffer *bases);

/* ---- schema_branches.c ---- */

/* Adds `branch` and all that it includes to `list`, up to LLMW_MOST_BRANCHES. */
void llmw_collect_branches(llmw_rewriter *self, llmw_buffer *list, llmw_branch branch);

/* The first branch that is no alternative and has the keyword, or NULL. */
const llmw_branch *llmw_branch_with(const llmw_schema_node *node, llmw_string keyword);

/* Whether every object that fits the node fits a branch that passes the test. */
bool llmw_branches_agree(llmw_rewriter *self, const llmw_schema_node *node,
                         bool (*test)(const llmw_branch *branch, llmw_string name),
                         llmw_string name);

/* ---- schema_properties.c ---- */

bool llmw_rewrites_required(const llmw_rewriter *self, const llmw_schema_node *node);

/* Writes `properties`, once, and `required` if that is rewritten. */
void llmw_write_properties(llmw_rewriter *self, llmw_schema_node *node);

#endif
