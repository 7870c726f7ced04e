// The datasets of a checkpoint. A released name keeps its meaning for ever. A new column needs no new version so long
// as older files, which lack it, mean zero by that; raise the version where an older prill would misread the file.
#include "io/checkpoint/layout.h"

#include "io/checkpoint/parts.h"
#include "laws/table.h"
#include "model/rule.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

// Version 2 adds the optional columns, version 3 emitters whose pace has changed, and version 4 what machines and
// laboratory tests need: stages, walls that yield or wear, a box that deforms, and further probes. Version 5 adds what
// powders need: cohesion, fluids and heat. Version 6 adds clumps and bonds. An older prill would pass over all these. A
// world is written in the first version that holds it.
enum {
    FIRST_VERSION = 1,
    OPTIONAL_COLUMNS_VERSION,
    PACE_VERSION,
    MACHINES_VERSION,
    POWDERS_VERSION,
    GRAINS_VERSION,
    VERSION = GRAINS_VERSION
};

typedef struct heading {
    uint32_t version;
} heading;

typedef struct pair_row {
    prill_surface surface;
    uint32_t overrides;
} pair_row;

// clang-format off
static const archive_column heading_columns[] = {
    COLUMN("version", heading, version),
    {0},
};

static const archive_column world_columns[] = {
    COLUMN("dimensions", model, dimensions),
    COLUMN("seed", model, seed),
    CHOICE("solver", model, solver, solver_words),
    CHOICE("law", model, law, law_words),
    COLUMN("dt", model, dt),
    COLUMN("steps", model, steps),
    COLUMN("gravity", model, gravity),
    COLUMN("origin", model, origin),
    COLUMN("domain/min", model, domain.min),
    COLUMN("domain/max", model, domain.max),
    COLUMN("domain/material", model, domain.material),
    CHOICE("domain/xmin", model, domain.boundary[0][0], boundary_words),
    CHOICE("domain/xmax", model, domain.boundary[0][1], boundary_words),
    CHOICE("domain/ymin", model, domain.boundary[1][0], boundary_words),
    CHOICE("domain/ymax", model, domain.boundary[1][1], boundary_words),
    CHOICE("domain/zmin", model, domain.boundary[2][0], boundary_words),
    CHOICE("domain/zmax", model, domain.boundary[2][1], boundary_words),
    COLUMN("radius_range", model, radii),
    COLUMN("mass_range", model, masses),
    COLUMN("device_units/length", model, device_units.length),
    COLUMN("device_units/mass", model, device_units.mass),
    COLUMN("firmness/now", model, stiffness.now),
    COLUMN("firmness/goal", model, stiffness.goal),
    COLUMN("firmness/demand", model, stiffness.demand),
    COLUMN("firmness/reviews", model, stiffness.reviews),
    COLUMN("firmness/sway", model, stiffness.sway),
    COLUMN("audit/worst_overlap", model, audit.worst_overlap),
    COLUMN("audit/energy_made", model, audit.energy_made),
    COLUMN("audit/last_overlap", model, audit.last_overlap),
    COLUMN("audit/energy_scale", model, audit.energy_scale),
    COLUMN("audit/is_gaining", model, audit.is_gaining),
    COLUMN("audit/hurried_steps", model, audit.hurried_steps),
    COLUMN("audit/halvings", model, audit.halvings),
    {0},
};

static const archive_column counter_columns[] = {
    COLUMN("removed", prill_world, model.removed),
    COLUMN("removed_mass", prill_world, model.removed_mass),
    COLUMN("collisions", prill_world, model.collisions),
    COLUMN("sphere_steps", prill_world, model.sphere_steps),
    COLUMN("pair_tests", prill_world, model.pair_tests),
    COLUMN("crossings", prill_world, model.crossings),
    COLUMN("virial", prill_world, model.virial),
    COLUMN("virial_remainder", prill_world, model.virial_remainder),
    COLUMN("seconds", prill_world, seconds),
    COLUMN("greatest_id", prill_world, greatest_id),
    COLUMN("unnamed_walls", prill_world, unnamed_walls),
    COLUMN("fills", prill_world, fills),
    {0},
};

