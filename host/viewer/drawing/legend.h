// What the colours mean. Each legend goes at the bottom right of `room`, and takes its own height from that.
#ifndef PRILL_VIEWER_DRAWING_LEGEND_H
#define PRILL_VIEWER_DRAWING_LEGEND_H

#include "viewer/drawing/overlay.h"

// `remark` is a line under the title, or empty.
prill_status legend_draw(const colour_scale *scale, const char *remark, overlay *onto, picture_size *room,
                         const theme *colours, prill_error *error);

// For a scale of materials.
prill_status legend_list(const colour_scale *scale, const model *world, overlay *onto, picture_size *room,
                         const theme *colours, prill_error *error);

#endif
