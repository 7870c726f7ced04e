// Clumps among spheres and walls: seeded scenes, what is measured of them, and changes to them. The closed forms of
// single clumps are cases of `prill validate`.
#include "model/clumps.h"
#include "support/scenes.h"
#include "world/world.h"

TestSuite(clump, .init = enter_scratch_folder, .fini = leave_scenes);

static const prill_member DIMER[] = {{{-0.25, 0, 0}, 0.5}, {{0.25, 0, 0}, 0.5}};
#define DIMER_VOLUME (9 * M_PI / 32)

static uint32_t add_template(prill_world *world, const char *name, const prill_member *members, size_t count) {
    prill_template_def def = prill_default_template_def();
    def.name = name;
    def.members = members;
    def.member_count = count;
    uint32_t index;
    SUCCEEDS(prill_world_add_template(world, &def, &index, &last_error));
    return index;
}

static void add_clump(prill_world *world, prill_clump it) {
    SUCCEEDS(prill_world_add_clumps(world, &it, 1, &last_error));
}

static size_t count_clumps(prill_world *world, const prill_clump **clumps) {
    size_t count;
    SUCCEEDS(prill_world_clumps(world, clumps, &count, &last_error));
    return count;
}

static prill_clump clump_at(prill_world *world, size_t index) {
    const prill_clump *clumps;
    cr_assert_gt(count_clumps(world, &clumps), index);
    return clumps[index];
}

static prill_world *soft_world(prill_world_def def, prill_surface between) {
    def.solver = PRILL_SOLVER_FORCE;
    return make_world(def, between);
}

// On a lattice of pitch 1.5, with one plain sphere in four. Each flies towards the middle at `closing` times its
// distance.
static void add_lattice(prill_world *world, unsigned short seed[3], int side, double closing) {
    static const char *const names[] = {"two", "three", "five"};
    for (size_t t = 0; t < COUNT_OF(names); t++) {
        prill_member members[5];
        const size_t count = t < 2 ? t + 2 : 5;
        for (size_t k = 0; k < count; k++)
            members[k] = (prill_member){uniform3(seed, -0.15, 0.15), uniform(seed, 0.2, 0.35)};
        add_template(world, names[t], members, count);
    }
    for (int i = 0; i < side * side * side; i++) {
        const int x = i % side, y = i / side % side, z = i / side / side;
        const real3 place = scale3(make3(x + 0.5, y + 0.5, z + 0.5), 1.5), turn = uniform3(seed, -1, 1);
        const real3 velocity =
            add_scaled3(uniform3(seed, -1, 1), subtract3(place, scale3(make3(side, side, side), 0.75)), -closing);
        const prill_clump it = {.shape = (uint32_t)i % 3,
                                .size = uniform(seed, 0.8, 1.1),
                                .position = place,
                                .velocity = velocity,
                                .spin = uniform3(seed, -4, 4),
                                .orientation = {uniform(seed, -1, 1), turn.x, turn.y, turn.z}};
        if (i % 4)
            add_clump(world, it);
        else
            add_sphere(world, SPHERE(.position = place, .velocity = velocity, .radius = uniform(seed, 0.3, 0.5)));
    }
}

// About the origin.
static real3 angular_momentum_of(prill_world *world) {
    SUCCEEDS(world_refresh(world, &last_error));
    const model *contents = &world->model;
    real3 sum = zero3();
    for (size_t i = 0; i < contents->spheres.count + contents->clumps.count; i++) {
        const clump *whole = i < contents->spheres.count ? NULL : &contents->clumps.items[i - contents->spheres.count];
        if (!whole && model_clump_id(contents, i))
            continue;
        const prill_sphere it = whole ? clump_as_sphere(contents, whole) : contents->spheres.items[i];
        const real3 own = whole ? whole->angular_momentum : scale3(it.spin, 0.4 * it.mass * it.radius * it.radius);
        sum = add3(sum, add_scaled3(own, cross3(it.position, it.velocity), it.mass));
    }
    return sum;
}

static void check_lossless_cloud(prill_world_def def, unsigned short draw) {
    unsigned short seed[3] = {draw, 20};
    prill_world *world = soft_world(def, springy(3e4, surface_with(1, 0, 0)));
    add_lattice(world, seed, 4, 1);
    const real3 before = angular_momentum_of(world);
    const prill_stats start = stats_of(world);
    run(world, (uint64_t)(1.5 / start.dt));
    while (stats_of(world).contacts)
        run(world, 20);
    const prill_stats end = stats_of(world);
    cr_expect_gt(fabs(end.rotational_energy / start.rotational_energy - 1), 0.2, "they must have met");
    const double energy = start.kinetic_energy + start.rotational_energy;
    EXPECT_SHARE(end.kinetic_energy + end.rotational_energy, energy, 1e-3);
    EXPECT_BELOW(length3(subtract3(end.momentum, start.momentum)), 1e-5 * length3(start.momentum));
    EXPECT_BELOW(length3(subtract3(angular_momentum_of(world), before)), 1e-5 * length3(before));
}

