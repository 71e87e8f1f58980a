/* Writes the properties that an object has in all its branches, and says which are required. */
#include "schema/rewriter.h"
#include "json/write.h"

/* A branch's schema for a property, or the property's name in its `required`. */
typedef struct mention {
  llmw_json *value;
  size_t branch;
  size_t next; /* The index of the next mention of that name; 0 for none. */
  bool is_first;
} mention;

typedef struct mentions {
  llmw_buffer list; /* Of mention. Those with a schema come first. */
  llmw_map latest;  /* By the hash of a name: one more than the index of its latest mention. */
} mentions;

static bool is_declaration(const mention *found) { return found->value->is_member; }

static llmw_string name_of(const mention *found) {
  return llmw_json_text(is_declaration(found) ? llmw_json_key(found->value) : found->value);
}

static const mention *next_mention(const mentions *all, const mention *found) {
  return found->next ? &LLMW_ITEMS(mention, all->list)[found->next] : NULL;
}

static void add_mention(llmw_rewriter *self, mentions *all, mention added) {
  llmw_string name = name_of(&added);
  if (!llmw_schema_spend(self, 1 + name.len)) return;
  size_t index = LLMW_ITEM_COUNT(mention, all->list);
  mention *place = llmw_buffer_extend(&all->list, sizeof *place);
  llmw_map_value *latest = NULL;
  mention *previous = NULL;
  uint64_t seed = 0;
  do { /* Again only if two names have one hash. */
    latest = place ? llmw_map_at(&all->latest, llmw_text_hash(seed++, name) | 1) : NULL;
    previous =
        latest && latest->number ? &LLMW_ITEMS(mention, all->list)[latest->number - 1] : NULL;
  } while (previous && !llmw_text_equal(name_of(previous), name));
  if (!latest) {
    self->out.failed = true;
    return;
  }
  added.is_first = !previous;
  *place = added;
  if (previous) previous->next = index;
  latest->number = index + 1;
}

static void list_mentions(llmw_rewriter *self, const llmw_schema_node *node, mentions *all) {
  const llmw_branch *branches = LLMW_ITEMS(llmw_branch, node->branches);
  size_t count = LLMW_ITEM_COUNT(llmw_branch, node->branches);
  for (size_t i = 0; i < count && llmw_schema_spend(self, 1); i++) {
    llmw_json *properties = llmw_schema_keyword(&self->context, branches[i].schema, "properties");
    LLMW_EACH_MEMBER (property, properties) add_mention(self, all, (mention){property, i});
  }
  for (size_t i = 0; i < count && llmw_schema_spend(self, 1); i++) {
    llmw_json *required = llmw_schema_keyword(&self->context, branches[i].schema, "required");
    LLMW_EACH_ITEM (name, required) add_mention(self, all, (mention){name, i});
  }
}

/* Adds a property's schema to a list of branches, unless it repeats the last. */
static void add_distinct(llmw_rewriter *self, llmw_buffer *list, llmw_json *schema) {
  size_t count = LLMW_ITEM_COUNT(llmw_branch, *list);
  llmw_json *last = count ? LLMW_ITEMS(llmw_branch, *list)[count - 1].schema : NULL;
  if (last == schema) return;
  if (last && last->size == schema->size) {
    llmw_string source = llmw_json_source(schema);
    if (!llmw_schema_spend(self, source.len) || llmw_text_equal(source, llmw_json_source(last)))
      return;
  }
  llmw_buffer_add_bytes(list, &(llmw_branch){schema}, sizeof(llmw_branch));
}

/* A value fits all that the common branches say of the property, and what one alternative says. */
static void write_property(llmw_rewriter *self, llmw_schema_node *node, const mentions *all,
                           const mention *first) {
  llmw_buffer bases = {0};
  llmw_buffer choices = {0};
  bool is_always_narrowed = false;
  llmw_poll_start(node);
  for (const mention *it = first; it && is_declaration(it); it = next_mention(all, it)) {
    bool is_alternative = LLMW_ITEMS(llmw_branch, node->branches)[it->branch].is_alternative;
    add_distinct(self, is_alternative ? &choices : &bases, it->value);
    if (is_alternative) is_always_narrowed |= llmw_poll_add(node, it->branch);
  }
  if (bases.len && !is_always_narrowed) {
    llmw_write_schema(self, LLMW_ITEMS(llmw_branch, bases)->schema,
                      bases.len > sizeof(llmw_branch) ? &bases : NULL);
  } else {
    bool is_union = choices.len > sizeof(llmw_branch);
    if (is_union) llmw_buffer_add_literal(&self->out, "{\"anyOf\":[");
    LLMW_EACH_BRANCH(choice, choices) {
      llmw_write_schema(self, choice->schema, bases.len ? &bases : NULL);
    }
    if (is_union) llmw_buffer_add_literal(&self->out, "]}");
  }
  self->out.failed |= bases.failed || choices.failed;
  llmw_buffer_free(&bases);
  llmw_buffer_free(&choices);
}

