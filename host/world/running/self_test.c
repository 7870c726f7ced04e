#include "world/running/self_test.h"

#include "base/random.h"
#include "model/bonds.h"
#include "model/cell.h"
#include "model/columns.h"
#include "model/fluid.h"
#include "model/heat.h"
#include "model/laws.h"
#include "model/rule.h"
#include "model/walls/machines.h"
#include "opencl/backend.h"
#include "opencl/runtime/cache.h"
#include "opencl/runtime/program.h"
#include "prill/deform.h"
#include "prill/heat.h"
#include "prill/rule.h"
#include "world/bonds.h"
#include "world/heat.h"
#include "world/world.h"

#include <stdio.h>

enum { STEPS = 4, NARROW = 3, WIDE = 33 };
_Static_assert(3 * WIDE * WIDE > MOST_ALONE && WIDE * WIDE > MOST_IN_GROUP,
               "a wide scene takes the kernels that large worlds take");

// What decides which kernels run. But for its own rule, the test needs no program that the world does not.
typedef struct variant {
    prill_solver solver;
    prill_law law;
    prill_cohesion cohesion;
    int side; // of a square of groups
    bool rolls, is_mixed, has_shapes, has_rules, sums_apart, has_machines, deforms;
    bool drags, conducts, has_clumps, has_bonds;
} variant;

// One sphere slides on the floor, and two above it meet obliquely. No contact starts or ends near the end of a step,
// where rounding could move it to the next. A domain that deforms has no floor, and a fourth comes through its top.
static prill_status add_group(prill_world *world, variant kind, int group, prill_error *error) {
    const bool is_soft = kind.solver == PRILL_SOLVER_FORCE;
    const random_draw draw = random_uniform((random_key){0}, (uint64_t)group);
    const double x = 4 * (group % kind.side) - 0.4, y = 4 * floor((double)group / kind.side);
    const prill_sphere spheres[] = {
        {.position = {x, y, is_soft ? 0.4 : 0.5}, .velocity.x = 1 + draw.values[0], .radius = 0.5, .mass = 1},
        {.position = {x, y, 3}, .velocity = {1, draw.values[1], 0}, .spin.z = 1, .radius = 0.5, .mass = 1},
        {.position = {x + (is_soft ? 0.8 : 0.92), y, 3},
         .spin.y = draw.values[2],
         .radius = 0.4,
         .mass = 1 + draw.values[3],
         .material = kind.is_mixed},
        {.position = {x, y, is_soft ? 8.5 : 8.44}, .velocity = {2, 0, 1}, .radius = 0.5, .mass = 1}};
    return prill_world_add_spheres(world, spheres, COUNT_OF(spheres) - !kind.deforms, error);
}

// Beside each group, a dimer spins on the floor under a sphere.
static prill_status add_dimers(prill_world *world, variant kind, prill_error *error) {
    static const prill_member dimer[] = {{{-0.2, 0, 0}, 0.3}, {{0.2, 0, 0}, 0.35}};
    prill_template_def def = prill_default_template_def();
    def.name = "dimer";
    def.members = dimer;
    def.member_count = COUNT_OF(dimer);
    prill_clump lying = {.mass = 1, .velocity.y = 0.5, .spin = {1, 0.5, 1}};
    TRY(prill_world_add_template(world, &def, &lying.shape, error));
    for (int group = 0; group < kind.side * kind.side; group++) {
        lying.position = make3(4 * (group % kind.side) + 2, 4 * floor((double)group / kind.side) + 2, 0.2);
        const prill_sphere above = {.position = add3(lying.position, make3(0.3, 0, 0.55)), .radius = 0.3, .mass = 1};
        TRY(prill_world_add_clumps(world, &lying, 1, error));
        TRY(prill_world_add_spheres(world, &above, 1, error));
    }
    return PRILL_OK;
}

static prill_vec3 pull_of_spring(const prill_pair *pair, double time, void *context) {
    (void)time, (void)context;
    return scale3(pair->normal, pair->overlap + TEST_SPRING_GAP);
}