BOTH(clump, clouds_with_no_losses_keep_both_momenta_and_their_energy) {
    for (unsigned short draw = 1; draw <= 4; draw++)
        check_lossless_cloud(def, draw);
}

static void set_column(prill_world *world, const char *name, uint32_t id, real3 value) {
    SUCCEEDS(prill_world_set_column(world, name, &id, 1, (const double[]){value.x, value.y, value.z}, &last_error));
}

// Sticky, hot clumps fall through a wind onto a floor and a turning tube. Some leave by the open top.
static prill_world *eventful_world(prill_world_def def) {
    unsigned short seed[3] = {7};
    def.dt = 5e-4;
    def.gravity.z = -3;
    def.cohesion = PRILL_COHESION_JKR;
    def.domain = box_of(make3(7.5, 7.5, 7.2), PRILL_BOUNDARY_PERIODIC);
    def.domain.boundary[2][0] = PRILL_BOUNDARY_WALL;
    def.domain.boundary[2][1] = PRILL_BOUNDARY_OPEN;
    prill_surface sticky = springy(1e4, surface_with(0.5, 0.5, 0.1));
    sticky.work_of_adhesion = sticky.heat_capacity = 1;
    sticky.conductivity = 10;
    prill_world *world = soft_world(def, sticky);
    prill_wall_def pillar = prill_default_wall_def();
    pillar.shape = PRILL_SHAPE_CYLINDER;
    pillar.point = pillar.motion.pivot = make3(3, 3, 3);
    pillar.normal = pillar.motion.spin = make3(0, 0, 1);
    pillar.radius = 0.3;
    pillar.length = 5;
    pillar.has_temperature = true;
    pillar.temperature = 100;
    SUCCEEDS(prill_world_add_wall(world, &pillar, &last_error));
    const prill_fluid wind = {sizeof wind, .density = 0.1, .viscosity = 0.01, .velocity.x = 2};
    SUCCEEDS(prill_world_set_fluid(world, &wind, &last_error));
    add_lattice(world, seed, 5, 1.5);
    add_clump(world, (prill_clump){.position = {0, 0, 6.9}, .velocity.z = 4, .spin.x = 3, .shape = 2});
    add_clump(world, (prill_clump){.position = {0, 3, 0.6}, .velocity = {-2, 0, -3}, .spin.z = 3, .shape = 1});
    add_clump(world, (prill_clump){.position = {4.5, 4.5, 4.5}, .size = 0.7, .fixed = true});
    set_column(world, "external_force", 2, make3(1, 0, 2));
    set_column(world, "external_torque", 6, make3(0, 0.1, 0));
    set_column(world, "temperature", 9, make3(50, 0, 0));
    return world;
}

