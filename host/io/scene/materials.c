// A scene's materials and pairs.
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/text/spelling.h"
#include "world/measure/survey.h"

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

prill_status material_named_by(const scene_loader *loader, const node *name, uint32_t *index, prill_error *error) {
    const prill_world *world = loader->result->world;
    if (!name || find_material(world, name->text, index))
        return PRILL_OK;
    suggestion search = {.typed = name->text};
    name_list known = {0};
    for (uint32_t i = 0; prill_world_material_name(world, i); i++) {
        suggestion_consider(&search, prill_world_material_name(world, i));
        name_list_add(&known, prill_world_material_name(world, i));
    }
    if (near_spelling(&search))
        return NODE_FAIL(name, error, "the scene has no material \"%.60s\"; did you mean \"%s\"?", name->text,
                         search.nearest);
    return NODE_FAIL(name, error, "the scene has no material \"%.60s\"; its materials are: %s", name->text, known.text);
}

static prill_surface surface_of(const node *entry, prill_surface surface) {
    surface.restitution = node_number(node_child(entry, "restitution"), surface.restitution);
    surface.friction = node_number(node_child(entry, "friction"), surface.friction);
    surface.rolling_friction = node_number(node_child(entry, "rolling_friction"), surface.rolling_friction);
    surface.stiffness = node_number(node_child(entry, "stiffness"), surface.stiffness);
    surface.tangential_stiffness = node_number(node_child(entry, "tangential_stiffness"), surface.tangential_stiffness);
    surface.damping = node_number(node_child(entry, "damping"), surface.damping);
    surface.tangential_damping = node_number(node_child(entry, "tangential_damping"), surface.tangential_damping);
    surface.viscosity = node_number(node_child(entry, "viscosity"), surface.viscosity);
    return surface;
}

// What `contact` gives every material that does not say otherwise.
static prill_surface usual_surface(const scene_loader *loader) {
    return surface_of(node_child(loader->tree.root, "contact"), prill_default_surface());
}

prill_status add_plain_material(const scene_loader *loader, const char *name, uint32_t *index, prill_error *error) {
    const prill_surface surface = usual_surface(loader);
    return prill_world_add_material(loader->result->world, name, DEFAULT_DENSITY, &surface, index, error);
}

static prill_status add_material(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_world *world = loader->result->world;
    prill_surface surface = surface_of(entry, usual_surface(loader));
    const node *young = node_child(entry, "young");
    surface.young = same_letters(node_text(young, ""), "rigid") ? INFINITY : node_number(young, NAN);
    surface.poisson = node_number(node_child(entry, "poisson"), surface.poisson);
    const double density = node_number(node_child(entry, "density"), DEFAULT_DENSITY);
    return node_blame(entry, prill_world_add_material(world, entry->key, density, &surface, NULL, error), error);
}

static prill_status set_pair(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_world *world = loader->result->world;
    uint32_t between[2] = {0};
    for (size_t i = 0; i < 2; i++)
        TRY(material_named_by(loader, node_child(entry, "between")->children.items[i], &between[i], error));
    prill_surface surface = prill_default_surface();
    TRY(prill_world_get_pair(world, between[0], between[1], &surface, error));
    surface = surface_of(entry, surface);
    return node_blame(entry, prill_world_set_pair(world, between[0], between[1], &surface, error), error);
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
    if (!node_count(materials))
        TRY(add_plain_material(loader, "default", NULL, error));
    for (size_t i = 0; i < node_count(materials); i++) {
        TRY(add_material(loader, materials->children.items[i], error));
        TRY(note_new_material(loader, materials, materials->children.items[i], error));
    }
    for (size_t i = 0; i < node_count(pairs); i++)
        TRY(set_pair(loader, pairs->children.items[i], error));
    return PRILL_OK;
}

prill_status check_law(const scene_loader *loader, prill_error *error) {
    const node *root = loader->tree.root, *solver = node_child(root, "solver"), *contact = node_child(root, "contact");
    if (node_word(solver, solver_words, PRILL_SOLVER_IMPULSE) == PRILL_SOLVER_FORCE)
        return node_blame(contact ? contact : solver, check_contents(loader->result->world, error), error);
    return PRILL_OK;
}