prill_status add_test_spring(prill_world *world, prill_error *error) {
    const prill_rule_parameter gap = {"gap", TEST_SPRING_GAP};
    prill_rule_def def = prill_default_rule_def();
    def.name = "spring";
    def.source = "float3 rule(const prill_pair pair, const float time) { return pair.normal * (pair.overlap + gap); }";
    def.parameters = &gap;
    def.parameter_count = 1;
    def.function = pull_of_spring;
    def.range = 2 * TEST_SPRING_GAP;
    prill_rule *rule;
    TRY(prill_rule_create(&def, &rule, error));
    const prill_status status = prill_world_add_rule(world, rule, error);
    prill_rule_destroy(rule);
    return status;
}

// Beside the groups there are a turning drum, and a rising roof of two triangles. One sphere slides on each, and
// another strikes it.
static prill_status add_shapes(prill_world *world, variant kind, prill_error *error) {
    static const prill_triangle roof[] = {{{{3, -9, 3}, {9, -9, 3}, {6, -5, 3}}},
                                          {{{3, -9, 3}, {6, -12, 2}, {9, -9, 3}}}};
    prill_wall_def drum = prill_default_wall_def(), ridge = drum;
    drum.shape = PRILL_SHAPE_CYLINDER;
    drum.point = drum.motion.pivot = make3(6, -20, 3);
    drum.normal = drum.motion.spin = make3(0, 1, 0);
    drum.radius = 2;
    drum.length = 4;
    ridge.shape = PRILL_SHAPE_MESH;
    ridge.triangles = roof;
    ridge.triangle_count = COUNT_OF(roof);
    ridge.motion.velocity.z = 0.1;
    if (kind.has_machines) {
        ridge.mass = 20;
        ridge.force.z = ridge.mass;
        ridge.free = PRILL_FREE_Z;
        drum.archard = 1;
    }
    const double sunk = kind.solver == PRILL_SOLVER_FORCE ? 0.1 : 0;
    const prill_sphere spheres[] = {
        {.position = {6, -19, 1.5 - sunk}, .radius = 0.5, .mass = 1},
        {.position = {6, -17, 4.43 + sunk}, .velocity = {3, 0, 1}, .radius = 0.5, .mass = 1},
        {.position = {6, -6.5, 3.5 - sunk}, .velocity = {1, 0, 0.1}, .radius = 0.5, .mass = 1},
        {.position = {6, -9.05, 3.56 - sunk}, .velocity = {0.5, 0, -1}, .radius = 0.5, .mass = 1}};
    TRY(prill_world_add_wall(world, &drum, error));
    TRY(prill_world_add_wall(world, &ridge, error));
    return prill_world_add_spheres(world, spheres, COUNT_OF(spheres), error);
}

static prill_status add_material(prill_world *world, const char *name, variant kind, prill_error *error) {
    prill_surface surface = prill_default_surface();
    surface.stiffness = surface.young = 100;
    surface.rolling_friction = kind.rolls ? 0.1 : 0;
    surface.work_of_adhesion = surface.cohesion_energy_density = surface.surface_tension = 0.2;
    surface.bridge_volume = 1e-3;
    surface.conductivity = surface.heat_capacity = 1;
    uint32_t index;
    TRY(prill_world_add_material(world, name, 1, &surface, &index, error));
    const own_key *keys = law_of(kind.law)->own_keys;
    for (size_t k = 0; k < MOST_LAW_KEYS && keys[k].name; k++)
        TRY(model_set_own_key(&world->model, keys[k].name, index, ALONE, keys[k].in_self_test, error));
    return PRILL_OK;
}

// The floor is hot, and spheres that meet differ.
static prill_status add_heat(prill_world *world, variant kind, prill_error *error) {
    TRY(world_add_temperatures(world, error));
    for (size_t i = 0; i < world->model.spheres.count; i++)
        model_set(&world->model, ROW_temperature, i, &(double){(double)(i % 3)});
    return kind.deforms ? PRILL_OK : prill_world_set_wall_temperature(world, 0, 3, error);
}

