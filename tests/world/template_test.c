// The volumes, moments and shares of templates, and the fitting of spheres to a mesh.
#include "model/clumps.h"
#include "physics/yield.h"
#include "support/walls.h"
#include "world/world.h"

#include <stdlib.h>

TestSuite(templates, .fini = destroy_worlds);

enum { BOX_TRIANGLES = 12 };

typedef struct made_template {
    prill_template found;
    const clump_template *shape;
    const member_place *places;
} made_template;

static prill_world *soft_world(void) {
    return make_wall_world(def_with_solver(def_for(PRILL_BACKEND_REFERENCE), PRILL_SOLVER_FORCE), 1, 0);
}

static prill_template_def def_of(const prill_member *members, size_t count) {
    prill_template_def def = prill_default_template_def();
    def.members = members;
    def.member_count = count;
    return def;
}

// It lasts until the next is made.
static made_template make(prill_template_def def) {
    destroy_worlds();
    prill_world *world = soft_world();
    uint32_t index;
    SUCCEEDS(prill_world_add_template(world, &def, &index, &last_error));
    made_template made = {
        {.size = sizeof made.found}, world_model(world)->templates.items, world_model(world)->member_places.items};
    cr_assert(prill_world_template(world, index, &made.found));
    cr_expect_not(prill_world_template(world, index + 1, &made.found));
    return made;
}

static void expect_body(const prill_template *found, double volume, real3 moments, double share) {
    EXPECT_SHARE(found->volume, volume, share);
    for (int axis = 0; axis < 3; axis++)
        EXPECT_SHARE(found->moments[axis], along(moments, axis), share);
}

// Returns how far the members' centroid is from the centre of mass.
static double check_places(const made_template *made) {
    real3 centroid = zero3();
    double sum = 0;
    for (size_t i = 0; i < made->found.member_count; i++) {
        const member_place *own = &made->places[i];
        const real3 given = made->found.members[i].centre;
        cr_assert_gt(own->share, 1e-4 / (double)made->found.member_count);
        EXPECT_BELOW(distance3(add3(made->shape->centre, rotated_by(made->shape->axes, own->offset)), given),
                     1e-12 * (made->shape->reach + length3(given)));
        centroid = add_scaled3(centroid, own->offset, own->share);
        sum += own->share;
    }
    EXPECT_NEAR(sum, 1, 1e-12);
    EXPECT_NEAR(hypot(length3(made->shape->axes.axial), 1 + made->shape->axes.dip), 1, 1e-14);
    return length3(centroid) / made->shape->reach;
}

// Unit spheres in a line, one apart. Slices of them give a polynomial for each integral.
static void expect_rod(size_t count, real3 direction, real3 start) {
    prill_member *members = calloc(count, sizeof *members);
    const double n = (double)count, half = (n - 1) / 2;
    for (size_t i = 0; i < count; i++)
        members[i] = (prill_member){add_scaled3(start, direction, (double)i), 1};
    const made_template made = make(def_of(members, count));
    const double slab = 11 * M_PI / 12, cap = 5 * M_PI / 24;
    const double about_axis = n * 203 * M_PI / 480 + 2 * 53 * M_PI / 960;
    const double along_axis = n * 17 * M_PI / 240 + slab * n * (n * n - 1) / 12 +
                              2 * (47 * M_PI / 480 + 2 * half * 9 * M_PI / 64 + half * half * cap);
    const double across = about_axis / 2 + along_axis;
    // The least moment has the rounding of the greatest, which is about n² times as large.
    expect_body(&made.found, n * slab + 2 * cap, make3(about_axis, across, across), 1e-10 + 1e-14 * n * n);
    EXPECT_BELOW(distance3(made.found.centre, add_scaled3(start, direction, half)), 1e-9 * n);
    EXPECT_NEAR(made.shape->reach, half + 1, 1e-9 * n);
    EXPECT_BELOW(check_places(&made), 1e-13);
    free(members);
}

