// A scene's temperatures, and `frozen`.
#include "model/heat.h"

#include "io/particles/columns.h"
#include "io/scene/loader.h"
#include "model/ranks/homes.h"
#include "prill/heat.h"
#include "world/heat.h"

prill_status take_temperature(const scene_loader *loader, const node *entry, const prill_sphere *added, size_t count,
                              prill_error *error) {
    prill_world *world = loader->result->world;
    const node *given = node_child(entry, "temperature");
    if (!given)
        return PRILL_OK;
    const double temperature = node_number(given, 0);
    TRY(node_blame(given, check_new_temperature(world, temperature, error), error));
    if (!added || !added->id)
        return give_temperature(world, count, temperature, error);
    TRY(world_add_temperatures(world, error));
    model *contents = world_model_to_load(world);
    for (size_t i = 0; i < count; i++)
        if (is_at_home(contents->ranks, added[i].id))
            model_set(contents, ROW_temperature,
                      (size_t)(model_find_sphere(contents, added[i].id) - contents->spheres.items), &temperature);
    return PRILL_OK;
}

static const node *first_temperature(const node *entries) {
    for (size_t i = 0; i < node_count(entries); i++)
        if (node_child(entries->children.items[i], "temperature"))
            return node_child(entries->children.items[i], "temperature");
    return NULL;
}

// Spheres that were left at zero would cool the rest without a word.
static prill_status check_all_have_one(const scene_loader *loader, const node *entries, prill_error *error) {
    for (size_t i = 0, files = 0; i < node_count(entries); i++) {
        const node *entry = entries->children.items[i];
        const bool is_in_file =
            node_child(entry, "file") && has_column(loader->files.items[files++].set.columns, COLUMN_temperature);
        if (!is_in_file && !node_child(entry, "temperature"))
            return NODE_FAIL(entry, error, "this entry needs a temperature, since other spheres or walls have one");
    }
    return PRILL_OK;
}

// A temperature that nothing conducts is a mistake, unless a force may read it. One in a file may be only for show.
prill_status finish_heat(const scene_loader *loader, prill_error *error) {
    prill_world *world = loader->result->world;
    const model *contents = world_model(world);
    const node *root = loader->tree.root, *spheres = node_child(root, "spheres");
    const node *of_wall = first_temperature(node_child(root, "walls")), *of_spheres = first_temperature(spheres);
    const node *materials = node_child(root, "materials");
    TRY(prill_world_set_frozen(world, node_flag(node_child(root, "frozen"), false), error));
    if (of_wall || model_conducts(contents))
        TRY(check_all_have_one(loader, spheres, error));
    else if (of_spheres && !node_child(root, "forces"))
        return NODE_FAIL(of_spheres, error,
                         "a temperature needs a conductivity and a heat_capacity, in the spheres' material; with "
                         "conductivity: 0 it stays as it is");
    uint32_t culprit;
    const prill_status status = check_heat(contents, !contents->heat.is_frozen, &culprit, error);
    const node *place = culprit < node_count(materials) ? materials->children.items[culprit] : NULL;
    return node_blame(place ? place : of_spheres ? of_spheres : of_wall ? of_wall : spheres, status, error);
}