static bool is_required(llmw_schema_node *node, const mentions *all, const mention *first) {
  llmw_poll_start(node);
  for (const mention *it = first; it; it = next_mention(all, it)) {
    if (!is_declaration(it) && llmw_poll_add(node, it->branch)) return true;
  }
  return false;
}

/* Merging may lose a variant that is null. */
static bool stays_nullable(llmw_rewriter *self, const mentions *all, const mention *first) {
  const mention *second = next_mention(all, first);
  return !(second && is_declaration(second)) &&
         llmw_schema_allows_null(&self->context, first->value) &&
         !llmw_reason_to_merge(self, first->value, false);
}

/* Returns whether the property is to be listed as required. */
static bool write_mentioned(llmw_rewriter *self, llmw_schema_node *node, const mentions *all,
                            const mention *first) {
  bool is_optional = !is_required(node, all, first);
  bool requires_all = llmw_has_schema_rule(self, LLMW_SCHEMA_ALL_REQUIRED);
  bool adds_null = is_optional && requires_all && !stays_nullable(self, all, first);
  if (is_optional && requires_all)
    llmw_schema_warn(self, "The optional property % was sent as nullable, which @ needs.",
                     name_of(first));
  llmw_write_schema_key(self, first->value);
  if (adds_null) llmw_buffer_add_literal(&self->out, "{\"anyOf\":[");
  write_property(self, node, all, first);
  if (adds_null) llmw_buffer_add_literal(&self->out, ",{\"type\":\"null\"}]}");
  return !is_optional || requires_all;
}

static void write_with_required(llmw_rewriter *self, llmw_schema_node *node) {
  mentions all = {0};
  llmw_buffer required = {0};
  list_mentions(self, node, &all);
  for (size_t i = 0; i < LLMW_ITEM_COUNT(mention, all.list) && llmw_schema_spend(self, 1); i++) {
    const mention *first = &LLMW_ITEMS(mention, all.list)[i];
    if (!first->is_first) continue;
    if (!is_declaration(first)) {
      llmw_schema_warn_inexpressible(
          self, "The required property % was left out: it has no schema.", name_of(first));
      continue;
    }
    node->has_any_property = true;
    if (write_mentioned(self, node, &all, first))
      llmw_write_value(&required, NULL, llmw_json_key(first->value));
  }
  llmw_write_close(&self->out, '}');
  if (required.len || node->is_merged || llmw_has_schema_rule(self, LLMW_SCHEMA_ALL_REQUIRED)) {
    llmw_write_open(&self->out, "required", '[');
    llmw_buffer_add(&self->out, llmw_buffer_text(&required));
    llmw_write_close(&self->out, ']');
  }
  self->out.failed |= required.failed;
  llmw_buffer_free(&required);
  llmw_buffer_free(&all.list);
  llmw_map_free(&all.latest);
}

bool llmw_rewrites_required(const llmw_rewriter *self, const llmw_schema_node *node) {
  return node->is_object && (node->is_merged || llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED));
}

void llmw_write_properties(llmw_rewriter *self, llmw_schema_node *node) {
  if (node->has_properties) return;
  node->has_properties = true;
  llmw_write_open(&self->out, "properties", '{');
  if (llmw_rewrites_required(self, node)) {
    write_with_required(self, node);
    return;
  }
  LLMW_EACH_MEMBER (property, llmw_node_keyword(self, node, "properties")) {
    llmw_write_schema_key(self, property);
    llmw_write_schema(self, property, NULL);
  }
  llmw_write_close(&self->out, '}');
}
