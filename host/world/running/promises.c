#include "world/running/promises.h"

#include "physics/audit.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { LONGEST = 320 };

// The text never moves, since the user may hold a pointer to it.
PRINTF_LIKE(4)
static prill_status keep_warning(prill_world *world, int which, prill_error *error, const char *format, ...) {
    if (!world->running_warnings[which]) {
        TRY(world_warn(world, error, "%*s", LONGEST, ""));
        world->running_warnings[which] = world->warnings.items[world->warnings.count - 1];
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(world->running_warnings[which], LONGEST, format, arguments);
    va_end(arguments);
    return PRILL_OK;
}

static bool has_elastic_pair(const model *contents) {
    const size_t count = contents->materials.count;
    for (size_t k = 0; k < count * count; k++)
        if (contents->pairs[k / count][k % count].restitution >= NEARLY_ELASTIC)
            return true;
    return false;
}

prill_status review_promises(prill_world *world, prill_error *error) {
    const model *contents = &world->model;
    const audit_record *found = &contents->audit;
    if (contents->solver == PRILL_SOLVER_IMPULSE && found->worst_overlap > PROMISED_OVERLAP)
        TRY(keep_warning(world, OVERLAP_WARNING, error,
                         "the worst overlap of the run is %.1f%% of a diameter, and the impulse solver aims for under "
                         "%.0f%%; spheres began so, or are being crushed, or else need a smaller dt",
                         100 * found->worst_overlap, 100 * PROMISED_OVERLAP));
    if (found->hurried_steps && has_elastic_pair(contents))
        TRY(keep_warning(world, HURRY_WARNING, error,
                         "in %" PRIu64 " of the steps, elastic impacts came too fast to be followed one by one, and "
                         "may have lost energy; use a smaller dt",
                         found->hurried_steps));
    if (contents->crossings)
        TRY(keep_warning(world, CROSSING_WARNING, error,
                         "a sphere's centre has been pressed through a mesh or a cylinder %" PRIu64
                         " time%s; make the materials stiffer, or use the impulse solver",
                         contents->crossings, contents->crossings == 1 ? "" : "s"));
    return PRILL_OK;
}

bool warning_may_change(const prill_world *world, const char *warning) {
    for (int which = 0; which < RUNNING_WARNINGS; which++)
        if (warning == world->running_warnings[which])
            return true;
    return false;
}
