// A scene's materials and pairs.
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/text/spelling.h"
#include "model/laws.h"
#include "world/running/survey.h"

#include <string.h>

bool find_material(const prill_world *world, const char *name, uint32_t *index) {
    const char *known;
    for (uint32_t i = 0; (known = prill_world_material_name(world, i)); i++)
        if (strcmp(known, name) == 0) {
            *index = i;
            return true;
        }
    return false;
}

prill_status material_called(const prill_world *world, const char *name, const node *place, uint32_t *index,
                             prill_error *error) {
    if (find_material(world, name, index))
        return PRILL_OK;
    suggestion search = {.typed = name};
    name_list known = {0};
    for (uint32_t i = 0; prill_world_material_name(world, i); i++) {
        suggestion_consider(&search, prill_world_material_name(world, i));
        name_list_add(&known, prill_world_material_name(world, i));
    }
    if (near_spelling(&search))
        return NODE_FAIL(place, error, "the scene has no material \"%.60s\"; did you mean \"%s\"?", name,
                         search.nearest);
    return NODE_FAIL(place, error, "the scene has no material \"%.60s\"; its materials are: %s", name, known.text);
}

prill_status material_named_by(const scene_loader *loader, const node *name, uint32_t *index, prill_error *error) {
    return name ? material_called(loader->result->world, name->text, name, index, error) : PRILL_OK;
}

double node_coefficient(const node *given, double fallback) {
    const char *said = node_text(given, "");
    return same_letters(said, "rigid") || same_letters(said, "infinite") ? INFINITY : node_number(given, fallback);
}

static prill_surface surface_of(const node *entry, prill_surface surface) {
    for (size_t k = 0; property_at(k).offset; k++) {
        const node *given = node_child(entry, property_at(k).name);
        double *value = surface_member_at(&surface, property_at(k).offset);
        *value = node_coefficient(given, *value);
    }
    return surface;
}

// Takes what an entry gives for the keys that the scene's law adds.
static prill_status read_own_keys(const scene_loader *loader, const node *entry, uint32_t first, uint32_t second,
                                  prill_error *error) {
    model *contents = world_model_to_load(loader->result->world);
    const own_key *keys = law_of(contents->law)->own_keys;
    for (size_t k = 0; k < MOST_LAW_KEYS && keys[k].name; k++) {
        const node *given = node_child(entry, keys[k].name);
        if (given)
            TRY(model_set_own_key(contents, keys[k].name, first, second, node_number(given, NAN), error));
    }
    return PRILL_OK;
}

// `contact` gives every material what its entry, which may be null, does not.
static prill_status add_material(const scene_loader *loader, const char *name, const node *entry, uint32_t *index,
                                 prill_error *error) {
    const node *contact = node_child(loader->tree.root, "contact");
    const prill_surface surface = surface_of(entry, surface_of(contact, prill_default_surface()));
    const double density = node_number(node_child(entry, "density"), DEFAULT_DENSITY);
    TRY(prill_world_add_material(loader->result->world, name, density, &surface, index, error));
    TRY(read_own_keys(loader, contact, *index, ALONE, error));
    return read_own_keys(loader, entry, *index, ALONE, error);
}

prill_status add_plain_material(const scene_loader *loader, const char *name, uint32_t *index, prill_error *error) {
    return add_material(loader, name, NULL, index, error);
}

static prill_status set_pair(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_world *world = loader->result->world;
    uint32_t between[2] = {0};
    for (size_t i = 0; i < 2; i++)
        TRY(material_named_by(loader, node_child(entry, "between")->children.items[i], &between[i], error));
    for (size_t k = 0; property_at(k).offset; k++) {
        const node *given = node_child(entry, property_at(k).name);
        if (given)
            TRY(model_set_property(world_model_to_load(world), property_at(k), between[0], between[1],
                                   node_coefficient(given, NAN), error));
    }
    return read_own_keys(loader, entry, between[0], between[1], error);
}

// A setting that misspells a material's name would otherwise make a new one, and change nothing.
static prill_status note_new_material(const scene_loader *loader, const node *materials, const node *entry,
                                      prill_error *error) {
    if (entry->line || entry == materials->children.items[0])
        return PRILL_OK;
    return notes_add(&loader->result->notes, error, "--set %s: \"%s\" is a new material, beside \"%s\"", entry->source,
                     entry->key, materials->children.items[0]->key);
}

prill_status add_materials(scene_loader *loader, prill_error *error) {
    const node *materials = node_child(loader->tree.root, "materials"), *pairs = node_child(loader->tree.root, "pairs");
    uint32_t index;
    if (!node_count(materials))
        TRY(add_plain_material(loader, "default", &index, error));
    for (size_t i = 0; i < node_count(materials); i++) {
        const node *entry = materials->children.items[i];
        TRY(node_blame(entry, add_material(loader, entry->key, entry, &index, error), error));
        TRY(note_new_material(loader, materials, entry, error));
    }
    for (size_t i = 0; i < node_count(pairs); i++)
        TRY(set_pair(loader, pairs->children.items[i], error));
    return PRILL_OK;
}

prill_status check_law(const scene_loader *loader, prill_error *error) {
    const node *root = loader->tree.root, *solver = node_child(root, "solver"), *contact = node_child(root, "contact");
    const model *contents = world_model(loader->result->world);
    if (contents->solver == PRILL_SOLVER_FORCE || contents->cohesion)
        return node_blame(contact ? contact : solver, check_contents(loader->result->world, error), error);
    return PRILL_OK;
}
