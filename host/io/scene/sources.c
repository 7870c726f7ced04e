// The scene's fills and emitters.
#include "model/sources.h"
#include "io/scene/loader.h"

#include <stdlib.h>

static prill_status take_region(const scene_loader *loader, const node *given, prill_region *where,
                                triangle_array *triangles, prill_error *error) {
    const node *cylinder = node_child(given, "cylinder");
    where->shape = node_child(given, "mesh") ? PRILL_REGION_MESH : cylinder ? PRILL_REGION_CYLINDER : PRILL_REGION_BOX;
    where->min = node_vector(node_child(given, "min"), zero3());
    where->max = node_vector(node_child(given, "max"), zero3());
    where->point = node_vector(node_child(cylinder, "point"), zero3());
    where->axis = node_vector(node_child(cylinder, "axis"), where->axis);
    where->radius = node_number(node_child(cylinder, "radius"), 0);
    where->length = node_number(node_child(cylinder, "length"), 0);
    if (where->shape == PRILL_REGION_MESH)
        TRY(read_placed_mesh(loader, given, triangles, error));
    where->triangles = triangles->items;
    where->triangle_count = triangles->count;
    return PRILL_OK;
}

// One number, or the least and the greatest.
static void take_range(const node *given, double *smallest, double *largest) {
    *smallest = node_number(node_count(given) ? given->children.items[0] : given, 0);
    *largest = node_number(node_count(given) ? given->children.items[1] : given, 0);
}

static void take_sizes(const node *radius, prill_fill_def *def, prill_sieve sieves[MOST_SIEVES]) {
    const node *rows = node_child(radius, "sieve");
    def->sieves = sieves;
    for (; def->sieve_count < node_count(rows); def->sieve_count++) {
        node *const *row = rows->children.items[def->sieve_count]->children.items;
        sieves[def->sieve_count] = (prill_sieve){node_number(row[0], 0), node_number(row[1], 0)};
    }
    if (!rows)
        take_range(radius, &def->min_radius, &def->max_radius);
}

static prill_status add_emitter(const scene_loader *loader, const node *entry, const prill_fill_def *spheres,
                                prill_error *error) {
    prill_emitter_def pace = prill_default_emitter_def();
    pace.rate = node_number(node_child(entry, "rate"), 0);
    pace.mass_rate = node_number(node_child(entry, "mass_rate"), 0);
    pace.from = node_number(node_child(entry, "from"), pace.from);
    pace.until = node_number(node_child(entry, "until"), pace.until);
    pace.every = node_number(node_child(entry, "every"), 0);
    return prill_world_add_emitter(loader->result->world, spheres, &pace, error);
}

static prill_status place(const scene_loader *loader, const node *entry, prill_sphere prototype,
                          triangle_array *triangles, prill_error *error) {
    const node *emitted = node_child(entry, "emit");
    prill_fill_def def = prill_default_fill_def();
    prill_sieve sieves[MOST_SIEVES];
    TRY(take_region(loader, emitted ? emitted : node_child(entry, "fill"), &def.region, triangles, error));
    take_sizes(node_child(entry, "radius"), &def, sieves);
    take_range(node_child(entry, "size"), &def.min_size, &def.max_size);
    def.has_clump = node_child(entry, "clump");
    if (def.has_clump)
        TRY(template_named_by(loader->result->world, node_child(entry, "clump"), &def.shape, error));
    def.count = (uint64_t)node_number(node_child(entry, "count"), 0);
    def.fraction = node_number(node_child(entry, "fraction"), 0);
    def.random_speed = node_number(node_child(entry, "random_speed"), 0);
    def.prototype = prototype;
    def.has_temperature = node_child(entry, "temperature");
    def.temperature = node_number(node_child(entry, "temperature"), 0);
    return node_blame(entry,
                      emitted ? add_emitter(loader, entry, &def, error)
                              : prill_world_fill(loader->result->world, &def, NULL, error),
                      error);
}

prill_status add_source(const scene_loader *loader, const node *entry, prill_sphere prototype, prill_error *error) {
    triangle_array triangles = {0};
    const prill_status status = place(loader, entry, prototype, &triangles, error);
    free(triangles.items);
    return status;
}