// The spheres that overlap get bonds that break in the first step, far from where rounding could decide it, and then
// press on each other. The one on the floor holds on to the one above it. They form at once, before any clump is there.
static prill_status add_bonds(prill_world *world, prill_error *error) {
    prill_bond_def weak = prill_default_bond_def(), strong = weak;
    weak.young = strong.young = 100;
    weak.tensile_strength = weak.shear_strength = 1e-3;
    strong.gap = 1.7;
    strong.damping_ratio = 0.1;
    TRY(prill_world_add_bonds(world, &weak, error));
    TRY(prill_world_add_bonds(world, &strong, error));
    return form_due_bonds(world, error);
}

static prill_status step_scene(prill_world_def def, variant kind, prill_world **made, prill_error *error) {
    def.solver = kind.solver;
    def.law = kind.law;
    def.cohesion = kind.cohesion;
    def.dt = kind.solver == PRILL_SOLVER_FORCE ? 0.01 : 0.04;
    def.gravity.z = -1;
    def.domain = (prill_domain){.max = {4.0 * kind.side, 4.0 * kind.side, 9},
                                .boundary = {{PRILL_BOUNDARY_PERIODIC, PRILL_BOUNDARY_PERIODIC},
                                             {PRILL_BOUNDARY_NONE, PRILL_BOUNDARY_NONE},
                                             {PRILL_BOUNDARY_WALL, PRILL_BOUNDARY_NONE}}};
    for (int face = 2; face < 6 && kind.deforms; face++)
        def.domain.boundary[face / 2][face % 2] = PRILL_BOUNDARY_PERIODIC;
    TRY(prill_world_create(&def, made, error));
    (*made)->is_trusted = true;
    (*made)->model.sums_apart = kind.sums_apart;
    TRY(add_material(*made, "first", kind, error));
    if (kind.is_mixed)
        TRY(add_material(*made, "second", kind, error));
    prill_deformation shear = prill_default_deformation();
    shear.rate[STRESS_XZ] = 0.1;
    if (kind.deforms)
        TRY(prill_world_deform(*made, &shear, error));
    for (int group = 0; group < kind.side * kind.side; group++)
        TRY(add_group(*made, kind, group, error));
    if (kind.has_bonds)
        TRY(add_bonds(*made, error));
    if (kind.has_clumps)
        TRY(add_dimers(*made, kind, error));
    if (kind.has_shapes)
        TRY(add_shapes(*made, kind, error));
    if (kind.has_rules)
        TRY(add_test_spring(*made, error));
    const prill_fluid wind = {sizeof wind, .density = 0.1, .viscosity = 0.01, .velocity = {1, 0.5, 0}};
    if (kind.drags)
        TRY(prill_world_set_fluid(*made, &wind, error));
    if (kind.conducts)
        TRY(add_heat(*made, kind, error));
    TRY(prill_world_step(*made, STEPS, error));
    return world_refresh(*made, error);
}

static bool spheres_agree(const model *found, const model *expected) {
    bool agree = found->spheres.count == expected->spheres.count;
    for (size_t i = 0; agree && i < found->spheres.count; i++) {
        const prill_sphere *a = &found->spheres.items[i], *b = &expected->spheres.items[i];
        agree = length3(subtract3(a->position, b->position)) + length3(subtract3(a->velocity, b->velocity)) +
                    length3(subtract3(a->spin, b->spin)) +
                    fabs(model_temperature(found, i) - model_temperature(expected, i)) <
                SELF_TEST_TOLERANCE;
    }
    return agree;
}

static prill_status compare_scenes(const prill_world *world, const prill_device_info *tested, variant kind,
                                   prill_world *both[2], prill_error *error) {
    prill_world_def def = prill_default_world_def();
    def.backend = PRILL_BACKEND_REFERENCE;
    TRY(step_scene(def, kind, &both[0], error));
    def.backend = PRILL_BACKEND_OPENCL;
    def.device = world->def.device;
    def.opencl_queue = world->def.opencl_queue;
    def.lanes = world->def.lanes;
    const prill_status status = step_scene(def, kind, &both[1], error);
    if (status == PRILL_DIVERGED || (status == PRILL_OK && !spheres_agree(&both[1]->model, &both[0]->model)))
        return device_distrust(tested, "a few steps of a small scene differ from the reference's", error);
    return status;
}

