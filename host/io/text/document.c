// The tree is built from libyaml's events, not by its loader, so that depth and size are bounded as it grows.
#include "io/text/document.h"

#include "io/text/notes.h"
#include "io/text/number.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#define PATH_MARKS ".[]"
#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct anchor {
    const char *name;
    const node *value;
} anchor;

typedef struct builder {
    document *tree;
    yaml_parser_t parser;
    input *file; // null for a setting
    prill_error read_error;
    prill_status read_status;
    size_t bytes_supplied, line_start; // counted in what libyaml has been given
    size_t event_end;                  // likewise
    size_t alias_bytes, tag_directives;
    size_t odd_space_line; // the latest that is indented with a tab, or holds a no-break space
    char *unread;          // of the file's present line
    node place;            // of the latest event
    ARRAY(anchor) anchors;
} builder;

void node_locate(const node *place, prill_error *error) {
    if (place->line)
        error_prefix(error, "%s:%zu: ", place->source, place->line);
    else
        error_prefix(error, "--set %.200s: ", place->source);
}

void node_remove(node *map, const node *unwanted) {
    size_t kept = 0;
    for (size_t i = 0; i < node_count(map); i++)
        if (map->children.items[i] != unwanted)
            map->children.items[kept++] = map->children.items[i];
    map->children.count = kept;
}

size_t node_count(const node *parent) {
    return parent ? parent->children.count : 0;
}

node *node_child(const node *map, const char *key) {
    for (size_t i = 0; i < node_count(map) && map->kind == NODE_MAP; i++)
        if (strcmp(map->children.items[i]->key, key) == 0)
            return map->children.items[i];
    return NULL;
}

// A node and its text are one allocation.
static prill_status make_node(document *tree, node_kind kind, const char *text, size_t length, const node *place,
                              node **made, prill_error *error) {
    const size_t bytes = sizeof(node) + length + 1;
    tree->bytes += bytes + 4 * sizeof(node *);
    if (tree->bytes > MAX_DOCUMENT_BYTES)
        return NODE_FAIL(place, error, "the scene takes more than %zu MiB; put its spheres in a particle file",
                         MAX_DOCUMENT_BYTES >> 20);
    TRY(ARRAY_RESERVE(tree->nodes, tree->nodes.count + 1, error));
    *made = memory_allocate(1, bytes, error);
    if (!*made)
        return PRILL_SYSTEM_FAILURE;
    tree->nodes.items[tree->nodes.count++] = *made;
    **made =
        (node){.kind = kind, .text = memcpy(*made + 1, text, length), .source = place->source, .line = place->line};
    return PRILL_OK;
}

prill_status document_add(document *tree, node *parent, const char *key, node_kind kind, const char *text,
                          const node *place, node **made, prill_error *error) {
    TRY(make_node(tree, kind, text, strlen(text), place, made, error));
    (*made)->key = key;
    return parent ? ARRAY_PUSH(parent->children, *made, error) : PRILL_OK;
}

static prill_status check_depth(const builder *build, int depth, prill_error *error) {
    if (depth > MAX_DOCUMENT_DEPTH)
        return NODE_FAIL(&build->place, error, "values are nested more than %d deep", MAX_DOCUMENT_DEPTH);
    return PRILL_OK;
}

// An alias is a copy, so that a setting changes one place only.
static prill_status copy_node(builder *build, const node *original, node *parent, int depth, node **copy,
                              prill_error *error) {
    TRY(check_depth(build, depth, error));
    const size_t before = build->tree->bytes;
    TRY(document_add(build->tree, parent, parent ? original->key : NULL, original->kind, original->text, &build->place,
                     copy, error));
    build->alias_bytes += build->tree->bytes - before;
    if (build->alias_bytes > MAX_ALIAS_BYTES)
        return NODE_FAIL(&build->place, error, "aliases expand to more than %zu MiB", MAX_ALIAS_BYTES >> 20);
    for (size_t i = 0; i < node_count(original); i++) {
        node *child;
        TRY(copy_node(build, original->children.items[i], *copy, depth + 1, &child, error));
    }
    return PRILL_OK;
}

static prill_status expand_alias(builder *build, const char *name, int depth, node **value, prill_error *error) {
    for (size_t i = build->anchors.count; i-- > 0;)
        if (strcmp(build->anchors.items[i].name, name) == 0)
            return copy_node(build, build->anchors.items[i].value, NULL, depth, value, error);
    return NODE_FAIL(&build->place, error, "the alias *%s has no finished anchor above it", name);
}

