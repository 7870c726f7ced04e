#include "world/running/stickiness.h"

#include "contact/head_on.h"
#include "model/extremes.h"
#include "model/laws.h"

// The smallest and the largest moving sphere of a material. Their radii are zero if there are none.
typedef struct size_extremes {
    prill_sphere ends[2];
} size_extremes;

static double score_largest_moving(const prill_sphere *sphere, const void *unused) {
    (void)unused;
    return sphere->fixed ? INFINITY : -sphere->radius;
}

static void find_extremes(const model *contents, size_extremes *of_materials) {
    for (int end = 0; contents->cohesion && end < 2; end++) {
        prill_sphere picked[PRILL_MAX_MATERIALS];
        pick_extremes(contents, (sphere_choice){.score = end ? score_largest_moving : score_smallest}, picked);
        for (size_t m = 0; m < PRILL_MAX_MATERIALS; m++)
            of_materials[m].ends[end] = picked[m];
    }
}

// A rigid pair rebounds first, and then has its bridge to break.
static stickiness stickiness_of(const model *contents, const prill_sphere *sphere) {
    const coefficients with = model_coefficients(contents, sphere->material, sphere->material, USER_UNITS);
    const double radius = sphere->radius, pull = pull_off_force(&with, radius, radius);
    const head_on_impact hit = {sphere->mass / 2, radius, sphere_volume(radius), 0};
    const double speed = sqrt(2 * work_to_part(&with, radius, radius) / hit.reduced_mass);
    const double restitution = contents->pairs[sphere->material][sphere->material].restitution;
    const bool is_soft = contents->solver == PRILL_SOLVER_FORCE;
    return (stickiness){.material = sphere->material,
                        .radius = radius,
                        .pull_off_force = pull,
                        .overlap_at_rest = is_soft ? overlap_at_rest(&with, radius, radius) : 0,
                        .bond_number = pull / (sphere->mass * length3(contents->gravity)),
                        .sticking_speed = speed,
                        .damped_sticking_speed = is_soft ? sticking_speed(&with, hit) : speed / restitution};
}

size_t find_stickinesses(const model *contents, stickiness found[MOST_STICKINESSES]) {
    size_extremes sizes[PRILL_MAX_MATERIALS] = {0};
    find_extremes(contents, sizes);
    size_t count = 0;
    for (const size_extremes *own = sizes; own < sizes + contents->materials.count; own++) {
        const int distinct = (own->ends[0].radius > 0) + (own->ends[1].radius > own->ends[0].radius);
        for (int end = 0; end < distinct; end++) {
            found[count] = stickiness_of(contents, &own->ends[end]);
            count += found[count].pull_off_force > 0;
        }
    }
    return count;
}

prill_status warn_of_deep_cohesion(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    size_extremes sizes[PRILL_MAX_MATERIALS] = {0};
    if (contents->solver == PRILL_SOLVER_FORCE)
        find_extremes(contents, sizes);
    for (size_t m = 0; m < contents->materials.count; m++) {
        const double radius = sizes[m].ends[0].radius;
        if (radius == 0)
            continue;
        const coefficients with = model_coefficients(contents, m, m, USER_UNITS);
        const double share = overlap_at_rest(&with, radius, radius) / (2 * radius);
        if (share > 0.05)
            TRY(world_warn(world, error,
                           "cohesion alone makes spheres of \"%s\" overlap by %s%.0f%% of their diameter, so they "
                           "pack too densely; give a stiffer material, or less cohesion",
                           contents->materials.items[m].name, share > 0.499 ? "at least " : "",
                           100 * fmin(share, 0.5)));
    }
    return PRILL_OK;
}
