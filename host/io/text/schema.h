// Describes the values that a document may hold, and checks one against that description.
#ifndef PRILL_IO_TEXT_SCHEMA_H
#define PRILL_IO_TEXT_SCHEMA_H

#include "io/text/document.h"

typedef enum value_kind {
    VALUE_NUMBER,
    VALUE_WHOLE,
    VALUE_FLAG,
    VALUE_TEXT,
    VALUE_WORD,   // one of `words`
    VALUE_LIST,   // of `item`
    VALUE_NAMED,  // a map from names of the user's choice to `item`, or to anything if that is null
    VALUE_RECORD, // a map of `keys`
} value_kind;

typedef struct value_type value_type;

typedef struct schema_key {
    const char *name;
    const value_type *type;
    const char *description;
    bool required;
    const char *rival;  // a key that may stand in its place, and may not stand beside it
    const char *unless; // a key beside which it is not required
} schema_key;

struct value_type {
    value_kind kind;
    const char *expected;     // what it is, alternatives included, to follow "must be"
    double lowest, highest;   // of a number, or of the length of a list or map of names
    const char *const *words; // ends with null
    const value_type *item;
    bool is_per_axis;                      // a list that may leave out z only in two dimensions
    const schema_key *keys;                // ends with a null name. Among alternatives, the first key marks this one.
    schema_key (*more_keys)(size_t index); // optional ones that follow those; past the last, the name is null
    const value_type *alternative;
};

// Of a record. Past the last, the name is null.
schema_key schema_key_at(const value_type *type, size_t index);

// The type of a key of a record, or of the first of its alternatives that has the key. Null if none has.
const value_type *schema_type_of(const value_type *type, const char *key);

// `name` says what the value is, for messages. Where a setting has added a key beside its rival, the rival is removed.
prill_status schema_check(node *value, const value_type *type, const char *name, size_t dimensions, prill_error *error);

// These read values that have been checked, and give the fallback for a null node.
double node_number(const node *value, double fallback);
bool node_flag(const node *value, bool fallback);
const char *node_text(const node *value, const char *fallback);
prill_vec3 node_vector(const node *value, prill_vec3 fallback); // a list of two has z = 0
size_t node_word(const node *value, const char *const *words, size_t fallback);

#endif
