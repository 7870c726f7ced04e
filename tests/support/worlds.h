// Building and stepping worlds in a test. Every call fails the test if the library reports a failure.
#ifndef PRILL_TESTS_WORLDS_H
#define PRILL_TESTS_WORLDS_H

#include "support/scratch.h"
#include "validate/lab.h"

// Defines a test for each back end. Its body gets `def`, a default definition for that back end.
#define BOTH(suite, name)                                                                                              \
    static void suite##_##name(prill_world_def def);                                                                   \
    Test(suite, name##_on_the_reference, .fini = destroy_worlds) {                                                     \
        suite##_##name(def_for(PRILL_BACKEND_REFERENCE));                                                              \
    }                                                                                                                  \
    Test(suite, name##_on_opencl, .fini = destroy_worlds) {                                                            \
        suite##_##name(def_for(PRILL_BACKEND_OPENCL));                                                                 \
    }                                                                                                                  \
    static void suite##_##name(prill_world_def def)

#define SUCCEEDS(call)                                                                                                 \
    do {                                                                                                               \
        const prill_status returned = (call);                                                                          \
        cr_assert_eq(returned, PRILL_OK, "%s", last_error.message);                                                    \
    } while (0)

#define EXPECT_NEAR(found, expected, tolerance)                                                                        \
    cr_expect(fabs((found) - (expected)) <= (tolerance), "%s is %.9g, not %.9g within %g", #found, (double)(found),    \
              (double)(expected), (double)(tolerance))
#define EXPECT_SHARE(found, expected, share) EXPECT_NEAR(found, expected, fabs((double)(expected)) * (share))
#define EXPECT_BELOW(found, limit)                                                                                     \
    cr_expect((found) < (limit), "%s is %.9g, not below %g", #found, (double)(found), (double)(limit))

// For the worst of many readings. Unlike `greatest` and fmax these keep a NaN, so that it fails the test.
static inline double greater_or_nan(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

static inline double lesser_or_nan(double a, double b) {
    return isnan(a) || a < b ? a : b;
}

extern prill_error last_error;

// Expects a call that was given last_error to have been refused, with this in its message.
void expect_bad_input(prill_status status, const char *reason);

prill_world_def def_for(prill_backend backend);

// Has one material, of UNIT_MASS_DENSITY. It lasts until the test ends.
prill_world *make_world(prill_world_def def, prill_surface surface);
void destroy_worlds(void);

void add_sphere(prill_world *world, prill_sphere sphere);
void add_plane(prill_world *world, real3 point, real3 normal);
void add_floor(prill_world *world); // the plane z = 0
void add_rule(prill_world *world, prill_rule_def def);
void fill_box(prill_world *world, real3 low, real3 high, size_t count, range radii, double random_speed);

// A periodic gas of spheres with diameter, mass and kT of 1, and dt = 0.03.
prill_world *make_gas(prill_world_def def, prill_surface surface, size_t count, double fraction);

void run(prill_world *world, uint64_t steps);
const prill_sphere *spheres_of(prill_world *world);
prill_stats stats_of(prill_world *world);
real3 force_on_wall(prill_world *world, size_t index);
double total_energy(prill_world *world); // kinetic and rotational

// Seeded by the caller's state.
double uniform(unsigned short state[3], double low, double high);
real3 uniform3(unsigned short state[3], double low, double high);

#endif