static prill_status add_anchor(builder *build, const yaml_char_t *name, const node *value, prill_error *error) {
    if (!name)
        return PRILL_OK;
    if (build->anchors.count == MAX_ANCHORS)
        return NODE_FAIL(value, error, "more than %d anchors", MAX_ANCHORS);
    node *kept;
    TRY(document_add(build->tree, NULL, NULL, NODE_SCALAR, (const char *)name, value, &kept, error));
    return ARRAY_PUSH(build->anchors, ((anchor){kept->text, value}), error);
}

static prill_status explain_failure(builder *build, prill_error *error) {
    const yaml_parser_t *parser = &build->parser;
    if (build->read_status != PRILL_OK)
        return FAIL(error, build->read_status, "%s", build->read_error.message);
    if (parser->error == YAML_MEMORY_ERROR)
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading %s", build->place.source);
    if (build->file && parser->error == YAML_READER_ERROR) // a character may have been cut short by the line before
        build->place.line = build->file->line - (build->file->line > 1 && parser->problem_offset < build->line_start);
    else if (build->file)
        build->place.line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR)
        return NODE_FAIL(&build->place, error, "%s; a scene is UTF-8 text", parser->problem);
    if (build->odd_space_line && build->odd_space_line + 1 >= build->place.line)
        return NODE_FAIL(&build->place, error,
                         "not valid YAML: %s; line %zu has a tab or a no-break space where only plain spaces will do",
                         parser->problem, build->odd_space_line);
    if (parser->context && build->file)
        return NODE_FAIL(&build->place, error, "not valid YAML: %s, %s from line %zu", parser->problem, parser->context,
                         parser->context_mark.line + 1);
    return NODE_FAIL(&build->place, error, "not valid YAML: %s", parser->problem);
}

static prill_status next_event(builder *build, yaml_event_t *event, prill_error *error) {
    if (!yaml_parser_parse(&build->parser, event))
        return explain_failure(build, error);
    build->event_end = build->bytes_supplied;
    build->place.line = build->file ? event->start_mark.line + 1 : 0;
    return PRILL_OK;
}

static prill_status read_value(builder *build, int depth, node **value, prill_error *error);

static prill_status add_entry(node *map, const node *key, node *value, prill_error *error) {
    if (key->kind != NODE_SCALAR || !value)
        return NODE_FAIL(key, error, "a key must be a plain name");
    const node *earlier = node_child(map, key->text);
    if (earlier && earlier->line)
        return NODE_FAIL(key, error, "duplicate key \"%s\", which line %zu also has", key->text, earlier->line);
    if (earlier)
        return NODE_FAIL(key, error, "duplicate key \"%s\"", key->text);
    if (node_count(map) == MAX_MAP_KEYS)
        return NODE_FAIL(key, error, "more than %d keys in one map", MAX_MAP_KEYS);
    value->key = key->text;
    value->line = key->line;
    return ARRAY_PUSH(map->children, value, error);
}

static prill_status read_collection(builder *build, node_kind kind, int depth, node **parent, prill_error *error) {
    TRY(check_depth(build, depth, error));
    TRY(document_add(build->tree, NULL, NULL, kind, "", &build->place, parent, error));
    for (node *item, *value;;) {
        TRY(read_value(build, depth + 1, &item, error));
        if (!item)
            return PRILL_OK;
        if (kind == NODE_LIST) {
            TRY(ARRAY_PUSH((*parent)->children, item, error));
        } else {
            TRY(read_value(build, depth + 1, &value, error));
            TRY(add_entry(*parent, item, value, error));
        }
    }
}

