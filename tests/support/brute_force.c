#include "support/brute_force.h"

real3 difference_in(prill_domain domain, real3 a, real3 b) {
    real3 apart = subtract3(a, b);
    for (int axis = 0; axis < 3; axis++)
        if (domain.boundary[axis][0] == PRILL_BOUNDARY_PERIODIC)
            *component(&apart, axis) = remainder(along(apart, axis), along(domain.max, axis) - along(domain.min, axis));
    return apart;
}

size_t expect_true_pairs(prill_world *world, prill_world_def def) {
    const prill_sphere *spheres;
    const prill_contact *found;
    size_t count;
    size_t found_count;
    SUCCEEDS(prill_world_spheres(world, &spheres, &count, &last_error));
    SUCCEEDS(prill_world_contacts(world, &found, &found_count, &last_error));
    size_t next = 0;
    for (const prill_sphere *a = spheres; a < spheres + count; a++) {
        for (const prill_sphere *b = a + 1; b < spheres + count; b++) {
            const double touch = a->radius + b->radius;
            const double overlap = touch - length3(difference_in(def.domain, a->position, b->position));
            const bool listed = next < found_count && found[next].first == a->id && found[next].second == b->id;
            if (!(fabs((listed ? found[next++].overlap : least(overlap, 0)) - overlap) <= 1e-6 * touch))
                cr_assert_fail("spheres %u and %u overlap by %g, and are %s", a->id, b->id, overlap,
                               listed ? "listed wrongly" : "not listed");
        }
    }
    cr_expect_eq(next, found_count);
    return found_count;
}
