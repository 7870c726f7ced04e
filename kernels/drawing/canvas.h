// What the rasteriser's kernels share: their arguments, the samples that a sphere may cover, and the planes.
#ifndef PRILL_DRAWING_CANVAS_H
#define PRILL_DRAWING_CANVAS_H

#include "drawing/pixel_lanes.h"
#include "drawing/raster_layout.h"

#include "drawing/optics.h"

#define AS_MEMBER(type, name) global type *name;
#define AS_PARAMETER(type, name) , global type *name
#define AS_VALUE(type, name) , name

typedef struct {
    frame_block frame;
    raster_pass pass;
    RASTER_BUFFERS(AS_MEMBER)
} canvas;

#define RASTER_KERNEL(name)                                                                                            \
    kernel void name(const frame_block frame, const raster_pass pass RASTER_BUFFERS(AS_PARAMETER)) {                   \
        canvas on = {frame, pass RASTER_BUFFERS(AS_VALUE)};                                                            \
        on.depths = pass.is_from_light ? shadows : depths;                                                             \
        if (is_work_item())                                                                                            \
            name##_item(&on, get_global_id(0));                                                                        \
    }

// The middles of the lanes' samples.
FORMULA real2 places_from(uint column, uint row) {
    return make2(whole_real(column + LANE_NUMBERS) + 0.5f, (float)row + 0.5f);
}

// The same sphere in every lane.
FORMULA ball ball_of(const canvas *on, uint sphere) {
    const float4 record = on->records[2 * sphere];
    return ball_in(on->frame, make3(record.x, record.y, record.z), record.w);
}

// The samples whose middles are within an outline. The ends are one past the last; where there is none, all are zero.
typedef struct {
    word left, right, bottom, top;
} sample_box;

FORMULA sample_box samples_under(lens_block lens, ball seen) {
    const outline found = outline_of(lens, seen);
    const word left = whole_word(clamped(found.low.x + 0.5f, 0.0f, lens.width));
    const word right = whole_word(clamped(found.high.x + 0.5f, 0.0f, lens.width));
    const word bottom = whole_word(clamped(found.low.y + 0.5f, 0.0f, lens.height));
    const word top = whole_word(clamped(found.high.y + 0.5f, 0.0f, lens.height));
    const word kept = found.is_hidden || left >= right || bottom >= top ? (word)(0) : (word)(UINT_MAX);
    const sample_box box = {left & kept, right & kept, bottom & kept, top & kept};
    return box;
}

// Starts the lanes' samples with the nearest plane, or with nothing.
FORMULA void draw_backdrop(const canvas *on, uint column, uint row) {
    const lens_block lens = on->frame.camera;
    const real3 ahead = point_behind(lens, places_from(column, row), 1.0f), direction = sight_of(lens, ahead);
    real nearest = 1.0f;
    word winner = NO_WINNER;
    for (uint face = 0; face < on->pass.face_count; face++) {
        global const float4 *parts = on->faces + 4 * face;
        mask is_within = !NEVER;
        for (uint edge = 0; edge < 3; edge++)
            is_within = is_within && parts[edge].x * ahead.x + parts[edge].y * ahead.y + parts[edge].z >= 0.0f;
        if (!any_lane(is_within))
            continue;
        const real3 normal = make3(parts[3].x, parts[3].y, parts[3].z);
        const real gap = parts[3].w - dot3(normal, subtract3(ahead, direction));
        const real depth = gap / (dot3(normal, direction) * lens.far);
        const mask is_nearer = is_within && depth > 0.0f && depth < nearest;
        nearest = is_nearer ? depth : nearest;
        winner = is_nearer ? (word)(FIRST_FACE + face) : winner;
    }
    store_words(on->depths + row * lens.pitch + column, as_word(nearest));
    if (!on->pass.is_from_light)
        store_words(on->winners + row * lens.pitch + column, winner);
}

#endif
