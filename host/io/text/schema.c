#include "io/text/schema.h"

#include "io/text/notes.h"
#include "io/text/number.h"
#include "io/text/spelling.h"

#include <math.h>
#include <string.h>

#define NO_WORD SIZE_MAX

static const char *const flag_words[] = {"false", "true", "no", "yes", "off", "on", NULL};

double node_number(const node *value, double fallback) {
    if (value)
        number_parse(value->text, &fallback);
    return fallback;
}

size_t node_word(const node *value, const char *const *words, size_t fallback) {
    for (size_t i = 0; value && words[i]; i++)
        if (same_letters(words[i], value->text))
            return i;
    return fallback;
}

bool node_flag(const node *value, bool fallback) {
    return node_word(value, flag_words, fallback) % 2;
}

const char *node_text(const node *value, const char *fallback) {
    return value ? value->text : fallback;
}

prill_vec3 node_vector(const node *value, prill_vec3 fallback) {
    double parts[3] = {0};
    for (size_t i = 0; i < node_count(value) && i < 3; i++)
        parts[i] = node_number(value->children.items[i], 0);
    return value ? (prill_vec3){parts[0], parts[1], parts[2]} : fallback;
}

static bool is_in_range(double number, const value_type *type) {
    return number >= type->lowest && number <= type->highest;
}

// Whether a value has the type, leaving aside what is inside it. An empty value can be an empty list or map.
static bool has_type(const node *value, const value_type *type) {
    const bool is_empty = value->kind == NODE_EMPTY;
    switch (type->kind) {
    case VALUE_NUMBER:
        return is_in_range(node_number(value, NAN), type);
    case VALUE_WHOLE:
        return is_whole_between(node_number(value, NAN), type->lowest, type->highest);
    case VALUE_FLAG:
        return node_word(value, flag_words, NO_WORD) != NO_WORD;
    case VALUE_TEXT:
        return *value->text;
    case VALUE_WORD:
        return node_word(value, type->words, NO_WORD) != NO_WORD;
    case VALUE_LIST:
        return (value->kind == NODE_LIST || is_empty) && is_in_range((double)node_count(value), type);
    case VALUE_NAMED:
        return (value->kind == NODE_MAP || is_empty) && is_in_range((double)node_count(value), type);
    case VALUE_RECORD:
        return value->kind == NODE_MAP || is_empty;
    }
    return false;
}

schema_key schema_key_at(const value_type *type, size_t index) {
    size_t listed = 0;
    while (listed < index && type->keys[listed].name)
        listed++;
    return type->keys[listed].name || !type->more_keys ? type->keys[listed] : type->more_keys(index - listed);
}

const value_type *schema_type_of(const value_type *type, const char *key) {
    schema_key known;
    for (; type; type = type->alternative)
        for (size_t k = 0; type->keys && (known = schema_key_at(type, k)).name; k++)
            if (strcmp(known.name, key) == 0)
                return known.type;
    return NULL;
}

static suggestion nearest_key(const char *name, const value_type *type) {
    suggestion search = {.typed = name};
    schema_key key;
    for (size_t k = 0; (key = schema_key_at(type, k)).name; k++)
        suggestion_consider(&search, key.name);
    return search;
}

// How badly a value suits one alternative. Among records, one whose marking key is there suits best.
static size_t misfit(const node *value, const value_type *type) {
    if (!has_type(value, type))
        return SIZE_MAX;
    if (type->kind != VALUE_RECORD || node_child(value, type->keys[0].name))
        return 0;
    size_t edits = 1;
    for (size_t i = 0; i < node_count(value); i++)
        edits += nearest_key(value->children.items[i]->key, type).edits;
    return edits;
}

static const value_type *best_alternative(const node *value, const value_type *type) {
    const value_type *best = NULL;
    for (size_t least = SIZE_MAX; type && least; type = type->alternative) {
        const size_t edits = misfit(value, type);
        if (edits < least) {
            least = edits;
            best = type;
        }
    }
    return best;
}

static prill_status refuse(const node *value, const value_type *type, const char *name, prill_error *error) {
    if (value->kind == NODE_SCALAR)
        return NODE_FAIL(value, error, "%s must be %s, not \"%.60s\"", name, type->expected, value->text);
    if (value->kind == NODE_EMPTY)
        return NODE_FAIL(value, error, "%s is empty; it must be %s", name, type->expected);
    return NODE_FAIL(value, error, "%s must be %s, not a %s of %zu", name, type->expected,
                     value->kind == NODE_LIST ? "list" : "map", node_count(value));
}

static prill_status refuse_key(const node *entry, const value_type *type, prill_error *error) {
    const suggestion search = nearest_key(entry->key, type);
    if (near_spelling(&search))
        return NODE_FAIL(entry, error, "unknown key \"%.60s\"; did you mean \"%s\"?", entry->key, search.nearest);
    name_list known = {0};
    schema_key key;
    for (size_t k = 0; (key = schema_key_at(type, k)).name; k++)
        name_list_add(&known, key.name);
    return NODE_FAIL(entry, error, "unknown key \"%.60s\"; the keys here are: %s", entry->key, known.text);
}

static prill_status check_entry(node *entry, const value_type *type, size_t dimensions, prill_error *error) {
    schema_key key;
    for (size_t k = 0; (key = schema_key_at(type, k)).name; k++)
        if (strcmp(key.name, entry->key) == 0)
            return schema_check(entry, key.type, key.name, dimensions, error);
    return refuse_key(entry, type, error);
}

static prill_status check_presence(node *map, const schema_key *key, const char *name, prill_error *error) {
    const node *own = node_child(map, key->name), *rival = key->rival ? node_child(map, key->rival) : NULL;
    if (!own && key->unless && node_child(map, key->unless))
        return PRILL_OK;
    if (key->required && !own && key->rival && !rival)
        return NODE_FAIL(map, error, "%s needs \"%s\" or \"%s\"", name, key->name, key->rival);
    if (key->required && !own && !rival)
        return NODE_FAIL(map, error, "%s needs \"%s\"", name, key->name);
    if (!own || !rival)
        return PRILL_OK;
    if (!own->line == !rival->line)
        return NODE_FAIL(rival, error, "give \"%s\" or \"%s\", not both", key->name, key->rival);
    node_remove(map, own->line ? own : rival);
    return PRILL_OK;
}

static prill_status check_record(node *map, const value_type *type, const char *name, size_t dimensions,
                                 prill_error *error) {
    for (size_t i = 0; i < node_count(map); i++)
        TRY(check_entry(map->children.items[i], type, dimensions, error));
    for (const schema_key *key = type->keys; key->name; key++)
        TRY(check_presence(map, key, name, error));
    return PRILL_OK;
}

static prill_status check_items(node *parent, const value_type *type, const char *name, size_t dimensions,
                                prill_error *error) {
    char item_name[128];
    snprintf(item_name, sizeof item_name, "each entry of %s", name);
    for (size_t i = 0; i < node_count(parent); i++)
        TRY(schema_check(parent->children.items[i], type->item, item_name, dimensions, error));
    return PRILL_OK;
}

prill_status schema_check(node *value, const value_type *type, const char *name, size_t dimensions,
                          prill_error *error) {
    const value_type *chosen = best_alternative(value, type);
    if (!chosen || (chosen->is_per_axis && node_count(value) < dimensions))
        return refuse(value, type, name, error);
    if (chosen->kind == VALUE_RECORD)
        return check_record(value, chosen, name, dimensions, error);
    return chosen->item ? check_items(value, chosen, name, dimensions, error) : PRILL_OK;
}
