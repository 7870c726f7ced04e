// Loading scenes and particle files in a test, on the reference back end.
#ifndef PRILL_TESTS_LOADED_H
#define PRILL_TESTS_LOADED_H

#include "io/scene/scene.h"
#include "support/scratch.h"

#define SETTINGS(...)                                                                                                  \
    .settings = (const char *const[]){__VA_ARGS__}, .setting_count = COUNT_OF(((const char *const[]){__VA_ARGS__}))

typedef struct loaded {
    scene contents;
    const prill_sphere *spheres;
    size_t count;
} loaded;

// The request's `world` is filled in. Fails the test unless the scene loads; it lasts until the next one is loaded.
loaded load(scene_request request);

// Expects the request to be refused as bad input, with `message` in the error.
void expect_refused(scene_request request, const char *message);

void expect_note(const loaded *result, const char *part);
void expect_vector(prill_vec3 found, double x, double y, double z);
const char *material_of(const loaded *result, size_t index);

#endif
