#include "support/loaded.h"

#include <math.h>

static scene latest;

static prill_status try_loading(scene_request request, prill_error *error) {
    scene_release(&latest);
    request.world = prill_default_world_def();
    request.world.backend = PRILL_BACKEND_REFERENCE;
    return scene_load(&request, &latest, error);
}

loaded load(scene_request request) {
    prill_error error;
    cr_assert_eq(try_loading(request, &error), PRILL_OK, "%s", error.message);
    loaded result = {.contents = latest};
    cr_assert_eq(prill_world_spheres(latest.world, &result.spheres, &result.count, &error), PRILL_OK);
    return result;
}

void expect_refused(scene_request request, const char *message) {
    prill_error error = {"no error"};
    cr_expect_eq(try_loading(request, &error), PRILL_BAD_INPUT, "expected: %s", message);
    expect_text(error.message, message);
}

void expect_note(const loaded *result, const char *part) {
    const char *all = "";
    for (size_t i = 0; i < result->contents.notes.count; i++)
        all = formatted("%s%s\n", all, result->contents.notes.items[i]);
    expect_text(all, part);
}

void expect_vector(prill_vec3 found, double x, double y, double z) {
    cr_expect_leq(fabs(found.x - x) + fabs(found.y - y) + fabs(found.z - z), 1e-12 * (1 + fabs(x) + fabs(y) + fabs(z)),
                  "found %g %g %g, expected %g %g %g", found.x, found.y, found.z, x, y, z);
}

const char *material_of(const loaded *result, size_t index) {
    return prill_world_material_name(result->contents.world, result->spheres[index].material);
}