static prill_status read_scalar(builder *build, const yaml_event_t *event, node **value, prill_error *error) {
    const char *text = (const char *)event->data.scalar.value;
    if (strlen(text) != event->data.scalar.length)
        return NODE_FAIL(&build->place, error, "text may not hold a zero byte");
    const bool is_empty = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                          (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
    return document_add(build->tree, NULL, NULL, is_empty ? NODE_EMPTY : NODE_SCALAR, is_empty ? "" : text,
                        &build->place, value, error);
}

static prill_status take_event(builder *build, const yaml_event_t *event, int depth, node **value, prill_error *error) {
    node *end;
    switch (event->type) {
    case YAML_STREAM_START_EVENT:
        return read_value(build, depth, value, error);
    case YAML_DOCUMENT_START_EVENT:
        TRY(read_value(build, depth, value, error));
        return read_value(build, depth, &end, error);
    case YAML_ALIAS_EVENT:
        return expand_alias(build, (const char *)event->data.alias.anchor, depth, value, error);
    case YAML_SCALAR_EVENT:
        TRY(read_scalar(build, event, value, error));
        return add_anchor(build, event->data.scalar.anchor, *value, error);
    case YAML_SEQUENCE_START_EVENT:
        TRY(read_collection(build, NODE_LIST, depth, value, error));
        return add_anchor(build, event->data.sequence_start.anchor, *value, error);
    case YAML_MAPPING_START_EVENT:
        TRY(read_collection(build, NODE_MAP, depth, value, error));
        return add_anchor(build, event->data.mapping_start.anchor, *value, error);
    default:
        return PRILL_OK;
    }
}

// `*value` is null at the end of a list, a map, a document or the input.
static prill_status read_value(builder *build, int depth, node **value, prill_error *error) {
    *value = NULL;
    yaml_event_t event;
    TRY(next_event(build, &event, error));
    const prill_status status = take_event(build, &event, depth, value, error);
    yaml_event_delete(&event);
    return status;
}

static prill_status read_only_document(builder *build, node **value, prill_error *error) {
    TRY(read_value(build, 0, value, error));
    if (!*value)
        return document_add(build->tree, NULL, NULL, NODE_EMPTY, "", &build->place, value, error);
    node *second;
    TRY(read_value(build, 0, &second, error));
    if (second && second->kind != NODE_EMPTY)
        return NODE_FAIL(second, error, "a second YAML document starts here; a scene is one");
    return PRILL_OK;
}

// libyaml compares each with all those before it, and gives no event until the last.
static prill_status count_tag_directives(builder *build, const char *line, prill_error *error) {
    for (; (line = strstr(line, "%TAG")); line++)
        if (++build->tag_directives > MAX_TAG_DIRECTIVES)
            return INPUT_FAIL(build->file, error, "more than %d %%TAG directives", MAX_TAG_DIRECTIVES);
    return PRILL_OK;
}

// Hands libyaml a line at a time, so that a fault in the encoding has a line number too.
static int supply_text(void *context, unsigned char *bytes, size_t room, size_t *count) {
    builder *build = context;
    *count = 0;
    if (build->bytes_supplied - build->event_end > MAX_VALUE_BYTES) {
        build->read_status =
            NODE_FAIL(&build->place, &build->read_error,
                      "a value is longer than %zu MiB; is a quotation mark never closed?", MAX_VALUE_BYTES >> 20);
        return 0;
    }
    if (!build->unread) {
        build->read_status = input_line(build->file, &build->unread, &build->read_error);
        if (!build->unread)
            return build->read_status == PRILL_OK;
        build->read_status = count_tag_directives(build, build->unread, &build->read_error);
        if (build->read_status != PRILL_OK)
            return 0;
        build->line_start = build->bytes_supplied;
        if (build->unread[strspn(build->unread, " ")] == '\t' || strstr(build->unread, NO_BREAK_SPACE))
            build->odd_space_line = build->file->line;
    }
    *count = strnlen(build->unread, room);
    memcpy(bytes, build->unread, *count);
    build->unread += *count;
    if (*count < room) {
        bytes[(*count)++] = '\n';
        build->unread = NULL;
    }
    build->bytes_supplied += *count;
    return 1;
}

// Reads the builder's file or, where it has none, `text`.
static prill_status parse(builder *build, const char *text, node **value, prill_error *error) {
    if (!yaml_parser_initialize(&build->parser))
        return FAIL(error, PRILL_SYSTEM_FAILURE, "out of memory while reading %s", build->place.source);
    if (build->file)
        yaml_parser_set_input(&build->parser, supply_text, build);
    else
        yaml_parser_set_input_string(&build->parser, (const unsigned char *)text, strlen(text));
    const prill_status status = read_only_document(build, value, error);
    yaml_parser_delete(&build->parser);
    free(build->anchors.items);
    return status;
}

prill_status document_read(document *tree, input *file, prill_error *error) {
    builder build = {.tree = tree, .file = file, .place = {.source = file->name, .line = 1}};
    return parse(&build, "", &tree->root, error);
}

static const char *entry_name(const node *entry) {
    const node *name = node_child(entry, "name");
    return name && name->kind == NODE_SCALAR ? name->text : NULL;
}

static node *entry_called(const node *list, const char *name) {
    for (size_t i = 0; i < node_count(list) && list->kind == NODE_LIST; i++)
        if (entry_name(list->children.items[i]) && strcmp(entry_name(list->children.items[i]), name) == 0)
            return list->children.items[i];
    return NULL;
}

static prill_status refuse_entry(const node *list, const node *part, prill_error *error) {
    name_list names = {0};
    for (size_t i = 0; i < node_count(list); i++)
        if (entry_name(list->children.items[i]))
            name_list_add(&names, entry_name(list->children.items[i]));
    return NODE_FAIL(part, error, "\"%s\" is not an index into a list of %zu; they count from 0%s%s", part->text,
                     node_count(list), *names.text ? ", and the entries that have names are: " : "", names.text);
}

// Finds the child that one part of a path names, or adds an empty one: a new key, or the item after a list's last.
static prill_status descend(document *tree, node *parent, const node *part, node **child, prill_error *error) {
    double index = -1;
    number_parse(part->text, &index);
    if (parent->kind == NODE_EMPTY)
        parent->kind = index == 0 ? NODE_LIST : NODE_MAP;
    if (parent->kind == NODE_SCALAR)
        return NODE_FAIL(part, error, "\"%s\" is a single value, and has no \"%s\" in it", parent->text, part->text);
    if ((*child = entry_called(parent, part->text)))
        return PRILL_OK;
    const size_t count = node_count(parent);
    if (parent->kind == NODE_LIST && !is_whole_between(index, 0, (double)count))
        return refuse_entry(parent, part, error);
    *child = parent->kind == NODE_LIST && index < (double)count ? parent->children.items[(size_t)index]
                                                                : node_child(parent, part->text);
    if (*child)
        return PRILL_OK;
    return document_add(tree, parent, parent->kind == NODE_MAP ? part->text : NULL, NODE_EMPTY, "", part, child, error);
}

static prill_status split_setting(const node *place, const char **path, const char **equals, prill_error *error) {
    *equals = strchr(place->source, '=');
    *path = place->source + strspn(place->source, PATH_MARKS);
    if (!*equals || *path == *equals)
        return NODE_FAIL(place, error, "expected PATH=VALUE, as in materials.glass.friction=0.4");
    return PRILL_OK;
}

// The length of a path's next part. A key of a stage's `set` is a path itself, and is one part.
static size_t part_length(const node *parent, const char *path) {
    size_t length = strcspn(path, PATH_MARKS "=");
    for (size_t i = 0; i < node_count(parent) && parent->kind == NODE_MAP; i++) {
        const char *key = parent->children.items[i]->key;
        const size_t own = strlen(key);
        if (own > length && own <= strcspn(path, "=") && strncmp(key, path, own) == 0 &&
            strchr(PATH_MARKS "=", path[own]))
            length = own;
    }
    return length;
}

prill_status document_set(document *tree, const char *setting, prill_error *error) {
    builder build = {.tree = tree, .place.source = setting};
    const char *path, *equals;
    TRY(split_setting(&build.place, &path, &equals, error));
    node *target = tree->root, *part, *value;
    for (; path < equals; path += strspn(path, PATH_MARKS)) {
        const size_t length = part_length(target, path);
        TRY(make_node(tree, NODE_SCALAR, path, length, &build.place, &part, error));
        TRY(descend(tree, target, part, &target, error));
        path += length;
    }
    TRY(parse(&build, equals + 1, &value, error));
    const node replaced = *target;
    value->key = replaced.key;
    *target = *value;
    *value = replaced; // so that its children are still released
    return PRILL_OK;
}

prill_status document_list_setting(document *tree, node *map, const char *setting, prill_error *error) {
    builder build = {.tree = tree, .place.source = setting};
    const char *path, *equals;
    node *key, *value;
    TRY(split_setting(&build.place, &path, &equals, error));
    TRY(make_node(tree, NODE_SCALAR, path, (size_t)(equals - path), &build.place, &key, error));
    TRY(parse(&build, equals + 1, &value, error));
    value->key = key->text;
    return ARRAY_PUSH(map->children, value, error);
}

prill_status document_unfold(document *tree, const node *entry, node **map, prill_error *error) {
    TRY(document_add(tree, NULL, NULL, NODE_MAP, "", entry, map, error));
    node *target = *map, *part;
    for (const char *path = entry->key; *(path += strspn(path, PATH_MARKS)); path += strlen(part->text)) {
        TRY(make_node(tree, NODE_SCALAR, path, strcspn(path, PATH_MARKS), entry, &part, error));
        TRY(document_add(tree, target, part->text, NODE_MAP, "", entry, &target, error));
    }
    target->kind = entry->kind;
    target->text = entry->text;
    for (size_t i = 0; i < node_count(entry); i++)
        TRY(ARRAY_PUSH(target->children, entry->children.items[i], error));
    return PRILL_OK;
}

void document_release(document *tree) {
    for (size_t i = 0; i < tree->nodes.count; i++) {
        free(tree->nodes.items[i]->children.items);
        free(tree->nodes.items[i]);
    }
    free(tree->nodes.items);
    *tree = (document){0};
}