// `in` leads from the record to the struct, and is empty where they are the same.
// NOLINTBEGIN(bugprone-macro-parentheses): types and members
#define SURFACE_COLUMNS(type, in) \
    COLUMN("restitution", type, in restitution), \
    COLUMN("friction", type, in friction), \
    COLUMN("rolling_friction", type, in rolling_friction), \
    COLUMN("young", type, in young), \
    COLUMN("poisson", type, in poisson), \
    COLUMN("stiffness", type, in stiffness), \
    COLUMN("tangential_stiffness", type, in tangential_stiffness), \
    COLUMN("damping", type, in damping), \
    COLUMN("tangential_damping", type, in tangential_damping), \
    COLUMN("viscosity", type, in viscosity)
#define SPHERE_COLUMNS(type, in) \
    COLUMN("velocity", type, in velocity), \
    COLUMN("spin", type, in spin), \
    COLUMN("acceleration", type, in acceleration), \
    COLUMN("mass", type, in mass), \
    COLUMN("material", type, in material), \
    COLUMN("fixed", type, in fixed)
// NOLINTEND(bugprone-macro-parentheses)

static const archive_column material_columns[] = {
    COLUMN("name", material, name),
    COLUMN("density", material, density),
    SURFACE_COLUMNS(material, surface.),
    {0},
};

static const archive_column pair_columns[] = {
    SURFACE_COLUMNS(pair_row, surface.),
    COLUMN("overrides", pair_row, overrides),
    {0},
};

static const archive_column sphere_columns[] = {
    COLUMN("id", prill_sphere, id),
    COLUMN("position", prill_sphere, position),
    COLUMN("radius", prill_sphere, radius),
    SPHERE_COLUMNS(prill_sphere, ),
    {0},
};

static const archive_column name_columns[] = {
    LABEL("name", group_name, text),
    {0},
};

static const archive_column split_columns[] = {
    COLUMN("id", split_number, id),
    COLUMN("number", split_number, number),
    COLUMN("leading", split_number, leading),
    COLUMN("remainder", split_number, remainder),
    {0},
};

static const archive_column virial_columns[] = {
    COLUMN("id", virial_share, id),
    COLUMN("leading", virial_share, leading),
    COLUMN("remainder", virial_share, remainder),
    {0},
};

static const archive_column history_columns[] = {
    COLUMN("id", contact_history, id),
    COLUMN("partner", contact_history, partner),
    COLUMN("force", contact_history, force),
    COLUMN("rolling_torque", contact_history, rolling_torque),
    {0},
};

static const archive_column own_history_columns[] = {
    COLUMN("id", own_number, id),
    COLUMN("partner", own_number, partner),
    COLUMN("index", own_number, index),
    COLUMN("value", own_number, value),
    {0},
};

static const archive_column own_key_columns[] = {
    LABEL("name", own_key_value, name),
    COLUMN("first_material", own_key_value, first),
    COLUMN("second_material", own_key_value, second),
    COLUMN("value", own_key_value, value),
    {0},
};

static const archive_column normal_load_columns[] = {
    COLUMN("id", normal_load, id),
    COLUMN("touching", normal_load, touching),
    COLUMN("pressing", normal_load, normal_force),
    {0},
};

static const archive_column rule_columns[] = {
    COLUMN("name", prill_rule_def, name),
    COLUMN("source", prill_rule_def, source),
    COLUMN("first_material", prill_rule_def, between[0]),
    COLUMN("second_material", prill_rule_def, between[1]),
    COLUMN("range", prill_rule_def, range),
    COLUMN("symmetric", prill_rule_def, symmetric),
    {0},
};

static const archive_column parameter_columns[] = {
    COLUMN("name", prill_rule_parameter, name),
    COLUMN("value", prill_rule_parameter, value),
    {0},
};

