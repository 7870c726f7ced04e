// The scene's `probes`.
#include "io/run/stats_cells.h"
#include "io/scene/keys.h"
#include "io/scene/loader.h"
#include "io/scene/values.h"
#include "world/world.h"

static const schema_key gate_keys[] = {
    {"point", &vector_type, .description = "A point of the plane.", .required = true},
    {"normal", &vector_type, .description = "The direction in which a crossing counts.", .required = true},
    {"radius", &positive_type, .description = "Makes it a disc about the point."},
    {0},
};
static const value_type gate = {VALUE_RECORD, .expected = "a map {point, normal}", .keys = gate_keys};

static const schema_key cylinder_keys[] = {
    {"point", &vector_type, .description = "The middle of the first end.", .required = true},
    {"axis", &vector_type, .description = "From the first end towards the other; by default z."},
    {"radius", &positive_type, .description = "Of the cylinder.", .required = true},
    {"length", &positive_type, .description = "Along the axis; two dimensions need none."},
    {0},
};
static const value_type cylinder = {VALUE_RECORD, .expected = "a map {point, axis, radius, length}",
                                    .keys = cylinder_keys};

static const value_type two_names = {VALUE_LIST, "a list of two materials", RANGE(2, 2), .item = &name_type};
static const schema_key mixing_keys[] = {
    {"between", &two_names, .description = "The materials that are mixed.", .required = true},
    {"cell", &positive_type, .description = "The side of the cubes within which the mix is judged.", .required = true},
    {0},
};
static const value_type mixing = {VALUE_RECORD, .expected = "a map {between, cell}", .keys = mixing_keys};

static const schema_key heap_keys[] = {
    {"point", &vector_type, .description = "The middle of the heap's base.", .required = true},
    {"up", &vector_type, .description = "By default against gravity, or else along the last axis."},
    {"ridge", &vector_type, .description = "The direction in which a long heap runs; by default it is round."},
    {0},
};
static const value_type heap = {VALUE_RECORD, .expected = "a map such as {point}", .keys = heap_keys};

static const value_type tally = {VALUE_WHOLE, "a whole number from 1 to 4000000", RANGE(1, PRILL_MAX_GRID_CELLS)};
static const value_type tallies = {VALUE_LIST, "a list [nx, ny, nz]", RANGE(2, 3), .is_per_axis = true, .item = &tally};
static const schema_key grid_keys[] = {
    {"min", &vector_type, .description = "The lowest corner.", .required = true},
    {"max", &vector_type, .description = "The highest corner.", .required = true},
    {"cells", &tallies, .description = "How many lie along each axis.", .required = true},
    {"samples", &tally, .description = "How many states are averaged for each frame; by default 10."},
    {0},
};
static const value_type grid = {VALUE_RECORD, .expected = "a map {min, max, cells}", .keys = grid_keys};

// clang-format off
#define NAME_KEY {"name", &name_type, .description = "By default probe1, probe2 and so on."}
#define MATERIAL_KEY {"material", &name_type, .description = "Only spheres of this material count."}

static const schema_key box_or_plane_keys[] = {
    {"box", &box_type, .description = "Measures the spheres in a box.", .required = true, .rival = "plane"},
    {"plane", &gate, .description = "Sums the mass that crosses a plane or a disc."}, NAME_KEY, MATERIAL_KEY, {0}};
static const schema_key cylinder_probe_keys[] = {
    {"cylinder", &cylinder, .description = "Measures the spheres in a cylinder.", .required = true},
    NAME_KEY, MATERIAL_KEY, {0}};
static const schema_key heap_probe_keys[] = {
    {"heap", &heap, .description = "Measures the slope of a heap.", .required = true}, NAME_KEY, MATERIAL_KEY, {0}};
static const schema_key grid_probe_keys[] = {
    {"grid", &grid, .description = "Writes fields, averaged between frames.", .required = true},
    NAME_KEY, MATERIAL_KEY, {0}};
static const schema_key mixing_probe_keys[] = {
    {"mixing", &mixing, .description = "Gives Lacey's index of two materials.", .required = true}, NAME_KEY, {0}};
// clang-format on

static const value_type mixing_probe = {VALUE_RECORD, .keys = mixing_probe_keys};
static const value_type grid_probe = {VALUE_RECORD, .keys = grid_probe_keys, .alternative = &mixing_probe};
static const value_type heap_probe = {VALUE_RECORD, .keys = heap_probe_keys, .alternative = &grid_probe};
static const value_type cylinder_probe = {VALUE_RECORD, .keys = cylinder_probe_keys, .alternative = &heap_probe};
static const value_type probe_entry = {VALUE_RECORD, "a map such as {name, box}", .keys = box_or_plane_keys,
                                       .alternative = &cylinder_probe};
const value_type probes_type = {VALUE_LIST, "a list", RANGE(0, DBL_MAX), .item = &probe_entry};

static real3 usual_way_up(const model *contents) {
    return length3(contents->gravity) > 0 ? scale3(contents->gravity, -1) : axis_vector((int)contents->dimensions - 1);
}

// The schema lets each shape have only its own keys.
static void take_shape(const model *contents, const node *given, prill_probe_def *def) {
    def->min = node_vector(node_child(given, "min"), zero3());
    def->max = node_vector(node_child(given, "max"), zero3());
    def->point = node_vector(node_child(given, "point"), zero3());
    def->normal = node_vector(node_child(given, "normal"), zero3());
    if (def->shape == PRILL_PROBE_CYLINDER)
        def->normal = node_vector(node_child(given, "axis"), axis_vector(2));
    if (def->shape == PRILL_PROBE_HEAP)
        def->normal = node_vector(node_child(given, "up"), usual_way_up(contents));
    def->ridge = node_vector(node_child(given, "ridge"), zero3());
    def->radius = node_number(node_child(given, "radius"), 0);
    def->length = node_number(node_child(given, "length"), 0);
    def->cell = node_number(node_child(given, "cell"), 0);
    def->samples = (uint32_t)node_number(node_child(given, "samples"), def->samples);
    const real3 cells = node_vector(node_child(given, "cells"), zero3());
    for (int axis = 0; axis < 3; axis++)
        def->cells[axis] = (uint32_t)greatest(along(cells, axis), 1);
}

static prill_status add_probe(const scene_loader *loader, const node *entry, prill_error *error) {
    prill_world *world = loader->result->world;
    prill_probe_def def = prill_default_probe_def();
    def.name = node_text(node_child(entry, "name"), NULL);
    while (!node_child(entry, probe_words[def.shape]))
        def.shape++;
    const node *given = node_child(entry, probe_words[def.shape]), *between = node_child(given, "between");
    take_shape(world_model(world), given, &def);
    def.has_material = node_child(entry, "material") != NULL;
    TRY(material_named_by(loader, node_child(entry, "material"), &def.material, error));
    for (size_t k = 0; k < node_count(between); k++)
        TRY(material_named_by(loader, between->children.items[k], &def.between[k], error));
    return node_blame(entry, prill_world_add_probe(world, &def, error), error);
}

prill_status add_probes(const scene_loader *loader, prill_error *error) {
    const node *entries = node_child(loader->tree.root, "probes");
    for (size_t i = 0; i < node_count(entries); i++)
        TRY(add_probe(loader, entries->children.items[i], error));
    return entries ? node_blame(entries, check_stats_names(world_model(loader->result->world), error), error)
                   : PRILL_OK;
}
