// The place in a recording that is being played, and the bar that shows it.
#ifndef PRILL_VIEWER_TIMELINE_H
#define PRILL_VIEWER_TIMELINE_H

#include "model/drawing/recorded.h"
#include "viewer/drawing/panel.h"

typedef struct timeline timeline;

struct timeline {
    size_t index, count; // of the frame that is loaded, and of all
    double step, time;   // NaN where the recording does not say
    recorded_frame frame;
    const recorded_walls *walls; // these two are null where the recording has none
    const placement *placements; // by wall
    bool is_drawn;

    // Sets all that is above, and the setting's box.
    prill_status (*load)(void *source, size_t index, prill_error *error);

    // Gives the frame's contacts, or null if none were recorded.
    prill_status (*load_pairs)(void *source, const recorded_pair_array **pairs, prill_error *error);
    void *source;
};

void timeline_describe(const timeline *self, panel *rows);

// The strip that it takes from the bottom of the picture, in pixels. The overlay has begun.
int timeline_height(const overlay *onto);

prill_status timeline_draw(const timeline *self, overlay *onto, picture_size size, const theme *colours,
                           prill_error *error);

// The frame whose mark is nearest to a column of the picture.
size_t timeline_frame_at(const timeline *self, const overlay *onto, picture_size size, double x);

#endif