static const archive_column emitter_columns[] = {
    COLUMN("rate", emitter, rate),
    COLUMN("mass_rate", emitter, mass_rate),
    COLUMN("from", emitter, from),
    COLUMN("until", emitter, until),
    COLUMN("every", emitter, every),
    COLUMN("limit", emitter, limit),
    COLUMN("entry", emitter, entry),
    COLUMN("since", emitter, since),
    COLUMN("spheres_due", emitter, spheres_due),
    COLUMN("mass_due", emitter, mass_due),
    COLUMN("emitted", emitter, emitted),
    COLUMN("emitted_mass", emitter, emitted_mass),
    COLUMN("has_warned", emitter, has_warned),
    COLUMN("random_speed", emitter, makes.random_speed),
    SPHERE_COLUMNS(emitter, makes.prototype.),
    CHOICE("region/shape", emitter, makes.where.shape, WORDS("box", "cylinder", "mesh")),
    COLUMN("region/min", emitter, makes.where.bounds.low),
    COLUMN("region/max", emitter, makes.where.bounds.high),
    COLUMN("region/measure", emitter, makes.where.measure),
    COLUMN("region/centre", emitter, makes.where.centre),
    COLUMN("region/axis", emitter, makes.where.axis),
    COLUMN("region/radius", emitter, makes.where.radius),
    COLUMN("region/length", emitter, makes.where.length),
    COLUMN("region/first_corner", emitter, makes.where.first_corner),
    COLUMN("region/triangles", emitter, makes.where.triangle_count),
    COLUMN("min_radius", emitter, makes.sizes.min_radius),
    COLUMN("max_radius", emitter, makes.sizes.max_radius),
    COLUMN("sieve/count", emitter, makes.sizes.sieves),
    COLUMN("sieve/radii", emitter, makes.sizes.radii),
    COLUMN("sieve/passing", emitter, makes.sizes.passing),
    {0},
};

const archive_column corner_columns[] = {
    {"corners", 0, sizeof(real3), HOLDS_REAL, NULL},
    {0},
};

// clang-format on

static bool holds_machines(const scene *run) {
    const model *contents = world_model(run->world);
    return contents->cell.deforms || walls_need_machines(contents) || probes_need_machines(run) ||
           run_needs_machines(run) || view_needs_machines(run->view);
}

static bool holds_powders(const model *contents) {
    return materials_need_powders(contents) || holds_heat(contents) || fluid_needs_powders(contents);
}

static uint32_t version_for(const scene *run) {
    const model *contents = world_model(run->world);
    if (contents->templates.count || holds_bonds(run))
        return GRAINS_VERSION;
    if (holds_powders(contents))
        return POWDERS_VERSION;
    if (holds_machines(run))
        return MACHINES_VERSION;
    for (size_t e = 0; e < contents->emitters.count; e++)
        if (contents->emitters.items[e].since > 0)
            return PACE_VERSION;
    FOR_OPTIONAL_ROWS_OF (contents, row)
        return OPTIONAL_COLUMNS_VERSION;
    return FIRST_VERSION;
}

static void lay_out_heading(archive *store, const scene *run) {
    heading own = {store->is_reading ? 0 : version_for(run)};
    archive_record(store, "/prill", heading_columns, &own);
    if (store->status == PRILL_OK && (own.version < 1 || own.version > VERSION))
        store->status = FAIL(store->error, PRILL_BAD_INPUT,
                             "%s is a checkpoint of version %u, and this prill reads up to version %d; use a newer one",
                             store->path, own.version, VERSION);
}

// The pairs are a square table, row after row.
static void lay_out_materials(archive *store, model *contents) {
    ARCHIVE_ROWS(store, "/materials", material_columns, contents->materials);
    const size_t count = contents->materials.count;
    ARRAY(pair_row) pairs = {0};
    for (size_t k = 0; !store->is_reading && k < count * count; k++) {
        const pair_row row = {contents->pairs[k / count][k % count], contents->overrides[k / count][k % count]};
        archive_note(store, ARRAY_PUSH(pairs, row, store->error));
    }
    ARCHIVE_ROWS(store, "/pairs", pair_columns, pairs);
    if (store->is_reading && count <= PRILL_MAX_MATERIALS && pairs.count == count * count) {
        for (size_t k = 0; k < pairs.count; k++) {
            pairs.items[k].surface.size = contents->materials.items[k / count].surface.size = sizeof(prill_surface);
            contents->pairs[k / count][k % count] = pairs.items[k].surface;
            contents->overrides[k / count][k % count] = pairs.items[k].overrides;
        }
    }
    free(pairs.items);
}