static bool has_shapes(const model *contents) {
    for (size_t i = 0; i < contents->walls.count; i++)
        if (!wall_is_plain(&contents->walls.items[i]))
            return true;
    return false;
}

static bool has_machines(const model *contents) {
    for (size_t i = 0; i < contents->walls.count; i++)
        if (wall_yields(&contents->walls.items[i]) || has_patch_loads(contents, &contents->walls.items[i]))
            return true;
    return false;
}

static int side_for(const model *contents, const prill_device_info *tested) {
    return !contents->ranks && contents->spheres.count <= (tested->lanes == 1 ? MOST_IN_GROUP : MOST_ALONE) ? NARROW
                                                                                                            : WIDE;
}

static variant variant_of(const model *contents, const prill_device_info *tested) {
    const bool is_soft = contents->solver == PRILL_SOLVER_FORCE;
    const bool rolls = model_has_rolling(contents), is_mixed = contents->materials.count > 1;
    // As the impulse solver is built.
    const bool is_general =
        !is_soft && (rolls || is_mixed || contents->cohesion || (has_shapes(contents) && !has_machines(contents)));
    return (variant){.solver = contents->solver,
                     .law = is_soft ? contents->law : PRILL_LAW_HERTZ,
                     .cohesion = contents->cohesion,
                     .side = side_for(contents, tested),
                     .rolls = rolls || is_general,
                     .is_mixed = is_mixed || is_general,
                     .has_shapes = has_shapes(contents),
                     .has_rules = model_has_pair_rules(contents),
                     .drags = model_drags(contents),
                     .conducts = model_conducts(contents),
                     .has_clumps = model_has_row(contents, ROW_clump),
                     .has_bonds = model_has_bonds(contents),
                     .sums_apart = is_soft && contents->sums_apart,
                     .has_machines = has_machines(contents),
                     .deforms = model_deforms(contents)};
}

// Never zero.
static uint32_t number_of(variant kind) {
    const bool traits[] = {kind.solver,    kind.side > NARROW, kind.rolls,        kind.is_mixed, kind.has_shapes,
                           kind.has_rules, kind.sums_apart,    kind.has_machines, kind.deforms,  kind.drags,
                           kind.conducts,  kind.has_clumps,    kind.has_bonds};
    uint32_t number = 1 + kind.law * COHESION_COUNT + kind.cohesion;
    for (size_t i = 0; i < COUNT_OF(traits); i++)
        number = 2 * number + traits[i];
    return number;
}

static prill_status test_variant(const prill_world *world, const prill_device_info *tested, variant kind,
                                 prill_error *error) {
    char name[32];
    snprintf(name, sizeof name, "steps %u", number_of(kind));
    const uint64_t key = kernels_key(tested, name);
    if (cache_has_mark(key, "passed"))
        return PRILL_OK;
    prill_world *both[2] = {0};
    const prill_status status = compare_scenes(world, tested, kind, both, error);
    prill_world_destroy(both[0]);
    prill_world_destroy(both[1]);
    if (status == PRILL_OK)
        cache_mark(key, "passed");
    return status;
}

// On a GPU, a large rigid world takes a small one's kernels too, for the stages that have few spheres.
prill_status self_test_stepping(prill_world *world, prill_error *error) {
    const prill_device_info *tested = &world->backend->device->info;
    const variant kind = variant_of(&world->model, tested);
    if (world->tested_variant == number_of(kind))
        return PRILL_OK;
    TRY(test_variant(world, tested, kind, error));
    variant small = kind;
    small.side = NARROW;
    if (tested->lanes == 1 && kind.solver == PRILL_SOLVER_IMPULSE && kind.side == WIDE && !kind.has_shapes)
        TRY(test_variant(world, tested, small, error));
    world->tested_variant = number_of(kind);
    return PRILL_OK;
}
