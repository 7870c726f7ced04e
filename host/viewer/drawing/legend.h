// What the colours mean.
#ifndef PRILL_VIEWER_DRAWING_LEGEND_H
#define PRILL_VIEWER_DRAWING_LEGEND_H

#include "viewer/drawing/overlay.h"

prill_status legend_draw(const colour_scale *scale, const model *world, overlay *onto, picture_size size,
                         const theme *colours, prill_error *error);

#endif
