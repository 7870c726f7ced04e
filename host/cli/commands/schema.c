// prill schema: the parser's table of scene keys, as a JSON Schema of draft 7, which is the one that editors know best.
#include "cli/command.h"
#include "cli/json.h"
#include "io/scene/keys.h"

#include <float.h>

static json_t *describe(const value_type *type);

static json_t *with_bounds(json_t *schema, const value_type *type, const char *least, const char *most) {
    const bool is_whole = type->kind != VALUE_NUMBER;
    if (type->lowest == DBL_MIN)
        schema = json_with_count(schema, "exclusiveMinimum", 0);
    else if (type->lowest > -DBL_MAX)
        schema = is_whole ? json_with_count(schema, least, (uint64_t)type->lowest)
                          : json_with_number(schema, least, type->lowest);
    if (type->highest == DBL_MAX)
        return schema;
    return is_whole ? json_with_count(schema, most, (uint64_t)type->highest)
                    : json_with_number(schema, most, type->highest);
}

// A key with nothing after it stands for an empty list or map.
static json_t *collection(const char *kind, bool may_be_empty) {
    return may_be_empty ? json_pack("{s[ss]}", "type", kind, "null") : json_pack("{ss}", "type", kind);
}

static json_t *describe_words(const char *const *words) {
    json_t *list = json_array();
    for (; *words; words++)
        list = json_with_item(list, json_string(*words));
    return json_pack("{so}", "enum", list);
}

static json_t *describe_presence(const schema_key *key) {
    if (key->unless)
        return json_pack("{s[{s[s]}{s[s]}]}", "anyOf", "required", key->name, "required", key->unless);
    if (!key->rival)
        return json_pack("{s[s]}", "required", key->name);
    if (key->required)
        return json_pack("{s[{s[s]}{s[s]}]}", "oneOf", "required", key->name, "required", key->rival);
    return json_pack("{s{sss[ss]}}", "not", "type", "object", "required", key->name, key->rival);
}

static json_t *describe_record(const value_type *type) {
    json_t *properties = json_object(), *conditions = json_array();
    bool may_be_empty = true;
    schema_key key;
    for (size_t k = 0; (key = schema_key_at(type, k)).name; k++) {
        properties = json_with_field(properties, key.name,
                                     json_with_field(describe(key.type), "description", json_string(key.description)));
        if (key.required || key.rival)
            conditions = json_with_item(conditions, describe_presence(&key));
        may_be_empty &= !key.required;
    }
    json_t *schema = json_with_field(collection("object", may_be_empty), "properties", properties);
    schema = json_with_field(schema, "additionalProperties", json_false());
    if (!conditions || json_array_size(conditions))
        return json_with_field(schema, "allOf", conditions);
    json_decref(conditions);
    return schema;
}

static json_t *describe_alternative(const value_type *type) {
    switch (type->kind) {
    case VALUE_NUMBER:
    case VALUE_WHOLE:
        return with_bounds(json_pack("{ss}", "type", type->kind == VALUE_WHOLE ? "integer" : "number"), type, "minimum",
                           "maximum");
    case VALUE_FLAG:
        return json_pack("{ss}", "type", "boolean");
    case VALUE_TEXT: // a name may look like a number, as a file's types do
        return json_pack("{s[ss]si}", "type", "string", "number", "minLength", 1);
    case VALUE_WORD:
        return describe_words(type->words);
    case VALUE_LIST:
        return with_bounds(json_with_field(collection("array", type->lowest == 0), "items", describe(type->item)), type,
                           "minItems", "maxItems");
    case VALUE_NAMED:
        return with_bounds(
            json_with_field(collection("object", type->lowest == 0), "additionalProperties", describe(type->item)),
            type, "minProperties", "maxProperties");
    case VALUE_RECORD:
        return describe_record(type);
    }
    return NULL;
}

static json_t *describe(const value_type *type) {
    if (!type)
        return json_object(); // which allows anything
    if (!type->alternative)
        return describe_alternative(type);
    json_t *alternatives = json_array();
    for (; type; type = type->alternative)
        alternatives = json_with_item(alternatives, describe_alternative(type));
    return json_pack("{so}", "anyOf", alternatives);
}

static bool has_axes(const value_type *type) {
    for (const schema_key *key = type->keys; key && key->name; key++)
        if (has_axes(key->type))
            return true;
    return type->is_per_axis || (type->item && has_axes(type->item)) ||
           (type->alternative && has_axes(type->alternative));
}

// What three dimensions add: a list with an entry for each axis has all three. Each keyword passes over values of other
// kinds, so the alternatives can share one schema.
static json_t *require_z(const value_type *type) {
    json_t *schema = json_object(), *properties = json_object();
    for (; type; type = type->alternative) {
        if (type->is_per_axis)
            schema = json_with_count(schema, "minItems", 3);
        if (type->item && has_axes(type->item))
            schema = json_with_field(schema, type->kind == VALUE_LIST ? "items" : "additionalProperties",
                                     require_z(type->item));
        for (const schema_key *key = type->keys; key && key->name; key++)
            if (has_axes(key->type))
                properties = json_with_field(properties, key->name, require_z(key->type));
    }
    if (!properties || json_object_size(properties))
        return json_with_field(schema, "properties", properties);
    json_decref(properties);
    return schema;
}

static prill_status print_schema(const options *given, prill_error *error) {
    (void)given;
    json_t *schema = describe(&scene_type);
    schema = json_with_field(schema, "$schema", json_string("http://json-schema.org/draft-07/schema#"));
    schema = json_with_field(schema, "title", json_string("A prill scene"));
    schema = json_with_field(
        schema, "if", json_pack("{s{s{si}}s[s]}", "properties", "dimensions", "const", 2, "required", "dimensions"));
    return json_print(json_with_field(schema, "else", require_z(&scene_type)), error);
}

const command schema_command = {
    .name = "schema",
    .operand = "",
    .summary = "Print the JSON Schema of scenes, with which editors complete and check them.",
    .example = "prill schema > scene.schema.json",
    .options = (const char *const[]){NULL},
    .perform = print_schema,
};
