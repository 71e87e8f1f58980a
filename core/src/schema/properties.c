/* Writes the properties that an object has in all its branches, and says which are required. */
#include "schema/rewriter.h"
#include "json/write.h"

static llmw_json *property_of(const llmw_branch *branch, llmw_string name) {
  return llmw_json_member(llmw_json_get(branch->schema, "properties"), name);
}

/* Whether a branch before `end`, or with NULL any branch, has the property. */
static bool is_declared(const llmw_schema_node *node, const llmw_branch *end, llmw_string name) {
  LLMW_EACH_BRANCH(branch, node->branches) {
    if (branch == end) break;
    if (property_of(branch, name)) return true;
  }
  return false;
}

static bool narrows(const llmw_branch *branch, llmw_string name) {
  return branch->is_alternative && property_of(branch, name);
}

static bool lists_as_required(const llmw_branch *branch, llmw_string name) {
  LLMW_EACH_ITEM (item, llmw_json_get(branch->schema, "required")) {
    if (llmw_text_equal(llmw_json_text(item), name)) return true;
  }
  return false;
}

/* A value fits all that the common branches say of the property, and what one alternative says. */
static void write_property(llmw_rewriter *self, const llmw_schema_node *node, llmw_string name) {
  llmw_buffer lists[2] = {0};
  llmw_buffer *bases = &lists[false];
  llmw_buffer *choices = &lists[true];
  llmw_string latest[2] = {0};
  LLMW_EACH_BRANCH(branch, node->branches) {
    llmw_branch property = {property_of(branch, name)};
    llmw_string source = llmw_json_source(property.schema);
    if (!property.schema || llmw_text_equal(source, latest[branch->is_alternative])) continue;
    latest[branch->is_alternative] = source;
    llmw_buffer_add_bytes(&lists[branch->is_alternative], &property, sizeof property);
  }
  if (bases->len && !llmw_branches_agree(self, node, narrows, name)) {
    llmw_write_schema(self, LLMW_ITEMS(llmw_branch, *bases)->schema,
                      bases->len > sizeof(llmw_branch) ? bases : NULL);
  } else {
    bool is_union = choices->len > sizeof(llmw_branch);
    if (is_union) llmw_buffer_add_literal(&self->out, "{\"anyOf\":[");
    LLMW_EACH_BRANCH(choice, *choices) {
      llmw_write_schema(self, choice->schema, bases->len ? bases : NULL);
    }
    if (is_union) llmw_buffer_add_literal(&self->out, "]}");
  }
  self->out.failed |= bases->failed || choices->failed;
  llmw_buffer_free(bases);
  llmw_buffer_free(choices);
}

static bool is_required(llmw_rewriter *self, const llmw_schema_node *node, llmw_string name) {
  if (llmw_branches_agree(self, node, lists_as_required, name)) return true;
  if (!(self->rules & LLMW_SCHEMA_ALL_REQUIRED)) return false;
  /* Letting it be null instead would let the model give what the original schema refuses. */
  llmw_warn_about(self->encoder, "The optional property % was made required, which @ needs.", name);
  return true;
}

bool llmw_rewrites_required(const llmw_rewriter *self, const llmw_schema_node *node) {
  return node->is_object && (node->is_merged || (self->rules & LLMW_SCHEMA_ALL_REQUIRED));
}

void llmw_write_properties(llmw_rewriter *self, llmw_schema_node *node) {
  if (node->has_properties) return;
  node->has_properties = true;
  bool rewrites_required = llmw_rewrites_required(self, node);
  llmw_buffer required = {0};
  llmw_write_open(&self->out, "properties", '{');
  LLMW_EACH_BRANCH(branch, node->branches) {
    LLMW_EACH_MEMBER (property, llmw_json_get(branch->schema, "properties")) {
      llmw_string name = llmw_json_text(llmw_json_key(property));
      if (is_declared(node, branch, name)) continue;
      llmw_write_schema_key(self, property);
      if (node->is_merged) {
        write_property(self, node, name);
      } else {
        llmw_write_schema(self, property, NULL);
      }
      if (rewrites_required && is_required(self, node, name))
        llmw_write_string(&required, NULL, name);
    }
    LLMW_EACH_ITEM (name, llmw_json_get(branch->schema, "required")) {
      if (rewrites_required && !is_declared(node, NULL, llmw_json_text(name)))
        llmw_warn_about(self->encoder, "The required property % was left out: it has no schema.",
                        llmw_json_text(name));
    }
  }
  llmw_write_close(&self->out, '}');
  if (!rewrites_required) return;
  llmw_write_open(&self->out, "required", '[');
  llmw_buffer_add(&self->out, llmw_keep(self->encoder, &required));
  llmw_write_close(&self->out, ']');
}