Test(templates, a_row_of_spheres_has_the_closed_forms_at_any_length_and_slant) {
    expect_rod(1, make3(0, 0, 1), make3(1, 2, 3));
    expect_rod(2, make3(0, 0, 1), make3(0, 0, -0.5));
    expect_rod(7, unit3(make3(1, -2, 3)), make3(1e5, 0, 0));
    expect_rod(PRILL_MAX_MEMBERS, make3(0.6, 0.8, 0), zero3());
}

Test(templates, the_dimer_has_its_published_figures) {
    const made_template made = make(def_of((prill_member[]){{{0, 0, -0.5}, 1}, {{0, 0, 0.5}, 1}}, 2));
    expect_body(&made.found, 7.06858, make3(3.00415, 5.21308, 5.21308), 2e-6);
    cr_expect(isnan(made.found.coverage));
}

Test(templates, spheres_far_apart_share_the_mass_by_volume) {
    const made_template made = make(def_of((prill_member[]){{{0, 0, 0}, 2}, {{0, 9000, 0}, 1}}, 2));
    const double small = sphere_volume(1), own = 0.4 * small * 33, across = own + small * (8 * 1e6 + 64e6);
    expect_body(&made.found, 9 * small, make3(own, across, across), 1e-8);
    EXPECT_SHARE(made.places[1].share, 1.0 / 9, 1e-12);
}

// The middle sphere of the second passes through the circle in which the others meet.
Test(templates, repeated_and_hidden_spheres_add_nothing) {
    const prill_member cases[][4] = {
        {{{0, 0, -0.5}, 1}, {{0, 0, 0.5}, 1}, {{0, 0, 0.5}, 1}, {{0, 0, -0.5}, 1}},
        {{{0, 0, -0.5}, 1}, {{0, 0, 0}, sqrt(0.75)}, {{0, 0, 0.5}, 1}, {{0, 0, 0.25}, sqrt(0.8125)}},
        {{{0, 0, 0.5}, 0.5}, {{0, 0, -0.5}, 1}, {{0, 0, 0.5}, 1}, {{0, 0, 1}, 0.5}}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        const made_template made = make(def_of(cases[c], 4));
        EXPECT_SHARE(made.found.volume, 2.25 * M_PI, 1e-12);
        EXPECT_BELOW(check_places(&made), 1e-13);
    }
}

typedef struct sums {
    double volume;
    real3 first;
    symmetric3 second;
} sums;

static int compare_starts(const void *a, const void *b) {
    return compare_numbers(((const range *)a)->least, ((const range *)b)->least);
}

static void add_column(sums *sum, const prill_member *members, size_t count, real3 foot, double area) {
    range spans[32];
    size_t found = 0;
    for (const prill_member *own = members; own < members + count; own++) {
        const double square = pow(own->radius, 2) - pow(foot.x - own->centre.x, 2) - pow(foot.y - own->centre.y, 2);
        if (square > 0)
            spans[found++] = (range){own->centre.z - sqrt(square), own->centre.z + sqrt(square)};
    }
    qsort(spans, found, sizeof *spans, compare_starts);
    double end = -INFINITY;
    for (size_t k = 0; k < found; k++) {
        const double start = greatest(spans[k].least, end);
        end = greatest(spans[k].greatest, end);
        const double volume = (end - start) * area;
        const real3 middle = make3(foot.x, foot.y, (start + end) / 2);
        sum->volume += volume;
        sum->first = add_scaled3(sum->first, middle, volume);
        sum->second = with_dyad(with_dyad(sum->second, middle, volume), make3(0, 0, end - start), volume / 12);
    }
}

