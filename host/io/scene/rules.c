// A scene's rules and forces.
#include "io/scene/loader.h"
#include "prill/fluid.h"

#include <stdlib.h>
#include <string.h>

#define MAX_RULE_BYTES (1u << 20)

typedef struct rule_parts {
    char *path;
    input file;
    ARRAY(char) source;
    prill_rule_parameter *parameters;
    size_t parameter_count;
    prill_rule *rule;
} rule_parts;

static prill_status read_source(rule_parts *parts, prill_error *error) {
    TRY(ARRAY_RESERVE(parts->source, 1, error));
    parts->source.items[0] = '\0';
    for (char *line;;) {
        TRY(input_line(&parts->file, &line, error));
        if (!line)
            return PRILL_OK;
        const size_t bytes = strlen(line) + 2;
        if (parts->source.count + bytes > MAX_RULE_BYTES)
            return INPUT_FAIL(&parts->file, error, "a rule's source may be at most 1 MiB long");
        TRY(ARRAY_RESERVE(parts->source, parts->source.count + bytes, error));
        parts->source.count += (size_t)snprintf(parts->source.items + parts->source.count, bytes, "%s\n", line);
    }
}

static prill_status read_parts(const scene_loader *loader, const node *entry, rule_parts *parts, prill_error *error) {
    const node *source = node_child(entry, "source"), *parameters = node_child(entry, "parameters");
    TRY(resolve_path(loader, source, &parts->path, error));
    TRY(node_blame(source, input_open(&parts->file, parts->path, error), error));
    TRY(read_source(parts, error));
    TRY(ALLOCATE(parts->parameters, node_count(parameters), error));
    for (; parts->parameter_count < node_count(parameters); parts->parameter_count++) {
        const node *parameter = parameters->children.items[parts->parameter_count];
        parts->parameters[parts->parameter_count] = (prill_rule_parameter){parameter->key, node_number(parameter, 0)};
    }
    return PRILL_OK;
}

typedef prill_status adder(const scene_loader *loader, const node *entry, rule_parts *parts, prill_error *error);

static prill_status add_rule(const scene_loader *loader, const node *entry, rule_parts *parts, prill_error *error) {
    const node *between = node_child(entry, "between");
    prill_rule_def def = prill_default_rule_def();
    def.name = parts->path;
    def.source = parts->source.items;
    def.range = node_number(node_child(entry, "range"), 0);
    def.symmetric = node_flag(node_child(entry, "symmetric"), true);
    def.parameters = parts->parameters;
    def.parameter_count = parts->parameter_count;
    for (size_t side = 0; side < node_count(between); side++)
        TRY(material_named_by(loader, between->children.items[side], &def.between[side], error));
    TRY(node_blame(entry, prill_rule_create(&def, &parts->rule, error), error));
    return node_blame(entry, prill_world_add_rule(loader->result->world, parts->rule, error), error);
}

static prill_status add_force(const scene_loader *loader, const node *entry, rule_parts *parts, prill_error *error) {
    const node *names = node_child(entry, "on");
    uint32_t on[PRILL_MAX_MATERIALS];
    for (size_t k = 0; k < node_count(names); k++)
        TRY(material_named_by(loader, names->children.items[k], &on[k], error));
    const prill_force_def def = {.size = sizeof def,
                                 .name = parts->path,
                                 .source = parts->source.items,
                                 .parameters = parts->parameters,
                                 .parameter_count = parts->parameter_count,
                                 .on = on,
                                 .on_count = node_count(names)};
    return node_blame(entry, prill_world_add_force(loader->result->world, &def, error), error);
}

static prill_status add_each(const scene_loader *loader, const node *entries, adder *add, prill_error *error) {
    prill_status status = PRILL_OK;
    for (size_t i = 0; status == PRILL_OK && i < node_count(entries); i++) {
        rule_parts parts = {0};
        status = read_parts(loader, entries->children.items[i], &parts, error);
        if (status == PRILL_OK)
            status = add(loader, entries->children.items[i], &parts, error);
        prill_rule_destroy(parts.rule);
        free(parts.parameters);
        free(parts.source.items);
        input_close(&parts.file);
        free(parts.path);
    }
    return status;
}

prill_status add_rules(const scene_loader *loader, prill_error *error) {
    TRY(add_each(loader, node_child(loader->tree.root, "rules"), add_rule, error));
    return add_each(loader, node_child(loader->tree.root, "forces"), add_force, error);
}