static prill_world *sheared_world(prill_world_def def) {
    unsigned short seed[3] = {8};
    def.dt = 5e-4;
    def.domain = box_of(make3(6, 6, 6), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = soft_world(def, springy(1e4, surface_with(0.5, 0.5, 0)));
    add_lattice(world, seed, 4, 0);
    prill_deformation shear = prill_default_deformation();
    shear.rate[STRESS_XZ] = 2;
    shear.rate[STRESS_XX] = shear.rate[STRESS_YY] = shear.rate[STRESS_ZZ] = -1;
    SUCCEEDS(prill_world_deform(world, &shear, &last_error));
    return world;
}

static void expect_agreement(prill_world *found, prill_world *expected) {
    const prill_stats stats = stats_of(expected);
    cr_assert_eq(stats_of(found).spheres, stats.spheres);
    cr_expect_gt(stats.contacts, 10);
    const prill_sphere *own = spheres_of(found), *truth = spheres_of(expected);
    double worst = 0;
    for (size_t i = 0; i < stats.spheres; i++)
        worst = greater_or_nan(worst,
                               length3(subtract3(own[i].velocity, truth[i].velocity)) +
                                   0.3 * length3(subtract3(own[i].spin, truth[i].spin)) +
                                   fabs(model_temperature(&found->model, i) - model_temperature(&expected->model, i)));
    EXPECT_BELOW(worst, 1e-3);
}

static prill_world *check_restart_and_agreement(prill_world_def def, prill_world *(*make)(prill_world_def)) {
    prill_world *whole = make(def);
    run(whole, 700);
    SUCCEEDS(prill_world_write_checkpoint(whole, "saved.h5", &last_error));
    prill_world_def exact = def_for(PRILL_BACKEND_REFERENCE);
    exact.all_pairs = true;
    prill_world *straight = make(def), *truth = world_of_checkpoint(exact, "saved.h5");
    def.max_buckets = 8;
    prill_world *restarted = world_of_checkpoint(def, "saved.h5");
    run(restarted, 20);
    run(truth, 20);
    expect_agreement(restarted, truth);
    run(restarted, 180);
    run(straight, 900);
    cr_expect_eq(stats_of(restarted).state_hash, stats_of(straight).state_hash);
    return straight;
}

static void check_eventful_world(prill_world_def def) {
    prill_world *world = check_restart_and_agreement(def, eventful_world);
    const model *contents = &world->model;
    cr_expect_eq(stats_of(world).removed, 5);
    for (size_t i = 1; i < contents->spheres.count; i++)
        if (model_are_one_clump(contents, i - 1, i))
            cr_assert_eq(model_temperature(contents, i), model_temperature(contents, i - 1));
    double heat = 0;
    for (size_t i = 0; i < contents->spheres.count; i++)
        heat += contents->spheres.items[i].mass * model_temperature(contents, i);
    cr_expect_gt(contents->walls.items[1].heat.value, 1);
    EXPECT_SHARE(heat, 50 * model_find_sphere(contents, 9)->mass + contents->walls.items[1].heat.value, 1e-5);
}

BOTH(clump, with_every_other_feature_they_agree_with_all_pairs_and_restart_to_the_bit) {
    check_eventful_world(def);
}

Test(clump, so_they_do_as_a_gpu_runs) {
    prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
    def.lanes = 1;
    check_eventful_world(def);
}

BOTH(clump, so_they_do_in_a_domain_that_is_sheared_and_compressed) {
    check_restart_and_agreement(def, sheared_world);
}

Test(clump, so_they_do_at_every_width) {
    skip_unless_long_run();
    const uint32_t widths[] = {1, 8, 16};
    for (unsigned short draw = 0; draw < 30; draw++) {
        prill_world_def def = def_for(PRILL_BACKEND_OPENCL);
        def.lanes = widths[draw % 3];
        check_lossless_cloud(def, 10 + draw);
        if (draw < COUNT_OF(widths)) {
            check_eventful_world(def);
            check_restart_and_agreement(def, sheared_world);
        }
    }
}

// A ring of dimers, end to end, is pressed round a periodic domain. Each contact has the lever of a whole dimer.
BOTH(clump, stress_and_pressure_take_levers_between_centres_of_mass_and_volume_counts_once) {
    const double pitch = 1.49, force = 4.0 / 3 * 1e4 / (2 * (1 - 0.3 * 0.3)) * sqrt(0.25) * pow(1.5 - pitch, 1.5);
    def.dt = 1e-3;
    def.domain = box_of(make3(3 * pitch, 2, 2), PRILL_BOUNDARY_PERIODIC);
    prill_surface elastic = springy(1e4, surface_with(1, 0, 0));
    elastic.poisson = 0.3;
    prill_world *world = soft_world(def, elastic);
    add_template(world, "dimer", DIMER, 2);
    for (int k = 0; k < 3; k++)
        add_clump(world, (prill_clump){.position = {k * pitch + 0.1, 1, 1}, .spin.x = 5});
    prill_probe_def box = prill_default_probe_def();
    box.name = "all";
    box.max = def.domain.max;
    SUCCEEDS(prill_world_add_probe(world, &box, &last_error));
    run(world, 10);
    prill_probe_reading inside = {.size = sizeof inside};
    SUCCEEDS(prill_world_read_probe(world, 0, &inside, &last_error));
    EXPECT_SHARE(inside.stress[STRESS_XX], force / 4, 1e-3);
    EXPECT_SHARE(inside.fraction, DIMER_VOLUME / (4 * pitch), 1e-3);
    EXPECT_SHARE(stats_of(world).pressure, force / 4 / 3, 1e-3);
    cr_expect_eq(stats_of(world).contacts, 3);
}

BOTH(clump, one_that_is_half_through_an_open_face_stays_until_its_centre_leaves) {
    def.dt = 0.01;
    def.domain = box_of(make3(4, 4, 4), PRILL_BOUNDARY_OPEN);
    prill_world *world = soft_world(def, springy(1e2, surface_with(1, 0, 0)));
    add_template(world, "dimer", DIMER, 2);
    add_clump(world, (prill_clump){.position = {3.5, 1, 1}, .velocity.x = 1});
    add_clump(world, (prill_clump){.position = {1, 3, 3}, .velocity.x = 1});
    run(world, 49);
    cr_expect(stats_of(world).spheres == 4 && spheres_of(world)[1].position.x > 4.2);
    run(world, 2);
    cr_expect(stats_of(world).spheres == 2 && clump_at(world, 0).id == 2);
    EXPECT_SHARE(stats_of(world).removed_mass, UNIT_MASS_DENSITY * DIMER_VOLUME, 1e-3);
    run(world, 100);
    EXPECT_NEAR(clump_at(world, 0).position.x, 2.51, 1e-5);
}

BOTH(clump, setting_or_removing_members_changes_the_whole) {
    def.dt = 0.01;
    prill_world *world = soft_world(def, springy(1e2, surface_with(1, 0, 0)));
    add_template(world, "dimer", DIMER, 2);
    add_clump(world, (prill_clump){0});
    add_clump(world, (prill_clump){.position.y = 9, .velocity.y = 1});
    run(world, 10);
    const uint32_t first[] = {1, 2};
    set_column(world, "velocity", 1, make3(2, 0, 0));
    SUCCEEDS(prill_world_set_column(world, "position", first, 2, (double[]){-0.25, 0, 3, 0.25, 0, 3}, &last_error));
    SUCCEEDS(prill_world_set_column(world, "spin", first, 2, (double[]){0, 0, M_PI / 2, 0, 0, M_PI / 2}, &last_error));
    set_column(world, "fixed", 4, make3(1, 0, 0));
    run(world, 100);
    EXPECT_BELOW(length3(subtract3(spheres_of(world)[1].position, make3(1, 0.25, 3))), 1e-5);
    cr_expect(clump_at(world, 1).fixed && spheres_of(world)[2].fixed);
    EXPECT_NEAR(spheres_of(world)[2].position.y, 9.1, 1e-5);

    const double one[3] = {1};
    expect_bad_input(prill_world_set_column(world, "position", first, 1, one, &last_error), "moved all alike");
    expect_bad_input(prill_world_set_column(world, "radius", first, 1, one, &last_error), "radius of a member");
    expect_bad_input(prill_world_set_column(world, "clump", first, 1, &(double){2}, &last_error), "cannot be set");
    SUCCEEDS(prill_world_set_column(world, "clump", first, 1, one, &last_error));
    SUCCEEDS(prill_world_remove_spheres(world, first + 1, 1, &last_error));
    run(world, 1);
    cr_expect(stats_of(world).spheres == 2 && clump_at(world, 0).first_id == 3);
}

Test(clump, what_no_world_can_hold_is_refused_and_changes_nothing) {
    prill_world_def def = def_for(PRILL_BACKEND_REFERENCE);
    def.dt = 0.01;
    def.domain = box_of(make3(3, 3, 3), PRILL_BOUNDARY_PERIODIC);
    prill_world *world = soft_world(def, springy(1e2, surface_with(1, 0, 0)));
    add_template(world, "rod", (const prill_member[]){{{-1, 0, 0}, 0.1}, {{1, 0, 0}, 0.1}}, 2);
    const prill_clump wrong[] = {{.shape = 1}, {.material = 1}, {.size = -1}, {.spin.x = NAN}, {.size = 1.5}};
    const char *const reasons[] = {"no template", "no material", "must be positive", "must be finite", "its own image"};
    for (size_t k = 0; k < COUNT_OF(wrong); k++)
        expect_bad_input(prill_world_add_clumps(world, (const prill_clump[]){{0}, wrong[k]}, 2, &last_error),
                         reasons[k]);
    cr_expect_eq(stats_of(world).spheres, 0);
    expect_bad_input(prill_world_add_clumps(make_world(def, prill_default_surface()), wrong, 1, &last_error),
                     "solver: force");
}

// The file must never be written again. It is the scene beside it at step 500.
BOTH(clump, a_checkpoint_of_version_6_opens_and_goes_on) {
    prill_world *world = world_of_checkpoint(def, PRILL_SOURCE_DIR "/tests/data/grains/version-6.h5");
    run(world, 1559); // to 4.118, the dimer's period
    const prill_stats stats = stats_of(world);
    cr_expect(stats.clumps == 1 + 4 * 2 && stats.bonds == 1 && stats.broken_bonds == 1);
    const prill_sphere *spheres = spheres_of(world);
    EXPECT_BELOW(length3(subtract3(spheres[1].position, make3(0, 0, 0.5))), 1e-3);
    EXPECT_NEAR(spheres[3].velocity.x, 0.1 * cos(sqrt(2 * 100 * M_PI / 4) * stats.time), 1e-3);
}
