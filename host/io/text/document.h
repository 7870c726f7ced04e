// A YAML document as a tree in which every value knows where it was written.
#ifndef PRILL_IO_TEXT_DOCUMENT_H
#define PRILL_IO_TEXT_DOCUMENT_H

#include "base/memory.h"
#include "io/text/input.h"

enum { MAX_DOCUMENT_DEPTH = 32, MAX_MAP_KEYS = 4096, MAX_ANCHORS = 4096, MAX_TAG_DIRECTIVES = 4096 };
#define MAX_DOCUMENT_BYTES ((size_t)512 << 20) // of the tree in memory
#define MAX_ALIAS_BYTES ((size_t)64 << 20)     // of the copies in it
#define MAX_VALUE_BYTES ((size_t)4 << 20)      // of text for one value, with the comments before it

typedef enum node_kind { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node node;
struct node {
    node_kind kind;
    const char *key;  // null unless it is in a map
    const char *text; // empty unless it is a scalar
    ARRAY(node *) children;
    const char *source; // a file's name, or a setting
    size_t line;        // of its key if it has one; zero in a setting
};

// Starts zeroed.
typedef struct document {
    node *root;
    ARRAY(node *) nodes; // every one, for releasing
    size_t bytes;
} document;

// Fails with the node's place before the message.
#define NODE_FAIL(place, error, ...) (error_write((error), __VA_ARGS__), node_locate((place), (error)), PRILL_BAD_INPUT)

// The input's name must outlive the document.
prill_status document_read(document *tree, input *file, prill_error *error);

// Applies "path.to[0].key=YAML value", making what the path lacks. An entry of a list may be given by its `name`. The
// setting must outlive the document.
prill_status document_set(document *tree, const char *setting, prill_error *error);

// Adds a setting to a map as it is: the whole path is the key, which the map may have already.
prill_status document_list_setting(document *tree, node *map, const char *setting, prill_error *error);

// Makes the entry "a.b[0]: value" into the map {a: {b: {0: value}}}, which borrows what is inside the value.
prill_status document_unfold(document *tree, const node *entry, node **map, prill_error *error);

// Makes a node with the source and line of `place`, and adds it to `parent` unless that is null. `key` is borrowed.
prill_status document_add(document *tree, node *parent, const char *key, node_kind kind, const char *text,
                          const node *place, node **made, prill_error *error);

// Text that document_read makes the same tree of. Free it whether or not this succeeds.
prill_status node_as_yaml(const node *value, char **text, prill_error *error);

void document_release(document *tree);

// Null if `map` is null, or has no such key.
node *node_child(const node *map, const char *key);

// Does nothing if it is not among the children.
void node_remove(node *map, const node *unwanted);

// Zero if `parent` is null.
size_t node_count(const node *parent);

// Puts the node's place before the message.
void node_locate(const node *place, prill_error *error);

// Passes `status` on, with the node's place before the message if it is a failure.
static inline prill_status node_blame(const node *place, prill_status status, prill_error *error) {
    if (status != PRILL_OK)
        node_locate(place, error);
    return status;
}

#endif