static void lay_out_optional_column(archive *store, model *contents, const char *name) {
    const table_row row = row_called(name);
    if (row < FIRST_OPTIONAL_ROW || row == TABLE_ROWS) {
        archive_note(store, FAIL(store->error, PRILL_BAD_INPUT, "%s has the column \"%s\", which this prill lacks",
                                 store->path, name));
        return;
    }
    optional_numbers *numbers = &contents->optional[row - FIRST_OPTIONAL_ROW];
    const archive_column values[] = {{name, 0, width_of_row(row) * sizeof(double), HOLDS_REAL, NULL}, {0}};
    size_t count = store->is_reading ? 0 : contents->spheres.count;
    archive_shares(store, "/spheres", values, "id",
                   (row_array){&numbers->items, &count, &numbers->capacity, values->bytes},
                   rows_beside_spheres(contents, numbers->items, values->bytes));
    numbers->is_there = true;
    if (store->status == PRILL_OK && count != contents->spheres.count)
        store->status = FAIL(store->error, PRILL_BAD_INPUT, "%s: /spheres/%s has %zu rows, for %zu spheres",
                             store->path, name, count, contents->spheres.count);
}

// /optional_columns names those that /spheres has.
static void lay_out_optional_columns(archive *store, model *contents) {
    ARRAY(group_name) names = {0};
    FOR_OPTIONAL_ROWS_OF (contents, row) {
        group_name name;
        snprintf(name.text, sizeof name.text, "%s", column_table[row].name);
        archive_note(store, ARRAY_PUSH(names, name, store->error));
    }
    if (store->is_reading || names.count)
        ARCHIVE_ROWS(store, "/optional_columns", name_columns, names);
    for (size_t k = 0; k < names.count && store->status == PRILL_OK; k++)
        lay_out_optional_column(store, contents, names.items[k].text);
    free(names.items);
}

static void lay_out_rule(archive *store, size_t index, prill_rule_def *def) {
    ARRAY(prill_rule_parameter) parameters = {(prill_rule_parameter *)def->parameters, def->parameter_count, 0};
    archive_record(store, numbered("rules", index, "").text, rule_columns, def);
    ARCHIVE_ROWS(store, numbered("rules", index, "/parameters").text, parameter_columns, parameters);
    if (store->is_reading) {
        def->size = sizeof *def;
        def->parameters = parameters.items;
        def->parameter_count = parameters.count;
    }
}

static prill_status add_blank_rule(model *contents, prill_error *error) {
    TRY(ARRAY_RESERVE(contents->rules, contents->rules.count + 1, error));
    TRY(ALLOCATE(contents->rules.items[contents->rules.count], 1, error));
    contents->rules.count++;
    return PRILL_OK;
}

static void lay_out_rules(archive *store, model *contents) {
    while (store->is_reading && store->status == PRILL_OK &&
           archive_has(store, numbered("rules", contents->rules.count, "").text))
        store->status = add_blank_rule(contents, store->error);
    for (size_t r = 0; r < contents->rules.count; r++)
        lay_out_rule(store, r, &contents->rules.items[r]->def);
}

void checkpoint_layout(archive *store, void *subject) {
    scene *run = subject;
    model *contents = &run->world->model;
    lay_out_heading(store, run);
    archive_record(store, "/world", world_columns, contents);
    archive_record(store, "/counters", counter_columns, run->world);
    lay_out_cell(store, contents);
    lay_out_materials(store, contents);
    lay_out_powder_materials(store, contents);
    ARCHIVE_SHARES(store, "/spheres", sphere_columns, contents->spheres);
    lay_out_optional_columns(store, contents);
    if (store->is_reading && store->status == PRILL_OK && archive_has(store, "/templates"))
        archive_note(store, refuse_if_distributed(contents, "clumps", store->error));
    lay_out_clumps(store, contents);
    ARCHIVE_SHARES(store, "/splits", split_columns, contents->splits);
    ARCHIVE_SHARES(store, "/virials", virial_columns, contents->virial_shares);
    ARCHIVE_SHARES(store, "/history", history_columns, contents->history);
    ARCHIVE_SHARES(store, "/law_history", own_history_columns, contents->own_history);
    ARCHIVE_ROWS(store, "/law_keys", own_key_columns, contents->own_keys);
    ARCHIVE_SHARES(store, "/squeezes", normal_load_columns, contents->normal_loads);
    lay_out_walls(store, contents);
    lay_out_rules(store, contents);
    lay_out_fluid(store, contents);
    ARCHIVE_ROWS(store, "/emitters", emitter_columns, contents->emitters);
    ARCHIVE_ROWS(store, "/emitters/region", corner_columns, contents->region_corners);
    lay_out_emitted_clumps(store, contents);
    lay_out_heat(store, contents);
    lay_out_bonds(store, run);
    lay_out_probes(store, run);
    lay_out_run(store, run);
    lay_out_view(store, run->view);
}