// Another method: columns along z, each with its intervals merged.
static void expect_as_columns(const prill_member *members, size_t count, double half_side) {
    enum { COLUMNS = 400 };
    const double side = 2 * half_side / COLUMNS;
    sums sum = {0};
    for (int i = 0; i < COLUMNS; i++)
        for (int j = 0; j < COLUMNS; j++)
            add_column(&sum, members, count, make3((i + 0.31) * side - half_side, (j + 0.77) * side - half_side, 0),
                       side * side);
    const real3 centre = divide3(sum.first, sum.volume);
    const made_template made = make(def_of(members, count));
    const symmetric3 spread =
        rotated_tensor(inverse_rotation(made.shape->axes), with_dyad(sum.second, centre, -sum.volume));
    const real3 squares = spread.diagonal;
    expect_body(&made.found, sum.volume, make3(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y),
                1e-4);
    EXPECT_BELOW(length3(spread.mixed), 1e-4 * length3(squares));
    EXPECT_BELOW(distance3(made.found.centre, centre), 1e-4);
    cr_expect(made.found.moments[0] <= made.found.moments[1] && made.found.moments[1] <= made.found.moments[2]);
    EXPECT_BELOW(check_places(&made), 1e-13);
}

// On a lattice, many planes meet in one point, and some pass through centres.
Test(templates, random_unions_agree_with_columns) {
    unsigned short state[3] = {20};
    for (int trial = 0; trial < 12; trial++) {
        prill_member members[30];
        const size_t count = 8 + 2 * (size_t)trial;
        for (size_t i = 0; i < count; i++) {
            const real3 at = uniform3(state, -1.2, 1.2);
            members[i] =
                trial % 2 ? (prill_member){at, uniform(state, 0.2, 1.3)}
                          : (prill_member){{rint(at.x), rint(at.y), rint(at.z)}, sqrt(rint(uniform(state, 1, 4)) / 2)};
        }
        expect_as_columns(members, count, 2.6);
    }
}

Test(templates, a_given_inertia_turns_the_axes_and_reaches_the_clump) {
    prill_template_def def = def_of((prill_member[]){{{0, 0, 0}, 1}}, 1);
    def.mass = 2;
    memcpy(def.inertia, (double[]){3, 4, 3, 0, 1, 0}, sizeof def.inertia);
    prill_world *world = soft_world();
    SUCCEEDS(prill_world_add_template(world, &def, NULL, &last_error));
    SUCCEEDS(prill_world_add_clumps(world, &(prill_clump){.spin = {1, 2, 0}}, 1, &last_error));
    const clump *grain = world_model(world)->clumps.items;
    EXPECT_SHARE(grain->mass, 2, 1e-14);
    EXPECT_BELOW(distance3(grain->angular_momentum, make3(3, 8, 1)), 1e-13);
    EXPECT_BELOW(distance3(world_model(world)->templates.items->gyration, make3(1, 2, 2)), 1e-14);
}

static const real3 box_turn = {0.3, -0.9, 0.5}, box_place = {100, -20, 7};

// Its faces are wound either way.
static prill_template_def def_of_box(prill_triangle *triangles, real3 sides, size_t count) {
    const box3 box = {scale3(sides, -0.5), scale3(sides, 0.5)};
    for (int t = 0; t < BOX_TRIANGLES; t++) {
        const int axis = t / 4, first = (t / 2 % 2) << axis, one = 1 << (axis + 1) % 3, other = 1 << (axis + 2) % 3;
        const int corners[3] = {first, first | (t % 2 ? one : other), first | one | other};
        for (int k = 0; k < 3; k++)
            triangles[t].corners[k] = add3(box_place, turned3(box_corner(box, corners[k]), box_turn));
    }
    prill_template_def def = def_of(NULL, count);
    def.triangles = triangles;
    def.triangle_count = BOX_TRIANGLES;
    return def;
}

