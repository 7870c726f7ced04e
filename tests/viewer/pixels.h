// A small picture of a scene, and what is at its pixels.
//
// With FROM, the eye is on the negative y axis and looks at the origin, with x to the right and z up. The picture is
// 200 pixels square over 90 degrees, so a slope of 1 is 100 pixels from its middle.
#ifndef PRILL_TESTS_VIEWER_PIXELS_H
#define PRILL_TESTS_VIEWER_PIXELS_H

#include "fixture.h"

#define PLAIN "samples: 1, text: false, shadows: false"
#define FROM(distance)                                                                                                 \
    "view: {" PLAIN ", camera: {degrees: [-90, 0], target: [0, 0, 0], field_degrees: 90, distance: " #distance "}"
#define FOR_PIXELS(x, y)                                                                                               \
    for (int(y) = 0; (y) < shown.size.height; (y)++)                                                                   \
        for (int(x) = 0; (x) < shown.size.width; (x)++)

enum { SIDE = 200, MIDDLE = 100, GREATEST_SIDE = 201 };

static const char *const *overrides; // for the next scene, ending with null
static uint32_t lanes;
static drawing_wishes wishes;
static unsigned char pixels[3 * GREATEST_SIDE * GREATEST_SIDE];

static inline void capture(void) {
    SUCCEEDS(viewer_capture(&shown, pixels, &last_error));
}

static inline void show_on(prill_backend chosen, int side, const char *text) {
    close_scene();
    scene_request request = {.source = write_file("scene.yaml", text), .settings = overrides, .world = def_for(chosen)};
    request.world.lanes = lanes;
    while (overrides && overrides[request.setting_count])
        request.setting_count++;
    SUCCEEDS(scene_load(&request, &loaded, &last_error));
    SUCCEEDS(viewer_open(&shown, loaded.world, loaded.view, (picture_size){side, side}, wishes, &last_error));
    capture();
}

static inline void show(const char *text) {
    show_on(PRILL_BACKEND_REFERENCE, SIDE, text);
}

static inline const unsigned char *pixel(int x, int y) {
    return pixels + 3 * (y * shown.size.width + x);
}

static inline int brightness(int x, int y) {
    return pixel(x, y)[0] + pixel(x, y)[1] + pixel(x, y)[2];
}

static inline bool is_covered(int x, int y) {
    return brightness(x, y) < 3 * 255;
}

static inline uint32_t id_at(int x, int y) {
    uint32_t id;
    double depth;
    SUCCEEDS(viewer_pick(&shown, x, y, &id, &depth, &last_error));
    return id;
}

static inline double depth_at(int x, int y) {
    uint32_t id;
    double depth;
    SUCCEEDS(viewer_pick(&shown, x, y, &id, &depth, &last_error));
    return depth;
}

static inline void colour_by(const char *column) {
    shown.view.colouring = BY_COLUMN;
    snprintf(shown.view.column, sizeof shown.view.column, "%s", column);
    shown.is_packed = shown.keeps_scale = false;
    capture();
}

static inline void step(uint64_t steps) {
    SUCCEEDS(viewer_step(&shown, steps, &last_error));
    capture();
}

// By how much a pixel is more red than blue.
static inline int redness(int x, int y) {
    return pixel(x, y)[0] - pixel(x, y)[2];
}

#endif