Test(templates, a_fitted_clump_lies_inside_its_mesh_and_has_its_mass_and_inertia) {
    prill_triangle triangles[BOX_TRIANGLES];
    double covered = 0;
    for (size_t count = 1; count <= 144; count *= 12) {
        const made_template made = make(def_of_box(triangles, make3(2, 6, 4), count));
        cr_assert_eq(made.found.member_count, count);
        expect_body(&made.found, 48, make3(80, 160, 208), 1e-12);
        EXPECT_BELOW(distance3(made.found.centre, box_place), 1e-12);
        for (const prill_member *own = made.found.members; own < made.found.members + count; own++) {
            const real3 at = turned3(subtract3(own->centre, box_place), scale3(box_turn, -1));
            EXPECT_NEAR(least(least(1 - fabs(at.x), 3 - fabs(at.y)), 2 - fabs(at.z)), own->radius, 1e-12);
        }
        cr_expect_gt(made.found.coverage, covered);
        covered = made.found.coverage;
        const double off_centre = check_places(&made);
        if (count == 1)
            EXPECT_SHARE(covered, sphere_volume(1) / 48, 0.01);
        else if (count == 144)
            EXPECT_BELOW(off_centre, 1e-13);
    }
}

// Half of the second sphere is outside.
Test(templates, spheres_given_with_a_mesh_cover_only_what_is_inside_it) {
    prill_triangle triangles[BOX_TRIANGLES];
    const prill_member members[] = {{box_place, 1}, {add3(box_place, turned3(make3(0, 3, 0), box_turn)), 1}};
    prill_template_def def = def_of_box(triangles, make3(2, 6, 4), 2);
    def.members = members;
    const made_template made = make(def);
    expect_body(&made.found, 48, make3(80, 160, 208), 1e-12);
    EXPECT_NEAR(made.found.coverage, 1.5 * sphere_volume(1) / 48, 1e-3);
    check_places(&made);
}

static void expect_not_added(prill_world *world, prill_template_def def, const char *reason) {
    const size_t before = world_model(world)->templates.count;
    expect_bad_input(prill_world_add_template(world, &def, NULL, &last_error), reason);
    cr_expect_eq(world_model(world)->templates.count, before);
}

Test(templates, what_cannot_be_a_body_is_refused) {
    prill_world *world = soft_world();
    const prill_member ball = {{0, 0, 0}, 1};
    expect_not_added(world, def_of(NULL, 0), "is empty");
    expect_not_added(world, def_of(NULL, 3), "is empty");
    expect_not_added(world, def_of(&ball, PRILL_MAX_MEMBERS + 1), "the most is 10000");
    expect_not_added(world, def_of(&(prill_member){{NAN, 0, 0}, 1}, 1), "sphere 1 needs a finite centre");
    expect_not_added(world, def_of(&(prill_member){{0, 0, 0}, 0}, 1), "a radius between");
    expect_not_added(world, def_of((prill_member[]){ball, {{1e9, 0, 0}, 1}}, 2), "too long");

    prill_triangle triangles[BOX_TRIANGLES];
    prill_template_def def = def_of_box(triangles, make3(1, 2, 3), 5);
    def.triangle_count--;
    expect_not_added(world, def, "must be closed");
    def.triangle_count = 0;
    expect_not_added(world, def, "must be closed");

    def = def_of(&ball, 1);
    memcpy(def.inertia, (double[]){1, 1, 1, 0, 0, 0}, sizeof def.inertia);
    expect_not_added(world, def, "needs a mass");
    def.mass = 1;
    const double impossible[][6] = {{1, 1, 2.01}, {1, 1, 0}, {1, 1, -1}, {1, 1, 1, 0.6}, {1, 1, NAN}, {1, 1, 1, NAN}};
    for (size_t c = 0; c < COUNT_OF(impossible); c++) {
        memcpy(def.inertia, impossible[c], sizeof def.inertia);
        expect_not_added(world, def, "which no body has");
    }

    def = def_of(&ball, 1);
    def.name = "ball";
    SUCCEEDS(prill_world_add_template(world, &def, NULL, &last_error));
    expect_not_added(world, def, "already has one of that name");
    expect_not_added(make_world(def_for(PRILL_BACKEND_REFERENCE), surface_with(1, 0, 0)), def, "solver: force");
}
